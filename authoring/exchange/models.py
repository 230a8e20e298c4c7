from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from authoring.content.models import Character


class Upload(models.Model):
    """Files that wait between their preview and their import, as one zip."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="uploads")
    author = models.ForeignKey(User, models.CASCADE, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    data = models.BinaryField()
