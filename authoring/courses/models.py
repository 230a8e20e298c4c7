from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.db import models
from django.db.models import Max
from django.urls import reverse
from django.utils import timezone

from authoring.accounts.models import new_token
from authoring.content.models import Character
from authoring.dialogues.models import Learner


class Course(models.Model):
    name = models.TextField()
    staff = models.ManyToManyField(User, related_name="courses")

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("course", args=[self.pk])


class Enrolment(models.Model):
    """A learner whom the course knows, through its roster or its course site."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="enrolments")
    learner = models.OneToOneField(Learner, models.CASCADE, related_name="enrolment")
    email = models.TextField(blank=True)
    number = models.TextField(blank=True)
    """The school's own id for them."""
    token = models.CharField(max_length=64, unique=True, default=new_token)
    """Their personal link."""
    site_id = models.TextField(blank=True)
    """The course site's id for them."""
    active = models.BooleanField(default=True)
    """False once they have left. Their marks stay."""

    class Meta:
        ordering = ["learner__name", "pk"]
        constraints = [
            models.UniqueConstraint("course", "site_id", condition=~models.Q(site_id=""), name="one_enrolment_a_person")
        ]

    def __str__(self) -> str:
        return self.learner.name


class Assignment(models.Model):
    """One patient, set to a course with its own checklist and rules."""

    class Counts(models.TextChoices):
        FIRST = "first", "The first attempt"
        LAST = "last", "The last attempt"
        BEST = "best", "The best attempt"

    class Release(models.TextChoices):
        AT_ONCE = "at_once", "As soon as an attempt ends"
        AT_CLOSING = "at_closing", "When the assignment closes"
        BY_HAND = "by_hand", "When I release it"

    course = models.ForeignKey(Course, models.CASCADE, related_name="assignments")
    character = models.ForeignKey(Character, models.CASCADE, related_name="assignments")
    title = models.TextField()
    created = models.DateTimeField(default=timezone.now)
    is_exam = models.BooleanField(default=False)
    opens = models.DateTimeField(null=True, blank=True)
    closes = models.DateTimeField(null=True, blank=True)
    minutes = models.PositiveSmallIntegerField(null=True, blank=True)
    attempts_allowed = models.PositiveSmallIntegerField(null=True, blank=True)
    counts = models.CharField(max_length=10, choices=Counts, default=Counts.FIRST)
    release = models.CharField(max_length=10, choices=Release, default=Release.AT_ONCE)
    released = models.BooleanField(default=False)
    pass_mark = models.PositiveSmallIntegerField(null=True, blank=True)
    """In percent."""
    with_stages = models.BooleanField(default=True)
    with_language_model = models.BooleanField(default=False)
    """For an exam. Practice follows the character's own setting."""
    model_number = models.PositiveIntegerField(null=True)
    """The one model of an exam: that which was published when its first attempt began."""
    marks_version = models.PositiveIntegerField(default=0)
    """Grows whenever a counted score may have changed."""

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("assignment:class", args=[self.pk])

    def closes_for(self, extra_minutes: int) -> datetime | None:
        return self.closes and self.closes + timedelta(minutes=extra_minutes)

    @property
    def is_released(self) -> bool:
        """Whether learners may see their marks. At closing, those with extra time are waited for."""
        if self.released or self.release == self.Release.AT_ONCE:
            return True
        if self.release == self.Release.BY_HAND or not self.closes or self.closes > timezone.now():
            return False
        longest = self.extensions.aggregate(most=Max("minutes"))["most"] or 0
        return self.closes + timedelta(minutes=longest) <= timezone.now()


class Extension(models.Model):
    """More time, or more attempts, for one learner."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="extensions")
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="extensions")
    minutes = models.PositiveSmallIntegerField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint("assignment", "enrolment", name="one_extension_a_learner")]
