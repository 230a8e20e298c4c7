from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from authoring.content.models import Character


class Baseline(models.Model):
    """A ChatScript project as it was last imported, from which the next import tells its changes from the authors'."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="baselines")
    packed = models.TextField()


class Upload(models.Model):
    """Files that wait between their preview and their import, as one zip."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="uploads")
    author = models.ForeignKey(User, models.CASCADE, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    data = models.BinaryField()
