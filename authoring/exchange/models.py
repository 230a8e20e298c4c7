from django.db import models

from authoring.content.models import Character


class Baseline(models.Model):
    """A ChatScript project as it was last imported, from which the next import tells its changes from the authors'."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="baselines")
    packed = models.TextField()
