"""Building a checklist, and sharing a character with a class."""

from collections.abc import Sequence
from contextlib import suppress

from django.contrib.auth.models import User

from authoring.accounts.models import new_token
from authoring.assessment.models import ChecklistItem
from authoring.base.clashes import edited_fields
from authoring.base.errors import Refusal
from authoring.base.wording import NAME_LIMIT, checked, counted, key_of, quoted
from authoring.content.models import Character, Question
from authoring.editing.rows import current
from authoring.history.models import Action
from authoring.history.recorder import recording
from authoring.training.store import published_model

HEAVIEST = 1_000


def add_items(character: Character, questions: Sequence[Question], section: str = "", *, by: User) -> Action | None:
    """With no `section`, each question goes under its topic."""
    with recording(character, by, revises=False) as changes:
        listed = set(ChecklistItem.objects.filter(question__character=character).values_list("question", flat=True))
        topics = dict(character.topics.values_list("pk", "name"))
        added = changes.create(
            ChecklistItem(question=question, section=_section(section) or topics.get(question.topic_id or 0, ""))
            for question in questions
            if question.pk not in listed
        )
        what = quoted(added[0].question.text) if len(added) == 1 else counted(len(added), "question")
        changes.summary = f"Added {what} to the checklist"
    return changes.action


def edit_item(item: ChecklistItem, typed: dict[str, str], was: dict[str, str], *, by: User) -> Action | None:
    summary = f"Changed {quoted(item.question.text)} in the checklist"
    with recording(item.question.character, by, summary, revises=False) as changes:
        item = current(item)
        mine = edited_fields(typed, was, {"section": item.section, "weight": item.shown_weight})
        if "section" in mine:
            changes.update([item], section=_section(mine["section"]))
        if "weight" in mine:
            changes.update([item], weight=_weight(mine["weight"]))
    return changes.action


def remove_item(item: ChecklistItem, *, by: User) -> Action | None:
    summary = f"Took {quoted(item.question.text)} off the checklist"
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


def _section(text: str) -> str:
    return checked(text, "section", NAME_LIMIT) if key_of(text) else ""


def _weight(text: str) -> float:
    with suppress(ValueError):
        if 0 < (weight := float(text)) <= HEAVIEST:
            return weight
    raise Refusal(f"The weight {quoted(text)} must be a number above 0, and at most {HEAVIEST:,}.")
