from typing import Any

from django.db import models

from authoring.content.models import Character, Question
from authoring.content.names import QuestionIndex
from authoring.training.models import Model


class ReportQuerySet(models.QuerySet["Report"]):
    def newest(self, character: Character) -> "Report | None":
        reports = self.filter(model__character=character).select_related("model").defer("scored")
        return reports.order_by("-model__number").first()

    def latest_score(self, question: Question) -> dict[str, Any] | None:
        """The question's row in the newest report."""
        report = self.newest(question.character)
        if report is None:
            return None
        rows = report.figures["questions"]
        return next((row for row in rows if report.question_ids[row["question"]] == question.uid), None)


class Report(models.Model):
    """What a model's held-out predictions come to. It holds no learner's text: that is in its failures."""

    model = models.OneToOneField(Model, models.CASCADE, primary_key=True, related_name="report")
    figures = models.JSONField()
    scored = models.JSONField()
    """An id for each held-out text, so that two models can be compared on the texts that they share."""
    question_ids = models.JSONField(default=dict)
    """The lasting id of each question, by the text that it had in this model."""

    objects = ReportQuerySet.as_manager()

    def questions_today(self) -> dict[str, Question]:
        """What has become of the model's questions, by their texts then. A deleted one is left out."""
        by_uid = QuestionIndex(self.model.character).by_uid
        return {text: by_uid[uid] for text, uid in self.question_ids.items() if uid in by_uid}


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
