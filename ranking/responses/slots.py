"""Slots such as `{age}` in a response's text. Plain substitution: `{{` and `}}` stand for the braces themselves."""

import re
from collections.abc import Mapping

from ranking.corpus import CLARIFY_CLASS, DENY_PART_CLASS
from ranking.responses.vocabulary import name_key

OPTIONS_SLOT = "options"
SUBJECT_SLOT = "subject"
_GIVEN_SLOTS = {CLARIFY_CLASS: OPTIONS_SLOT, DENY_PART_CLASS: SUBJECT_SLOT}

_SLOT = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")
_CONCEPT = re.compile(r"~[^\W\d][\w-]*")


def slots_in(text: str) -> tuple[str, ...]:
    """The slots' names as written, each once."""
    return tuple(dict.fromkeys(name.strip() for name in _SLOT.findall(text) if name.strip()))


def fact_values(facts: Mapping[str, str]) -> dict[str, str]:
    """The facts that are filled in, by `name_key`."""
    return {name_key(name): value.strip() for name, value in facts.items() if value.strip()}


def _spoken(value: str) -> str:
    """A fact may name a concept, for patterns to test. `~back_pain` is spoken as `back pain`."""
    return value[1:].replace("_", " ") if _CONCEPT.fullmatch(value) else value


def missing_facts(text: str, facts: Mapping[str, str], response_class: str = "") -> tuple[str, ...]:
    """The slots that nothing fills. Names ignore case. A clarification has `{options}`, a denial `{subject}`."""
    if not (slots := slots_in(text)):
        return ()
    filled = {*fact_values(facts), _GIVEN_SLOTS.get(response_class)}
    return tuple(name for name in slots if name_key(name) not in filled)


def fill_slots(text: str, facts: Mapping[str, str]) -> str:
    """A slot with no fact stays as it is. A fact's value is never searched for further slots."""
    if "{" not in text and "}" not in text:
        return text
    values = fact_values(facts)
    return _SLOT.sub(
        lambda slot: slot[0][0] if slot[1] is None else _spoken(values.get(name_key(slot[1]), slot[0])), text
    )


def rename_slots(text: str, names: Mapping[str, str]) -> str:
    """`names` gives the new name for the `name_key` of an old one."""
    return _SLOT.sub(lambda slot: f"{{{new}}}" if (new := names.get(name_key(slot[1] or ""))) else slot[0], text)


def escape_braces(text: str) -> str:
    """A response's text that says exactly this."""
    return text.replace("{", "{{").replace("}", "}}")
