"""A character's facts, and the responses that use them."""

from collections import defaultdict
from functools import cached_property

from authoring.base.wording import key_of
from authoring.content.models import Character, Condition
from ranking.responses.slots import fact_values, fill_slots, missing_facts
from ranking.responses.vocabulary import name_key


class Facts:
    """A character's facts, read once for all the texts of a page."""

    def __init__(self, character: Character) -> None:
        self._character = character

    @cached_property
    def values(self) -> dict[str, str]:
        return fact_values(dict(self._character.facts.values_list("name", "value")))

    def filled(self, text: str) -> str:
        return fill_slots(text, self.values)

    def classes_saying(self, word: str) -> set[int]:
        """The classes with a response that has this key in it, as it is written or as it is said."""
        return {class_id for class_id, text in self._searchable if word in text}

    @cached_property
    def _searchable(self) -> list[tuple[int, str]]:
        rows = self._character.responses.values_list("response_class", "text")
        return [(class_id, key_of(f"{text} {self.filled(text)}" if "{" in text else text)) for class_id, text in rows]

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
    return list(missing_facts(text, {}, class_key))
