from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse
from django.utils import timezone

from authoring.content.models import Character


class Action(models.Model):
    """One thing that somebody did. All its steps are undone together."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="actions")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    summary = models.TextField()
    revises = models.BooleanField()
    """Whether a model could learn from it."""
    revision = models.PositiveIntegerField()
    """The character's revision once this was done."""
    annotating = models.BooleanField(default=False)
    """Annotators may undo their own actions of this kind."""
    reversible = models.BooleanField(default=True)
    """False for an entry that only tells what happened, such as publishing."""
    undone = models.BooleanField(default=False)
    undoes = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["-pk"]

    @property
    def undo_url(self) -> str:
        return reverse("undo", args=[self.character_id, self.pk])

    @property
    def who(self) -> str:
        return self.author.username if self.author else "the command line"


class Step(models.Model):
    """What an action did to some rows of one table.

    `rows` maps a row's id to `[before, after]` (updated) or to its values (deleted). Of a created row, only
    the id counts.
    """

    class Kind(models.TextChoices):
        CREATED = "created"
        UPDATED = "updated"
        DELETED = "deleted"

    action = models.ForeignKey(Action, models.CASCADE, related_name="steps")
    table = models.CharField(max_length=100)
    kind = models.CharField(max_length=10, choices=Kind)
    rows = models.JSONField()

    class Meta:
        ordering = ["pk"]


class Mention(models.Model):
    """Puts an action in the history beside a question. It is no foreign key, since it outlives the question."""

    action = models.ForeignKey(Action, models.CASCADE, related_name="mentions")
    question_id = models.BigIntegerField(db_index=True)
