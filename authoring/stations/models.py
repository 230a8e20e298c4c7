from dataclasses import asdict
from typing import Self

from django.contrib.auth.models import User
from django.db import models

from authoring.accounts.models import Role
from authoring.content.models import Character, Question
from ranking.corpus import BankEntry


class Passage(models.Model):
    """One thing in a character's script. What it led to may have been edited since, and a revision must see that."""

    class Kind(models.TextChoices):
        LINE = "line", "Said by the patient"
        TITLE = "title", "Title"
        BRIEFING = "briefing", "Briefing"
        DIRECTION = "direction", "Stage direction"
        FINDING = "finding", "Finding"
        DIAGNOSIS = "diagnosis", "Diagnosis"
        EXAMINER = "examiner", "Note for the examiner"
        MARK = "mark", "Mark scheme"
        NOTE = "note", "Other note"

    character = models.ForeignKey(Character, models.CASCADE, related_name="passages")
    part = models.PositiveIntegerField(default=0)
    """A script that only adds to an earlier one is a part of its own, and is revised on its own."""
    position = models.PositiveIntegerField(default=0)
    kind = models.CharField(max_length=20, choices=Kind)
    heading = models.TextField(blank=True)
    label = models.TextField(blank=True)
    is_relabelled = models.BooleanField(default=False)
    """An author changed the label here."""
    text = models.TextField()
    """As the script has it."""
    words = models.TextField(blank=True)
    """The answer that a line was imported with. For a passage that is only kept, an author's later text."""
    flag = models.CharField(max_length=20, blank=True)
    """Why a line is not yet in the patient's words."""
    question = models.ForeignKey(Question, models.CASCADE, null=True, related_name="passages")
    """What a line answers, or what earns a mark."""
    weight = models.FloatField(default=1)

    class Meta:
        ordering = ["part", "position", "pk"]

    def __str__(self) -> str:
        return self.words or self.text


KEPT_KINDS = ("title", "direction", "finding", "diagnosis", "examiner", "note")
"""The passages that lead to nothing else. They are never said, and what they mention is never denied."""


class BankUse(models.Model):
    character = models.OneToOneField(Character, models.CASCADE, related_name="bank_use")
    name = models.CharField(max_length=50)


class BankAdditionQuerySet(models.QuerySet["BankAddition"]):
    def reaching(self, character: Character) -> Self:
        """Those made for this character, and those that its owners share among their patients."""
        owners = character.memberships.filter(role=Role.OWNER).values("user")
        return self.filter(models.Q(character=character) | models.Q(shared_by__in=owners))


class BankAddition(models.Model):
    """An entry that an author adds to the bank. It is in the history of the character that it was made for."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="bank_additions")
    shared_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="bank_additions")
    kind = models.CharField(max_length=20)
    name = models.TextField()
    parent = models.TextField(blank=True)
    names = models.JSONField(default=list)
    wordings = models.JSONField(default=list)
    says = models.TextField(blank=True)

    objects = BankAdditionQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def of(cls, character: Character, entry: BankEntry, shared_by: User | None = None) -> Self:
        lists = {"names": list(entry.names), "wordings": list(entry.wordings)}
        return cls(character=character, shared_by=shared_by, **asdict(entry) | lists)

    @property
    def entry(self) -> BankEntry:
        return BankEntry(self.kind, self.name, self.parent, tuple(self.names), tuple(self.wordings), self.says)
