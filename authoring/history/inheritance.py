"""What a copy still has from the character that it was copied from."""

from dataclasses import dataclass
from typing import Any

from django.apps import apps

from authoring.base.rows import among
from authoring.content.models import Character
from authoring.history.changes import edited_since
from authoring.history.models import Step


@dataclass(frozen=True, slots=True)
class Inheritance:
    briefing: str
    responses: list[Any]
    facts: list[Any]
    checklist: list[Any]

    def __len__(self) -> int:
        return bool(self.briefing) + len(self.responses) + len(self.facts) + len(self.checklist)


def inheritance(character: Character) -> Inheritance:
    """A copy's first action is the copying."""
    steps = Step.objects.filter(action=character.actions.last() if character.inherits else None)

    def unchanged(table: str, *columns: str) -> list[Any]:
        found = []
        for step in steps.filter(table=table, kind=Step.Kind.CREATED):
            rows = among(apps.get_model(table)._base_manager.all(), "pk", step.rows)
            edited = edited_since(step, rows, columns)
            found += [row for row in rows if row.pk not in edited]
        return found

    settings = steps.filter(table="content.character").values_list("rows", flat=True)
    copied = [after.get("description") for rows in settings for _, after in rows.values()]
    return Inheritance(
        character.description if character.description in copied else "",
        unchanged("content.response", "text"),
        unchanged("content.fact", "value"),
        unchanged("assessment.checklistitem") + unchanged("assessment.stageitem"),
    )
