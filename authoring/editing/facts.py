"""Facts, which fill the slots of responses, and replacements. Both are a name with a value."""

import re
from collections.abc import Mapping

from django.contrib.auth.models import User

from authoring.base.clashes import edited_fields
from authoring.base.errors import Refusal
from authoring.base.wording import NAME_LIMIT, checked, checked_prose, key_of, quoted
from authoring.content.models import Character, Fact, Replacement
from authoring.editing.references import Renaming, follow_rename
from authoring.editing.rows import current
from authoring.history.models import Action
from authoring.history.recorder import recording
from ranking.responses.vocabulary import name_key

Pair = Fact | Replacement


def add_pair(table: type[Pair], character: Character, name: str, value: str, *, by: User) -> Action | None:
    row = table(character=character)
    with recording(character, by) as changes:
        row.name, row.value = _checked_name(row, name), _checked_value(row, value)
        row.key = key_of(row.name)
        changes.summary = f"Added {_named(row)}"
        changes.add(row)
    return changes.action


def edit_pair(row: Pair, typed: Mapping[str, str], was: Mapping[str, str], *, by: User) -> Action | None:
    """Slots, conditions and patterns follow a fact's new name."""
    with recording(row.character, by, f"Changed {_named(row)}") as changes:
        row = current(row)
        mine = edited_fields(typed, was, {"name": row.name, "value": row.value})
        if "value" in mine:
            changes.update([row], value=_checked_value(row, mine["value"]))
        if "name" in mine:
            old, name = row.name, _checked_name(row, mine["name"])
            changes.summary = f"Renamed {_named(row)} to {quoted(name)}"
            changes.update([row], name=name, key=key_of(name))
            if isinstance(row, Fact):
                follow_rename(changes, Renaming(facts={old: name}))
    return changes.action


def delete_pair(row: Pair, *, by: User) -> Action | None:
    with recording(row.character, by, f"Deleted {_named(row)}") as changes:
        changes.delete([row])
    return changes.action


def _checked_name(row: Pair, name: str) -> str:
    is_fact = isinstance(row, Fact)
    name = checked(name.strip("{} ") if is_fact else name, "fact’s name" if is_fact else "word to replace", NAME_LIMIT)
    if is_fact and re.search("[{}=]", name):
        raise Refusal(f"A slot or a condition could not name {quoted(name)}. Leave out braces and “=”.")
    key = name_key if is_fact else key_of
    others = type(row).objects.filter(character=row.character).exclude(pk=row.pk)
    if twin := next((other for other in others if key(other.name) == key(name)), None):
        raise Refusal(f"There is already {_named(twin)}. Change that one, or choose another name.")
    return name


def _checked_value(row: Pair, value: str) -> str:
    return checked_prose(value, "value") if isinstance(row, Fact) else checked(value, "word to read instead")


def _named(row: Pair) -> str:
    return f"the {'fact' if isinstance(row, Fact) else 'replacement of'} {quoted(row.name)}"
