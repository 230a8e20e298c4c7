"""Facts, which fill the slots of responses, and replacements. Both are a name with a value."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from django.contrib.auth.models import User

from authoring.content.models import Character, Condition, Fact, Replacement
from authoring.content.names import current
from authoring.content.references import Renaming, follow_rename
from authoring.content.wording import NAME_LIMIT, checked, checked_prose, key_of, quoted
from authoring.history.models import Action
from authoring.history.recorder import edited_fields, recording
from authoring.site.errors import Refusal
from ranking.corpus import CLARIFY_CLASS
from ranking.responses.slots import OPTIONS_SLOT, fact_values, fill_slots, slots_in
from ranking.responses.vocabulary import name_key

Pair = Fact | Replacement


class Facts:
    """A character's facts, read once for all the texts of a page."""

    def __init__(self, character: Character) -> None:
        self._character = character

    @cached_property
    def values(self) -> dict[str, str]:
        return fact_values(dict(self._character.facts.values_list("name", "value")))

    def filled(self, text: str) -> str:
        return fill_slots(text, self.values)

    def missing(self, text: str, class_key: str = "") -> list[str]:
        return [slot for slot in _fact_slots(text, class_key) if name_key(slot) not in self.values]

    def slot_users(self) -> dict[str, list[int]]:
        """For each slot's `name_key`, the class of each response that has it."""
        users = defaultdict(list)
        rows = self._character.responses.filter(text__contains="{")
        for text, class_id, class_key in rows.values_list("text", "response_class", "response_class__key"):
            for slot in _fact_slots(text, class_key):
                users[name_key(slot)].append(class_id)
        return users

    def users(self) -> dict[str, list[int]]:
        """As `slot_users`, and with the responses that have a condition on the fact."""
        users = self.slot_users()
        conditions = Condition.objects.filter(response__character=self._character).exclude(fact="")
        for name, class_id in conditions.values_list("fact", "response__response_class"):
            users[name_key(name)].append(class_id)
        return users

    def gaps(self) -> dict[str, list[int]]:
        """The slots that no fact fills. Their responses are never said."""
        return {name: classes for name, classes in self.slot_users().items() if name not in self.values}


def _fact_slots(text: str, class_key: str) -> list[str]:
    return [slot for slot in slots_in(text) if (class_key, name_key(slot)) != (CLARIFY_CLASS, OPTIONS_SLOT)]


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
