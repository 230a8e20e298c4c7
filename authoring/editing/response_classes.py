"""Adding, renaming and deleting response classes, and pointing questions at them."""

from collections.abc import Mapping

from django.contrib.auth.models import User

from authoring.base.clashes import edited_fields
from authoring.base.errors import Refusal
from authoring.base.wording import MADE_NAME_LIMIT, checked, key_of, quoted
from authoring.content.models import VOICES, Character, Question, ResponseClass
from authoring.editing.answers import part_from_class
from authoring.editing.rows import current
from authoring.history.models import Action
from authoring.history.recorder import recording


def class_named(character: Character, name: str) -> ResponseClass:
    if found := character.response_classes.filter(key=key_of(name)).first():
        return found
    raise Refusal(f"There is no response class {quoted(name)}. Pick one from the list.")


def add_class(character: Character, name: str, *, by: User) -> tuple[ResponseClass, Action | None]:
    with recording(character, by, f"Added the response class {quoted(name)}") as changes:
        row = ResponseClass(character=character, key=key_of(name))
        row.name = _free_name(row, name)
        changes.add(row)
    return row, changes.action


def rename_class(row: ResponseClass, typed: Mapping[str, str], was: Mapping[str, str], *, by: User) -> Action | None:
    summary = f"Renamed the response class {quoted(row.name)} to {quoted(typed['name'])}"
    with recording(row.character, by, summary) as changes:
        row = current(_ordinary(row))
        if edited_fields(typed, was, {"name": row.name}):
            changes.update([row], name=_free_name(row, typed["name"]), key=key_of(typed["name"]))
    return changes.action


def delete_class(row: ResponseClass, *, by: User) -> Action | None:
    """Its questions stay, with no answer."""
    with recording(row.character, by, f"Deleted the response class {quoted(row.name)}, and its responses") as changes:
        changes.delete([_ordinary(row)])
    return changes.action


def lead_to(question: Question, row: ResponseClass, *, by: User) -> Action | None:
    """The class that it leaves keeps its responses."""
    summary = f"{quoted(question.text)} now leads to the responses of {quoted(row.name)}"
    with recording(question.character, by, summary) as changes:
        question = current(question)
        left = ResponseClass.objects.filter(pk=question.response_class_id or 0)
        changes.update([question], response_class_id=current(_ordinary(row)).pk)
        changes.delete(left.filter(questions__isnull=True, responses__isnull=True))
    return changes.action


def give_own_class(question: Question, *, by: User) -> Action | None:
    """It returns to the class of its own name if that is free. A new class starts with copies of its responses."""
    with recording(question.character, by, f"Gave {quoted(question.text)} responses of its own") as changes:
        question = current(question)
        if former := changes.character.response_classes.filter(key=question.key, questions__isnull=True).first():
            changes.update([question], response_class_id=former.pk)
        else:
            part_from_class(changes, question)
    return changes.action


def _free_name(row: ResponseClass, name: str) -> str:
    name = checked(name, "class’s name", MADE_NAME_LIMIT)
    if key_of(name) in VOICES or row.character.response_classes.filter(key=key_of(name)).exclude(pk=row.pk).exists():
        raise Refusal(f"There is already a response class {quoted(name)}. Use that one, or choose another name.")
    return name


def _ordinary(row: ResponseClass) -> ResponseClass:
    if row.is_voice:
        raise Refusal(
            f"{quoted(row.name)} is for turns that the character is unsure of. Only its responses can change."
        )
    return row
