from django.db import models

from authoring.content.models import Question


class ChecklistItem(models.Model):
    """A question that a learner earns marks for asking."""

    question = models.OneToOneField(Question, models.CASCADE, related_name="checklist_item")
    section = models.TextField(blank=True)
    weight = models.FloatField(default=1)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.question} in the checklist"

    @property
    def shown_weight(self) -> str:
        return f"{self.weight:g}"
