"""Finds the examinations, tests and diagnoses that a learner's own words name."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files

from symspellpy.editdistance import DistanceAlgorithm, EditDistance

from authoring.assessment.models import StageItem
from ranking.text import stem

Name = frozenset[str]

SHORTEST_MISSPELT = 7

_DISTANCE = EditDistance(DistanceAlgorithm.DAMERAU_OSA)
_FILLERS = frozenset(
    [
        "a",
        "an",
        "the",
        "of",
        "and",
        "to",
        "for",
        "on",
        "in",
        "at",
        "with",
        "his",
        "her",
        "their",
        "patient",
        "s",
        "i",
        "would",
        "like",
        "want",
        "please",
        "do",
        "get",
    ]
)
_SPELLINGS = ((r"x[- ]?rays?", "xray"), ("&", "n"), (r"(?<=\w)[ao]e", "e"), (r"\boe", "e"), (r"\bexams?\b", "examine"))
_QUALIFIERS = {
    "differential": "acute likely probable suspected",
    "tests": "test result level scan",
    "examination": "examination",
}
"""Words of a name that a learner may leave out."""
_PREFIXES = ("hyper", "hypo", "peri", "myo", "endo")
_DOUBT = re.compile(r"\b(?:not|no|unlikely|rule out|ruled out|excluded?)\b", re.I)


@lru_cache(20_000)
def words_in(text: str) -> Name:
    text = text.casefold()
    for pattern, spelling in _SPELLINGS:
        text = re.sub(pattern, spelling, text)
    return frozenset(stem(word) for word in re.findall(r"\w+", text) if word not in _FILLERS)


@cache
def _groups() -> dict[str, list[frozenset[Name]]]:
    """The sets of names that mean the same, by stage. A summary may speak of anything."""
    _, *parts = re.split(r"\[(\w+)\]\n", files(__package__).joinpath("synonyms.txt").read_text("utf-8"))
    groups = {
        stage: [frozenset(map(words_in, line.split(","))) for line in text.strip().splitlines()]
        for stage, text in zip(parts[::2], parts[1::2], strict=True)
    }
    return groups | {"summary": groups["tests"] + groups["differential"]}


@lru_cache(2_000)
def _names(stage: str, written: tuple[str, ...]) -> frozenset[Name]:
    """With each part of a name that has other names replaced by those: "acute MI" for "acute heart attack"."""
    names = {words for text in written if (words := words_in(text))}
    parts = [(name, part, group) for name in names for group in _groups()[stage] for part in group if part <= name]
    # The longest part speaks for the name: a CT pulmonary angiogram is not just any CT.
    longest = [
        (name, part, group) for name, part, group in parts if not any(n == name and part < p for n, p, _ in parts)
    ]
    swapped = {name - part | other for name, part, group in longest for other in group}
    return frozenset(
        names | swapped | {core for name in names | swapped if (core := name - words_in(_QUALIFIERS.get(stage, "")))}
    )


def _is_same_word(wanted: str, typed: str) -> bool:
    """A slip of one letter in a long word is forgiven, but "hypo" is never "hyper"."""
    if min(len(wanted), len(typed)) < SHORTEST_MISSPELT or any(
        wanted.startswith(p) != typed.startswith(p) for p in _PREFIXES
    ):
        return wanted == typed
    return _DISTANCE.compare(wanted, typed, 1) >= 0


def named_in(text: str, items: Sequence[StageItem]) -> list[StageItem]:
    """The items that the text names. One whose name is only a part of another's, there, is not named."""
    typed, found = words_in(text), {}
    for item in items:
        names = _names(item.stage, (item.name, *item.synonyms))
        if fitting := [name for name in names if all(any(_is_same_word(w, t) for t in typed) for w in name)]:
            found[item] = max(fitting, key=len)
    return [item for item, name in found.items() if not any(name < other for other in found.values())]


def diagnosis_in(line: str, items: Sequence[StageItem]) -> StageItem | None:
    """A line holds one diagnosis: the first, if it lists several. One that it argues against does not count."""
    first = re.split(r"[,;/]| or | vs\.? ", line)[0]
    return None if _DOUBT.search(first) else next(iter(named_in(first, items)), None)


def is_a_test(name: str) -> bool:
    return any(part <= words_in(name) for group in _groups()["tests"] for part in group)
