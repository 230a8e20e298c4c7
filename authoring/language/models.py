from django.db import models

from authoring.content.models import Character, Question
from authoring.dialogues.models import Turn


class Consent(models.Model):
    """The uses that a character's owner has turned on. They lapse if the model moves to another host."""

    character = models.OneToOneField(Character, models.CASCADE, primary_key=True, related_name="consent")
    host = models.TextField()
    drafts = models.BooleanField(default=False)
    reads = models.BooleanField(default=False)
    labels = models.BooleanField(default=False)
    labels_untold = models.BooleanField(default=False)
    """Also of imported turns, and those of learners who were not told."""
    daily_calls = models.PositiveIntegerField(default=2_000)


class Usage(models.Model):
    character = models.ForeignKey(Character, models.CASCADE, related_name="usage")
    day = models.DateField()
    calls = models.PositiveIntegerField(default=0)
    failures = models.PositiveIntegerField(default=0)
    tokens = models.PositiveBigIntegerField(default=0)
    last_fault = models.TextField(blank=True)

    class Meta:
        ordering = ["-day"]
        constraints = [models.UniqueConstraint(fields=["character", "day"], name="one_usage_a_day")]


class Suggestion(models.Model):
    """Model-written, and no part of the character until an author accepts it."""

    derived = True

    character = models.ForeignKey(Character, models.CASCADE, related_name="suggestions")
    variant_of = models.ForeignKey(Question, models.CASCADE, null=True, related_name="suggestions")
    """With none, it is a line."""
    heading = models.TextField(blank=True)
    question = models.TextField(blank=True)
    words = models.TextField()
    passage = models.TextField(blank=True)
    invented = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]


class Label(models.Model):
    """The language model's reading of a waiting turn. It trains nothing and marks nothing."""

    derived = True

    turn = models.OneToOneField(Turn, models.CASCADE, primary_key=True, related_name="label")
    questions = models.JSONField(null=True)
    """Lasting ids. Empty for a turn that asks for no line, and None where the model was unsure."""
    disagrees = models.BooleanField(default=False)
