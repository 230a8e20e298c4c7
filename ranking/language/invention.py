"""Whether a drafted line says more than the passage that it is said to come from."""

import re

from ranking.bank import Bank
from ranking.spelling import english_counts

COMMON_WORD = 200_000_000
RARE_WORD = 300_000
STEM = 4

_UNITS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_TEENS = ["ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_VALUES: dict[str, float] = {
    **{word: number for number, word in enumerate([*_UNITS, *_TEENS], 1)},
    **{word: 10 * number for number, word in enumerate(_TENS, 2)},
    **{"twice": 2, "bd": 2, "bid": 2, "tds": 3, "tid": 3, "qds": 4, "qid": 4, "dozen": 12, "half": 0.5},
}
_SCALES = {"hundred": 100, "thousand": 1_000}
_NO_COUNT = re.compile(r"\b(?:no|the|this|that|any|some|every|which|right|left|other|little)[ -]one\b")
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_DRUG_ENDING = re.compile(
    r"(?:pril|olol|sartan|statin|azole|cillin|mycin|cycline|floxacin|dipine|azepam|etine|triptan|mab|nib|gliptin"
    r"|gliflozin|xaban|parin|profen|codone|semide|thiazide|sone|olone|vir|tidine|terol)$"
)


def numbers_in(text: str) -> set[float]:
    """In digits or in words.

    >>> sorted(numbers_in("Twenty-five a day, 1,000 mg twice, and no one knows."))
    [2, 25, 1000.0]
    """
    found: list[float] = []
    before = ""
    for token in _TOKEN.findall(_NO_COUNT.sub("", text.lower())):
        if token[0].isdecimal():
            plain = re.sub(r",(?=\d{3}\b)", "", token).replace(",", ".")
            found += [float(plain)] if plain.count(".") < 2 else map(float, plain.split("."))
        elif token in _SCALES:
            found.append(_SCALES[token] * (found.pop() if before in _VALUES else 1))
        elif token in _VALUES:
            joins = before in _SCALES or (before in _TENS and token in _UNITS)
            found.append(_VALUES[token] + (found.pop() if joins else 0))
        before = before if token == "and" and before in _SCALES else token
    return set(found)


def why_invented(words: str, passage: str, source: str, bank: Bank) -> str:
    """The reason, or "". A number must be in the passage itself: elsewhere, it counts something else."""
    if not passage or not _is_related(words, passage, bank):
        return "No passage of the source says this."
    if numbers := numbers_in(words) - numbers_in(passage):
        return f"Its passage does not have the number {min(numbers):g}."
    known = set(_TOKEN.findall(source.lower()))
    for word in _TOKEN.findall(words.lower()):
        if word not in known and word.removesuffix("s") not in known and _is_a_drug(word, bank):
            return f"The source does not mention {word}."
    return ""


def _is_a_drug(word: str, bank: Bank) -> bool:
    """One drug by its name, and not a lay word such as "tablets"."""
    count = english_counts().get(word, 0)
    if _DRUG_ENDING.search(word) and count < 10 * RARE_WORD:
        return True
    named = [name for name in bank.frame(word).subjects if bank.kind(name) == "drug"]
    return bool(named) and (count < 10 * RARE_WORD or any(bank.broader(name) and word == name for name in named))


def _is_related(words: str, passage: str, bank: Bank) -> bool:
    def marks(text: str, *, label: bool) -> set[object]:
        stems = {word[:STEM] for word in _TOKEN.findall(text.lower()) if english_counts().get(word, 0) < COMMON_WORD}
        frame = bank.frame(text, label=label)
        return {*stems, *numbers_in(text), *frame.subjects, *frame.sites, *frame.people}

    return not marks(words, label=False).isdisjoint(marks(passage, label=True))
