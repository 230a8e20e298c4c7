"""A near miss is a different question: "does your wife smoke" is not "do you smoke", however alike their vectors."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from ranking.bank import load_bank
from ranking.bank.names import base_form
from ranking.interview.clauses import AUXILIARIES, WH_WORDS
from ranking.spelling import english_counts
from ranking.text import FUNCTION_WORDS, asked_part, tidy, word_set, words_of

SLOTS = ("person", "body part", "side", "drug", "number", "negation")
EXTRA_WORDS = 2
"""A text and a wording that are the same but for a slot may differ in this many other words."""
SHORTEST_DRUG = 5
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_DIGITS = {word: str(number) for number, word in enumerate(_NUMBERS.split()) if word != "one"}
_NEGATIONS = word_set("not never no")
_TELLING = word_set("what how when where why who ever other else")
"""Small words that make another question."""
_OF_A_SCALE = re.compile(r"\b(?:scale|out of|rate|score)\b")


@dataclass(frozen=True, slots=True)
class _Reading:
    slots: tuple[frozenset[str], ...]
    """What fills each of `SLOTS`."""
    rest: frozenset[str]
    """The other words that carry meaning."""
    unknown: frozenset[str]
    """Those of them that neither English nor the bank has."""
    states: bool
    """Whether it is worded as a statement. "You don't smoke?" asks what "do you smoke?" asks."""


def is_near_miss(text: str, wordings: Sequence[str], answer: str = "") -> bool:
    """Whether a text is one of a question's wordings but for a person, body part, drug, number or negation.

    It is not where the wordings themselves vary in that, or the answer speaks of what the text names.
    """
    read, known = _read_question(text), list(map(_read_question, wordings))
    like = [each for each in known if _same_but_for_slots(read, each)]
    if not like or any(not _clashes(read, each) for each in like):
        return False
    said = _read(tidy(answer))
    for slot in set.intersection(*(_clashes(read, each) for each in like)):
        values = {each.slots[slot] for each in known if each.slots[slot]}
        if SLOTS[slot] == "negation":
            return len({each.slots[slot] for each in known}) == 1
        if len(values) < 2 and not any(_related(read.slots[slot], each) for each in (*values, said.slots[slot])):
            return True
    return False


def fits_closely(text: str, wordings: Sequence[str]) -> bool:
    """Whether one of the wordings has nearly the text's words, and just its person, body part, drug and number."""
    read, known = _read_question(text), map(_read_question, wordings)
    return any(read.slots == each.slots and _same_but_for_slots(read, each) for each in known)


def differ(first: str, second: str) -> bool:
    """Whether two questions differ in a slot, a subject or an aspect, and so cannot mean the same."""
    if _topic(first) != _topic(second):
        return True
    symbols = [set(re.findall(r"\w[+-](?!\w)", text)) for text in (first, second)]
    return _read(tidy(first)).slots != _read(tidy(second)).slots or symbols[0] != symbols[1]


def subjects_of(text: str) -> frozenset[str]:
    return _topic(text)[0]


@lru_cache(maxsize=10_000)
def _topic(text: str) -> tuple[frozenset[str], ...]:
    frame, words = load_bank().frame(text), words_of(text)
    return frozenset(frame.subjects), frozenset(frame.aspects), frozenset(frame.people), _TELLING.intersection(words)


def _clashes(text: _Reading, wording: _Reading) -> set[int]:
    def clash(name: str, said: frozenset[str], written: frozenset[str]) -> bool:
        if name == "negation":
            return said != written and wording.states and text.rest == wording.rest
        if name == "person":
            # With nobody named, the person is the character.
            return bool(said) and not _related(said, written)
        if name == "drug" and written and not said:
            # Where a wording has a drug, a word that nobody knows is another.
            return bool(text.unknown - wording.unknown)
        return bool(said and written) and not _related(said, written)

    return {at for at, each in enumerate(zip(SLOTS, text.slots, wording.slots, strict=True)) if clash(*each)}


def _related(first: frozenset[str], second: frozenset[str]) -> bool:
    bank = load_bank()
    named = [(one, other) for one in first for other in second if one in bank.subjects and other in bank.subjects]
    return bool(first & second) or any(bank.within(one, other) or bank.within(other, one) for one, other in named)


def _same_but_for_slots(text: _Reading, wording: _Reading) -> bool:
    fewer, more = sorted((text.rest, wording.rest), key=len)
    return fewer <= more and len(more - fewer) <= (EXTRA_WORDS if fewer else 1)


@lru_cache(maxsize=50_000)
def _read_question(text: str) -> _Reading:
    return _read(asked_part(tidy(text)))


@lru_cache(maxsize=50_000)
def _read(text: str) -> _Reading:
    bank, words = load_bank(), words_of(text)
    frame, mentions = bank.frame_words(words), bank.mentions(words)[0]
    named = {at for each in mentions for at in range(each.start, each.end)}
    # "My sister sent it" and "do you live with your wife" are still about the speaker, or the character.
    people = frame.people if "you" not in words and not {"my", "i"} & set(words) else ()
    sides = {"left", "right"}.intersection(words) if frame.sites else set()
    drugs = [name for name in frame.subjects if bank.kind(name) == "drug"]
    numbers = {_DIGITS.get(word, word) for word in words if word[0].isdigit() or word in _DIGITS}
    slots = (
        people,
        frame.sites,
        sides,
        drugs,
        () if _OF_A_SCALE.search(text) else numbers,
        ["not"] * bool(_NEGATIONS & {*words}),
    )
    others = [word for at, word in enumerate(words) if at not in named and not word[0].isdigit()]
    unknown = frozenset(word for word in others if len(word) >= SHORTEST_DRUG and word not in english_counts())
    rest = {
        base_form(word) for word in others if word not in FUNCTION_WORDS | _NEGATIONS | sides and word not in _DIGITS
    }
    subjects = {part for name in (*frame.subjects, *frame.parts) for part in bank.implied.get(name, (name,))}
    rest |= {name for name in subjects if name not in drugs and bank.kind(name) != "body"} | (WH_WORDS & {*words})
    states = bool(words) and words[0] not in AUXILIARIES | WH_WORDS | {"any"}
    return _Reading(tuple(map(frozenset, slots)), frozenset(rest), unknown, states)
