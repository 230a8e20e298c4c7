from typing import Any, Self

from django.db import models

from authoring.content.models import Character, Question
from authoring.courses.models import Assignment
from authoring.dialogues.models import Dialogue, Turn


class Marked(models.Model):
    """Something that a learner earns marks for."""

    weight = models.FloatField(default=1)
    critical = models.BooleanField(default=False)
    """Whoever misses it does not pass."""
    why = models.TextField(blank=True)

    class Meta:
        abstract = True
        ordering = ["pk"]

    @property
    def shown_weight(self) -> str:
        return f"{self.weight:g}"


class Item(Marked):
    """A question that a learner earns marks for asking."""

    question: Any
    question_id: int
    section = models.TextField(blank=True)

    class Meta(Marked.Meta):
        abstract = True

    def __str__(self) -> str:
        return f"{self.question} in the checklist"

    @property
    def key(self) -> str:
        return f"q{self.question_id}"

    @property
    def name(self) -> str:
        return str(self.question)

    def absorbing(self, other: Self) -> dict[str, Any]:
        """What becomes of it when the question of another item of its list is merged into its own."""
        return {
            "weight": max(self.weight, other.weight),
            "critical": self.critical or other.critical,
            "why": self.why or other.why,
        }


class ChecklistItem(Item):
    """Of the character's own checklist. That marks the open link and the API, and each assignment starts from it."""

    question = models.OneToOneField(Question, models.CASCADE, related_name="checklist_item")

    def twin_under(self, question: Question) -> "ChecklistItem | None":
        return ChecklistItem.objects.filter(question=question).first()


class AssignmentItem(Item):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="items")
    question = models.ForeignKey(Question, models.CASCADE, related_name="assignment_items")

    def twin_under(self, question: Question) -> "AssignmentItem | None":
        return AssignmentItem.objects.filter(assignment=self.assignment_id, question=question).first()


class Stage(models.TextChoices):
    """What may follow the history, in order."""

    EXAMINATION = "examination", "Examination"
    TESTS = "tests", "Tests"
    DIFFERENTIAL = "differential", "Differential"
    SUMMARY = "summary", "Summary"


class Picture(models.Model):
    """It is never changed or deleted, so that the history can refer to it."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="pictures")
    jpeg = models.BinaryField()


class StageItem(Marked):
    """An examination or a test with its finding, a diagnosis, or a point that a summary should make."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="stage_items")
    stage = models.CharField(max_length=20, choices=Stage)
    name = models.TextField()
    synonyms = models.JSONField(default=list)
    finding = models.TextField(blank=True)
    picture = models.ForeignKey(Picture, models.SET_NULL, null=True, related_name="+")
    within = models.PositiveSmallIntegerField(null=True)
    """A diagnosis earns its mark only if it is ranked at least this high."""

    def __str__(self) -> str:
        return self.name

    @property
    def key(self) -> str:
        return f"s{self.pk}"

    @property
    def section(self) -> str:
        return self.get_stage_display()


class Attempt(models.Model):
    """One go at a station, with its marks as they were last worked out. With no assignment, it is open practice."""

    derived = True

    dialogue = models.OneToOneField(Dialogue, models.CASCADE, primary_key=True, related_name="attempt")
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, related_name="attempts")
    stages = models.JSONField(default=list)
    """Those that the character had when it began. No stage that is added later counts against it."""
    stage = models.CharField(max_length=20, blank=True)
    """Where the learner is. Blank for the history."""
    is_marked = models.BooleanField(default=False)
    score = models.FloatField(null=True)
    known_score = models.FloatField(null=True)
    """The score that its instructor knows of. Any other is flagged, until they accept it."""
    missed = models.JSONField(default=list)
    """The key of each item that it did not earn."""
    misses_critical = models.BooleanField(default=False)
    to_review = models.JSONField(default=list)
    suspicion = models.TextField(blank=True)
    cleared = models.BooleanField(default=False)
    """The instructor has looked at the suspicion, and lets the marks stand."""

    @property
    def is_held(self) -> bool:
        return bool(self.suspicion) and not self.cleared

    @property
    def has_moved(self) -> bool:
        return self.known_score is not None and self.score != self.known_score


class Entry(models.Model):
    """What a learner wrote in a stage: a request, one line of a differential, or a summary."""

    derived = True

    dialogue = models.ForeignKey(Dialogue, models.CASCADE, related_name="entries")
    stage = models.CharField(max_length=20, choices=Stage)
    text = models.TextField()
    shown = models.JSONField(default=list)
    """The findings that answered a request, as they stood then: `item`, `name`, `finding` and `picture`."""

    class Meta:
        ordering = ["pk"]


class Tick(models.Model):
    """The instructor's own word on one item of one attempt. Nothing overrules it."""

    dialogue = models.ForeignKey(Dialogue, models.CASCADE, related_name="ticks")
    question = models.ForeignKey(Question, models.CASCADE, null=True, related_name="ticks")
    stage_item = models.ForeignKey(StageItem, models.CASCADE, null=True, related_name="ticks")
    earned = models.BooleanField()

    class Meta:
        ordering = ["pk"]

    @property
    def key(self) -> str:
        return f"q{self.question_id}" if self.question_id else f"s{self.stage_item_id}"


class Remarks(models.Model):
    """What the instructor adds to an attempt."""

    dialogue = models.OneToOneField(Dialogue, models.CASCADE, related_name="remarks")
    points = models.FloatField(default=0)
    reason = models.TextField(blank=True)
    comment = models.TextField(blank=True)


class Appeal(models.Model):
    """A learner's "I did ask that"."""

    turn = models.ForeignKey(Turn, models.CASCADE, related_name="appeals")
    question = models.ForeignKey(Question, models.CASCADE, related_name="appeals")
    is_open = models.BooleanField(default=True)


class Marking(models.Model):
    """How far through a character's history its attempts' marks are up to date."""

    character = models.OneToOneField(Character, models.CASCADE, primary_key=True, related_name="marking")
    action_id = models.BigIntegerField(default=0)
