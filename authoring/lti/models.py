from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from authoring.accounts.models import new_token
from authoring.courses.models import Assignment, Course, Enrolment


class ToolKey(models.Model):
    """The one key with which this Bedside signs what it sends."""

    private_pem = models.TextField()


class Platform(models.Model):
    owner = models.ForeignKey(User, models.CASCADE, related_name="platforms")
    name = models.TextField()
    issuer = models.TextField()
    client_id = models.TextField()
    deployments = models.JSONField(default=list)
    """If it is empty, any deployment of this client is accepted."""
    auth_url = models.TextField()
    token_url = models.TextField()
    token_audience = models.TextField(blank=True)
    keys_url = models.TextField()
    origins = models.JSONField(default=list)
    """The sites that may show Bedside in a frame."""

    class Meta:
        constraints = [models.UniqueConstraint("issuer", "client_id", name="one_platform_a_client")]

    def __str__(self) -> str:
        return self.name


class RegistrationLink(models.Model):
    """Lets one platform register itself, once."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="registration_links")
    token = models.CharField(max_length=64, unique=True, default=new_token)
    created = models.DateTimeField(default=timezone.now)


class SpentNonce(models.Model):
    nonce = models.CharField(max_length=64, primary_key=True)
    spent = models.DateTimeField(default=timezone.now, db_index=True)


class Identity(models.Model):
    """An instructor's account on a platform, which they have connected to their account here."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="identities")
    subject = models.TextField()
    user = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint("platform", "subject", name="one_identity_a_subject")]


class SiteCourse(models.Model):
    """Which course on a platform a course here is."""

    course = models.OneToOneField(Course, models.CASCADE, related_name="site")
    platform = models.ForeignKey(Platform, models.CASCADE, related_name="courses")
    context_id = models.TextField()
    roster_url = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("platform", "context_id", name="one_course_a_context")]


class LineItem(models.Model):
    """A column of the platform's gradebook."""

    site = models.ForeignKey(SiteCourse, models.CASCADE, related_name="line_items")
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="line_items")
    url = models.TextField()
    marks_version = models.IntegerField(default=-1)
    """That of the assignment, when its scores were last queued."""

    class Meta:
        constraints = [models.UniqueConstraint("site", "url", name="one_line_item_an_address")]


class Delivery(models.Model):
    """One learner's score, on its way to a line item."""

    line_item = models.ForeignKey(LineItem, models.CASCADE, related_name="deliveries")
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="deliveries")
    score = models.FloatField()
    due = models.DateTimeField(null=True, db_index=True)
    """When to send it next. None once it has arrived."""
    tries = models.PositiveIntegerField(default=0)
    fault = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("line_item", "enrolment", name="one_delivery_a_learner")]
