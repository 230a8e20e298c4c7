"""Building a checklist: a character's own, or an assignment's. And the open link."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.contrib.auth.models import User

from authoring.accounts.models import new_token
from authoring.assessment.grading import items_of
from authoring.assessment.models import AssignmentItem, ChecklistItem, Item
from authoring.base.clashes import edited_fields
from authoring.base.errors import Refusal
from authoring.base.rows import among
from authoring.base.wording import NAME_LIMIT, checked, checked_prose, counted, key_of, quoted
from authoring.content.models import Character, Question
from authoring.courses.models import Assignment
from authoring.editing.rows import current
from authoring.history.models import Action
from authoring.history.recorder import recording
from authoring.training.store import published_model

HEAVIEST = 1_000
FIELDS = ("section", "weight", "critical", "why")


def add_items(
    character: Character, questions: Sequence[Question], section: str = "", *, to: Assignment | None = None, by: User
) -> Action | None:
    """With no `section`, each question goes under its topic."""
    with recording(character, by, revises=False) as changes:
        if len(among(character.questions.all(), "pk", [question.pk for question in questions])) < len(questions):
            raise Refusal("Someone has just deleted or merged that question. Reload the page, and pick again.")
        listed = dict(items_of(character, to).values_list("question", "section"))
        topics, sections = dict(character.topics.values_list("pk", "name")), list(listed.values())
        table, owner = (AssignmentItem, {"assignment": to}) if to else (ChecklistItem, {})
        added = changes.create(
            table(
                question=question,
                section=_section(section or topics.get(question.topic_id or 0, ""), sections),
                **owner,
            )
            for question in questions
            if question.pk not in listed
        )
        what = quoted(added[0].question.text) if len(added) == 1 else counted(len(added), "question")
        changes.summary = f"Added {what} to {_named(to)}"
    return changes.action


def fields_of(item: Item) -> dict[str, str]:
    return {
        "section": item.section,
        "weight": item.shown_weight,
        "critical": "on" if item.critical else "",
        "why": item.why,
    }


def edit_item(item: Item, typed: dict[str, str], was: dict[str, str], *, by: User) -> Action | None:
    character, assignment = item.question.character, getattr(item, "assignment", None)
    with recording(character, by, f"Changed {quoted(item.name)} in {_named(assignment)}", revises=False) as changes:
        item = current(item)
        others = list(items_of(character, assignment).exclude(pk=item.pk).values_list("section", flat=True))
        readers: dict[str, Any] = {
            "section": lambda text: _section(text, others),
            "weight": checked_weight,
            "critical": bool,
            "why": lambda text: checked_prose(text, "reason", 1_000),
        }
        changes.update(
            [item], **{name: readers[name](text) for name, text in edited_fields(typed, was, fields_of(item)).items()}
        )
    return changes.action


def remove_item(item: Item, *, by: User) -> Action | None:
    summary = f"Took {quoted(item.name)} off {_named(getattr(item, 'assignment', None))}"
    with recording(item.question.character, by, summary, revises=False) as changes:
        changes.delete([item])
    return changes.action


def share(character: Character, *, by: User) -> Action | None:
    published_model(character.pk)
    with recording(character, by, "Made a link for learners", revises=False) as changes:
        character.refresh_from_db()
        changes.update([character], share_token=character.share_token or new_token())
    return changes.action


def revoke_link(character: Character, *, by: User) -> Action | None:
    with recording(character, by, "Revoked the learners’ link", revises=False) as changes:
        changes.update([character], share_token=None)
    return changes.action


def checked_weight(text: str, least: float = 0.01) -> float:
    with suppress(ValueError):
        if least <= (weight := float(text.replace(",", "."))) <= HEAVIEST:
            return weight
    raise Refusal(
        f"The weight {quoted(text)} must be a number {'above 0' if least else 'from 0'}, and at most {HEAVIEST:,}."
    )


def _named(assignment: Assignment | None) -> str:
    return f"the checklist of {quoted(assignment.title)}" if assignment else "the checklist"


def _section(text: str, existing: Sequence[str]) -> str:
    """Spelled as the list already spells it."""
    return next(
        (each for each in existing if key_of(each) == key_of(text)),
        key_of(text) and checked(text, "section", NAME_LIMIT),
    )
