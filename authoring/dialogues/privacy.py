"""Keeps learners' names out of what others see."""

import re
import unicodedata
from functools import lru_cache

from ranking.spelling import english_counts

PLACEHOLDER = "[name]"
# About the thousand commonest words. A learner called Will or Do must not cost every "will you" its verb.
EVERYDAY = 70_000_000

_WORD = re.compile(r"[^\W\d_]+")
_TITLE = r"(?:student )?(?:dr|doctor)\b\.?"
# A learner may also introduce themself by a name that they did not sign in with.
_INTRODUCTION = re.compile(rf"\b(?:my name(?: is|['’]s)(?: {_TITLE})?|(?:i am|i['’]?m|this is) {_TITLE})\s*$", re.I)
_LEAD_IN = re.compile(rf"\b(?:i am|i['’]?m|call me|this is|{_TITLE})\s+$", re.I)


def without_name(text: str, learner: str) -> str:
    for start, end in reversed(names_in(text, learner)):
        text = text[:start] + PLACEHOLDER + text[end:]
    return text


def names_learner(text: str, learner: str) -> bool:
    return bool(names_in(text, learner))


def names_in(text: str, learner: str) -> list[tuple[int, int]]:
    """Where each run of words that is a name starts and ends."""
    parts = {_plain(part) for part in _WORD.findall(learner) if len(part) > 1} - {"dr", "doctor", "student"}
    if not re.search(r"(?i)\b(name|dr|doctor)\b", text) and parts.isdisjoint(map(_plain, _WORD.findall(text))):
        return []
    words = [word for word in _WORD.finditer(text) if text[word.start() - 1 : word.end() + 1] != PLACEHOLDER]
    spans: list[tuple[int, int]] = []
    for word, following in zip(words, [*words[1:], None], strict=False):
        plain, before = _plain(word[0]), text[max(0, word.start() - 40) : word.start()]
        goes_on = bool(spans) and text[spans[-1][1] : word.start()] in (" ", "-", "'", "’") and plain != "s"
        is_capitalised = word[0].istitle() and len(plain) > 1 and bool(re.search(r"[\w,] $", before))
        if plain in parts:
            beside_another = following is not None and _plain(following[0]) in parts - {plain}
            is_name = goes_on or is_capitalised or beside_another or _LEAD_IN.search(before) or _is_unusual(plain)
        else:
            is_introduced = _INTRODUCTION.search(before) and plain not in ("dr", "doctor", "student")
            is_name = is_introduced or (goes_on and (is_capitalised or _is_unusual(plain, EVERYDAY // 3)))
        if is_name or (plain in parts and _INTRODUCTION.search(before)):
            spans.append((spans.pop()[0] if goes_on else word.start(), word.end()))
    return spans


@lru_cache(10_000)
def _plain(word: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", word.casefold()) if letter.isalpha())


def _is_unusual(word: str, count: int = EVERYDAY) -> bool:
    return english_counts().get(word, 0) < count
