from typing import Self

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from authoring.content.models import Character


class JobQuerySet(models.QuerySet["Job"]):
    def light(self) -> Self:
        return self.defer("snapshot", "result")

    def active(self) -> Self:
        return self.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING, Job.State.SPLIT])


class Job(models.Model):
    class Kind(models.TextChoices):
        TRAIN = "train"
        PREDICT = "predict"
        EVALUATE = "evaluate"
        FOLD = "fold"
        IMPORT = "import"
        PURGE = "purge"
        SCORES = "scores"
        DRAFT = "draft"
        LABEL = "label"
        TRIAL = "trial"

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        SPLIT = "split", "Waiting for its parts"
        PREVIEWED = "previewed", "Waiting for its author"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    character = models.ForeignKey(Character, models.CASCADE, related_name="jobs")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.TRAIN)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")
    part = models.PositiveSmallIntegerField(default=0)
    snapshot = models.BinaryField(null=True)
    """The corpus that an evaluation's parts share, as JSON, until they finish."""
    publishes = models.BooleanField(default=False)
    revision = models.PositiveIntegerField()
    """The character's revision when the job was asked for."""
    created = models.DateTimeField(default=timezone.now)
    attempt = models.PositiveSmallIntegerField(default=0)
    heartbeat = models.DateTimeField(default=timezone.now)
    """When it was last sent to the workers or, once it runs, last heard from."""
    stage = models.TextField(default="Waiting for a worker")
    progress = models.FloatField(default=0)
    message = models.TextField(blank=True)
    """Why it failed, or why its model was not published."""
    result = models.JSONField(null=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["character", "kind"],
                condition=models.Q(state="queued", parent=None),
                name="one_waiting_job_a_kind",
            )
        ]

    @property
    def is_under_way(self) -> bool:
        return self.state in (Job.State.QUEUED, Job.State.RUNNING)


class Model(models.Model):
    """An immutable trained snapshot of a character."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="models")
    job = models.OneToOneField(Job, models.PROTECT, related_name="model")
    number = models.PositiveIntegerField()
    revision = models.PositiveIntegerField()
    created = models.DateTimeField(default=timezone.now)
    seconds = models.FloatField()
    encoder = models.TextField(blank=True)
    encoder_fault = models.TextField(blank=True)
    """Why the sentence encoder could not be had, if training went on without it."""
    broken_checks = models.JSONField(default=list)
    accuracy = models.FloatField(null=True)
    digest = models.CharField(max_length=64)
    """The SHA-256 of its file."""
    damaged = models.BooleanField(default=False)
    holds_erased_text = models.BooleanField(default=False)
    """It goes on answering until a job has rebuilt it without them, or another model takes its place."""
    erased = models.JSONField(default=list)
    """Digests of the wordings that the rebuild is to leave out."""
    pinned = models.BooleanField(default=False)
    """An exam uses it, whatever is published."""
    is_published = models.BooleanField(default=False)
    published = models.DateTimeField(null=True)
    """When it was last published. It stays set after another model takes over."""
    publisher = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(fields=["character", "number"], name="one_model_a_number"),
            models.UniqueConstraint("character", condition=models.Q(is_published=True), name="one_published_model"),
        ]

    def __str__(self) -> str:
        return f"Model {self.number}"


class ModelFile(models.Model):
    """In the database, so that servers and workers need share no disk."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="+")
    model = models.OneToOneField(Model, models.SET_NULL, null=True, related_name="file")


class FilePart(models.Model):
    file = models.ForeignKey(ModelFile, models.CASCADE, related_name="parts")
    data = models.BinaryField()
