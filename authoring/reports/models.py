from typing import Any

from django.db import models

from authoring.base.wording import key_of
from authoring.content.models import Character, Question
from authoring.training.models import Model


class ReportQuerySet(models.QuerySet["Report"]):
    def newest(self, character: Character) -> "Report | None":
        reports = self.filter(model__character=character).select_related("model").defer("scored")
        return reports.order_by("-model__number").first()

    def latest_score(self, question: Question) -> dict[str, Any] | None:
        """The question's row in the newest report."""
        report = self.newest(question.character)
        rows = report.figures["questions"] if report else []
        return next((row for row in rows if key_of(row["question"]) == question.key), None)


class Report(models.Model):
    """What a model's held-out predictions come to. It holds no learner's text: that is in its failures."""

    model = models.OneToOneField(Model, models.CASCADE, primary_key=True, related_name="report")
    figures = models.JSONField()
    scored = models.JSONField()
    """An id for each held-out text, so that two models can be compared on the texts that they share."""

    objects = ReportQuerySet.as_manager()


class Failure(models.Model):
    """A held-out text that was read wrongly. Questions are named as the model knew them."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="failures")
    text_id = models.CharField(max_length=20)
    turn_id = models.BigIntegerField(null=True)
    text = models.TextField()
    question = models.TextField(blank=True)
    """Blank if the text is out of scope."""
    guess = models.TextField()
    confidence = models.FloatField()
    decision = models.CharField(max_length=10)
    kind = models.CharField(max_length=10)
    word = models.TextField(blank=True)
    variant = models.TextField(blank=True)
    reasons = models.JSONField()

    class Meta:
        ordering = ["-confidence", "pk"]


class Dismissal(models.Model):
    """An author's word that two questions, which the report took for one, are different."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="dismissals")
    other = models.ForeignKey(Question, models.CASCADE, related_name="+")
