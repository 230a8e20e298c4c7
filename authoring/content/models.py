"""What authors write. Change these rows through `history.recorder.recording`, so that the change can be undone."""

import secrets
from collections.abc import Callable, Collection
from typing import Any, Self

from django.contrib.auth.models import User
from django.db import models
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone

from authoring.base.wording import ENDINGS, bare, key_of
from ranking.corpus import CLARIFY_CLASS, DEFAULT_ERROR_RATE, FALLBACK_CLASS

VOICES = {CLARIFY_CLASS: "clarify-class", FALLBACK_CLASS: "fallback-class"}
"""The classes that every character has, and their pages."""


class CharacterQuerySet(models.QuerySet["Character"]):
    def live(self) -> Self:
        return self.filter(deleted=False)

    def of(self, user: User) -> Self:
        return self.filter(memberships__user=user)


class Character(models.Model):
    name = models.TextField()
    key = models.TextField()
    description = models.TextField(blank=True)
    """What a learner reads before the interview."""
    error_rate = models.FloatField(default=DEFAULT_ERROR_RATE)
    retrains_itself = models.BooleanField(default=False)
    share_token = models.CharField(max_length=64, null=True, unique=True)
    deleted = models.BooleanField(default=False)
    copied_from = models.ForeignKey("self", models.SET_NULL, null=True, related_name="copies")
    inherits = models.BooleanField(default=False)
    """It is a copy, and no author has yet said that what came with it is right for it."""
    models_made = models.PositiveIntegerField(default=0)
    revision = models.PositiveIntegerField(default=0)
    """Grows with each change that a model could learn from."""
    saving = models.BooleanField(default=False)
    """A large change is being written in parts, so its rows must be neither edited nor trained on."""
    revised = models.DateTimeField(default=timezone.now)

    objects = CharacterQuerySet.as_manager()

    class Meta:
        ordering = ["key"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("script" if hasattr(self, "bank_use") else "questions", args=[self.pk])


class Named(models.Model):
    name = models.TextField()
    key = models.TextField()

    class Meta:
        abstract = True
        ordering = ["key"]
        constraints = [models.UniqueConstraint(fields=["character", "key"], name="one_%(class)s_a_name")]

    def __str__(self) -> str:
        return self.name


class Topic(Named):
    character = models.ForeignKey(Character, models.CASCADE, related_name="topics")


class ResponseClass(Named):
    character = models.ForeignKey(Character, models.CASCADE, related_name="response_classes")

    @property
    def is_voice(self) -> bool:
        """It holds the replies to turns that the character is unsure of, and no question leads to it."""
        return self.key in VOICES

    def get_absolute_url(self) -> str:
        if self.is_voice:
            return reverse(VOICES[self.key], args=[self.character_id])
        return reverse("response-class", args=[self.character_id, self.pk])


class Concept(Named):
    character = models.ForeignKey(Character, models.CASCADE, related_name="concepts")
    members = models.JSONField(default=list)
    exclusions = models.JSONField(default=list)
    named = models.BooleanField(default=True)
    """Whether its name is one of its words. In ChatScript it is only a handle."""

    def get_absolute_url(self) -> str:
        return reverse("concept", args=[self.character_id, self.pk])


class Fact(Named):
    character = models.ForeignKey(Character, models.CASCADE, related_name="facts")
    value = models.TextField(blank=True)


class Replacement(Named):
    """A word or phrase, `name`, that is read as `value`."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="replacements")
    value = models.TextField(blank=True)


class QuestionQuerySet(models.QuerySet["Question"]):
    def matching(self, search: str, classes_saying: Callable[[str], Collection[int]]) -> Self:
        """Questions that have every word of the search in their text, a variant or an answer."""
        found = self
        for word in key_of(search).split()[:10]:
            in_variant = models.Exists(Variant.objects.filter(question=models.OuterRef("pk"), key__contains=word))
            found = found.filter(
                models.Q(key__contains=word) | in_variant | models.Q(response_class__in=classes_saying(word))
            )
        return found

    def worded(self, text: str) -> Self:
        """With this text, whatever its closing punctuation."""
        stem = bare(key_of(text))
        return self.filter(key__in=[key_of(text), *(stem + ending for ending in ENDINGS if stem)])

    def with_answer(self) -> models.QuerySet[Any]:
        """Each has `answer`: the text of the first response that it leads to, or ""."""
        first = Response.objects.filter(response_class=models.OuterRef("response_class")).values("text")[:1]
        return self.annotate(answer=Coalesce(models.Subquery(first), models.Value(""), output_field=models.TextField()))

    def unanswered(self) -> Self:
        return self.filter(~models.Exists(Response.objects.filter(response_class=models.OuterRef("response_class"))))


def new_uid() -> str:
    return secrets.token_hex(8)


class Question(models.Model):
    character = models.ForeignKey(Character, models.CASCADE, related_name="questions")
    uid = models.CharField(max_length=64, default=new_uid)
    """Its lasting id, by which models, logs and exports know it. It never changes, and goes with it into a copy."""
    text = models.TextField()
    key = models.TextField()
    topic = models.ForeignKey(Topic, models.SET_NULL, null=True, related_name="questions")
    response_class = models.ForeignKey(ResponseClass, models.SET_NULL, null=True, related_name="questions")
    pattern = models.TextField(blank=True)

    objects = QuestionQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["character", "key"], name="one_question_a_text"),
            models.UniqueConstraint(fields=["character", "uid"], name="one_question_a_uid"),
        ]

    def __str__(self) -> str:
        return self.text

    def get_absolute_url(self) -> str:
        return reverse("question", args=[self.character_id, self.pk])


class Merge(models.Model):
    """The lasting id of a question that was merged away, which now leads to `question`."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="merges")
    uid = models.CharField(max_length=64)


class FormerName(models.Model):
    """What a question was called before a rename or a merge, so that an old sheet still finds it."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="former_names")
    key = models.TextField()


class Variant(models.Model):
    question = models.ForeignKey(Question, models.CASCADE, related_name="variants")
    text = models.TextField()
    key = models.TextField(db_index=True)
    created = models.DateTimeField(default=timezone.now)
    overlap_accepted = models.BooleanField(default=False)
    """The author has seen that another question has this wording too."""

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["question", "key"], name="one_variant_a_text")]

    def __str__(self) -> str:
        return self.text


class Rejoinder(models.Model):
    """`question` expects `previous` just before it."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="follows")
    previous = models.ForeignKey(Question, models.CASCADE, related_name="rejoinders")


class Alternative(models.Model):
    """Asking `question` earns the checklist item of `counts_as`."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="counts_as")
    counts_as = models.ForeignKey(Question, models.CASCADE, related_name="alternatives")


class PinnedCheck(models.Model):
    """A text that must reach its question in every model."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="pinned_checks")
    text = models.TextField()


class Response(Named):
    character = models.ForeignKey(Character, models.CASCADE, related_name="responses")
    response_class = models.ForeignKey(ResponseClass, models.CASCADE, related_name="responses")
    text = models.TextField()
    topic = models.TextField(blank=True)
    focus = models.JSONField(default=list)
    speech_act = models.TextField(blank=True)
    grounding_act = models.TextField(blank=True)
    attributes = models.JSONField(default=list)
    tags = models.JSONField(default=list)

    class Meta(Named.Meta):
        ordering = ["pk"]


class Condition(models.Model):
    class Kind(models.TextChoices):
        FIRST_TIME = "first_time", "The first time it is asked"
        ASKED_AGAIN = "asked_again", "When it is asked again"
        AFTER_QUESTION = "after_question", "Only after another question"
        FACT = "fact", "Only when a fact has a value"

    response = models.ForeignKey(Response, models.CASCADE, related_name="conditions")
    kind = models.CharField(max_length=20, choices=Kind)
    # The condition outlives its question, and then never holds: deleting a question must not unlock a secret.
    question = models.ForeignKey(Question, models.SET_NULL, null=True, related_name="unlocks")
    fact = models.TextField(blank=True)
    value = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]
