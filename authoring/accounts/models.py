import secrets

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from authoring.content.models import Character


def new_token() -> str:
    return secrets.token_urlsafe(24)


class Role(models.IntegerChoices):
    """Each role can do all that the lower ones can."""

    ANNOTATOR = 1
    AUTHOR = 2
    OWNER = 3


class Membership(models.Model):
    character = models.ForeignKey(Character, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["character", "user"], name="one_role_a_person")]

    @property
    def is_author(self) -> bool:
        return self.role >= Role.AUTHOR

    @property
    def is_owner(self) -> bool:
        return self.role >= Role.OWNER


class Invitation(models.Model):
    """A link that gives one person a role."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=Role)
    token = models.CharField(max_length=64, unique=True, default=new_token)
    author = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)


class ApiToken(models.Model):
    """Lets a program use one character. Only a digest of the secret is kept."""

    class Scope(models.TextChoices):
        CHAT = "chat", "Chat only"
        FULL = "full", "Chat, import, export and train"

    character = models.ForeignKey(Character, models.CASCADE, related_name="api_tokens")
    name = models.TextField()
    scope = models.CharField(max_length=10, choices=Scope)
    digest = models.CharField(max_length=64, unique=True)
    author = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    """None for a token made on the command line."""
    created = models.DateTimeField(default=timezone.now)
