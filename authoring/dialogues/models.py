from typing import Self

from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse
from django.utils import timezone

from authoring.base.errors import Refusal
from authoring.content.models import Character, Question, Response


class Learner(models.Model):
    """One person. A typed name proves nothing, so each start under one makes a new learner."""

    name = models.TextField()

    def __str__(self) -> str:
        return self.name


class Dialogue(models.Model):
    character = models.ForeignKey(Character, models.CASCADE, related_name="dialogues")
    name = models.TextField()
    learner = models.ForeignKey(Learner, models.CASCADE, null=True, related_name="dialogues")
    token = models.CharField(max_length=64, null=True, unique=True)
    """Whoever holds it may go on with the chat. An imported dialogue has none."""
    started = models.DateTimeField(default=timezone.now)
    finished = models.DateTimeField(null=True)
    link = models.CharField(max_length=64, blank=True)
    """The open link under which it began. It goes on only for as long as that link does."""
    deadline = models.DateTimeField(null=True, db_index=True)
    model_number = models.PositiveIntegerField(null=True)
    """The model that answers it, where that is not whichever is published."""
    told = models.BooleanField(default=False)
    """Its learner was told that a language model may read their turns."""

    class Meta:
        ordering = ["pk"]

    def get_absolute_url(self) -> str:
        return reverse("dialogue", args=[self.character_id, self.pk])

    @property
    def learner_name(self) -> str:
        return self.learner.name if self.learner else ""

    def check_is_open(self) -> None:
        if self.deadline and self.deadline <= timezone.now():
            raise Refusal("The time is up. What you sent before now has been kept.")
        if self.finished:
            raise Refusal("This interview has finished. Start another to go on.")


class TurnQuerySet(models.QuerySet["Turn"]):
    def of(self, character: Character) -> Self:
        return self.filter(dialogue__character=character)

    def waiting(self) -> Self:
        """The turns that are yet to be annotated."""
        annotated = Annotation.objects.standing().filter(turn=models.OuterRef("pk"))
        return self.filter(~models.Exists(annotated), kept_out=False)


class Turn(models.Model):
    dialogue = models.ForeignKey(Dialogue, models.CASCADE, related_name="turns", db_index=False)
    position = models.PositiveIntegerField()
    text = models.TextField()
    created = models.DateTimeField(default=timezone.now)
    focus = models.JSONField(null=True)
    known = models.JSONField(null=True)
    kept_out = models.BooleanField(default=False)
    """Its annotation counts for the grade, and no model learns from it."""
    log = models.JSONField(null=True)
    """What the character made of it in a chat: the `Exchange`, and the number of the model."""
    request_id = models.CharField(max_length=100, blank=True)
    """Chosen by the sender, so that a turn sent twice is logged once."""

    objects = TurnQuerySet.as_manager()

    class Meta:
        ordering = ["dialogue_id", "position"]
        constraints = [models.UniqueConstraint(fields=["dialogue", "position"], name="one_turn_a_position")]


class AnnotationQuerySet(models.QuerySet["Annotation"]):
    def of(self, character: Character) -> Self:
        return self.filter(turn__dialogue__character=character)

    def standing(self) -> Self:
        return self.filter(overruled=False)

    def asking(self, question: Question) -> Self:
        return self.filter(models.Q(question=question) | models.Q(pk__in=question.also_asked.values("annotation")))

    def whole(self) -> Self:
        """With all their questions at hand."""
        return self.prefetch_related("also_asked")


class Annotation(models.Model):
    """One person's verdict on a turn. With no `question`, the turn is out of scope.

    A turn trains the ranker when its standing annotations agree. An imported annotation has no author.
    """

    turn = models.ForeignKey(Turn, models.CASCADE, related_name="annotations")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    question = models.ForeignKey(Question, models.CASCADE, null=True, related_name="annotations")
    """The first question that the turn asks. `also_asked` has any others."""
    response = models.ForeignKey(Response, models.SET_NULL, null=True, related_name="annotations")
    overruled = models.BooleanField(default=False)
    settles = models.BooleanField(default=False)
    """It is an author's last word, which no annotator can dispute."""

    objects = AnnotationQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint("turn", "author", condition=models.Q(overruled=False), name="one_verdict_a_person")
        ]


class AlsoAsked(models.Model):
    annotation = models.ForeignKey(Annotation, models.CASCADE, related_name="also_asked")
    question = models.ForeignKey(Question, models.CASCADE, related_name="also_asked")

    class Meta:
        ordering = ["pk"]


class Prediction(models.Model):
    """The newest model's reading of a turn that waits for annotation. It never trains anything."""

    derived = True

    turn = models.OneToOneField(Turn, models.CASCADE, primary_key=True, related_name="prediction")
    character = models.ForeignKey(Character, models.CASCADE, related_name="predictions", db_index=False)
    guesses = models.JSONField()
    confidence = models.FloatField()
    answered = models.JSONField()
    """The lasting ids of the questions that the model would answer outright."""
    doubted = models.BooleanField(default=False)
    """Someone unticked it among the confident turns, so it is for the inbox alone."""
    group = models.BigIntegerField(db_index=True)
    """Shared by turns that say the same, and were read the same."""
    priority = models.FloatField()
    """Higher for a turn that would teach the model more."""
    cluster = models.IntegerField(null=True)
    """Shared by similar turns that fit no question."""
    held_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    held_until = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["character", "-priority"], name="inbox_order")]
