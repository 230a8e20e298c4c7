"""Keeps learners' names out of what others see."""

import re
import unicodedata
from functools import lru_cache

from ranking.spelling import english_counts

PLACEHOLDER = "[name]"
# About the thousand commonest words. A learner called Will or Do must not cost every "will you" its verb.
EVERYDAY = 70_000_000

SHORTEST_CODE = 4

_TITLES = {"dr", "doctor", "student"}
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_NOT_A_WORD = re.compile(rf"[\d@_]|{_UNSPACED.pattern}")
_MAY_INTRODUCE = re.compile(r"\b(?:name|dr|doctor|i am|i['’]?m|call me|this is)\b", re.I)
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
    spans: list[tuple[int, int]] = []
    for start, end in sorted([*_literal_names(text, learner), *_name_words(text, learner)]):
        if spans and start <= spans[-1][1] + 1:
            start, end = spans[-1][0], max(end, spans.pop()[1])
        spans.append((start, end))
    return spans


def _literal_names(text: str, learner: str) -> list[tuple[int, int]]:
    """A student number, or a name in a script that puts no spaces between words, is a name wherever it stands."""
    found = []
    for part in filter(_NOT_A_WORD.search, re.findall(r"\w[\w@.-]*\w|\w", learner)):
        if _UNSPACED.search(part):
            found += [match.span() for match in re.finditer(re.escape(part), text)]
        elif len(part) >= SHORTEST_CODE:
            found += [match.span() for match in re.finditer(rf"(?<!\w){re.escape(part)}(?!\w)", text, re.I)]
    return found


def _name_words(text: str, learner: str) -> list[tuple[int, int]]:
    parts = {_plain(part) for part in _WORD.findall(learner) if len(part) > 1} - _TITLES
    if not _MAY_INTRODUCE.search(text) and parts.isdisjoint(map(_plain, _WORD.findall(text))):
        return []
    words = [word for word in _WORD.finditer(text) if text[word.start() - 1 : word.end() + 1] != PLACEHOLDER]
    spans: list[tuple[int, int]] = []

    def resembles(plain: str) -> bool:
        """As Sam does Samuel, and Smith does jsmith42."""
        return len(plain) > 2 and any(part.startswith(plain) or part.endswith(plain) for part in parts)

    for word, following in zip(words, [*words[1:], None], strict=False):
        plain, before = _plain(word[0]), text[max(0, word.start() - 40) : word.start()]
        next_plain = _plain(following[0]) if following else ""
        goes_on = bool(spans) and text[spans[-1][1] : word.start()] in (" ", "-", "'", "’") and plain != "s"
        is_capitalised = word[0].istitle() and len(plain) > 1 and bool(re.search(r"[\w,] $", before))
        if plain in _TITLES:
            is_name = False
        elif _INTRODUCTION.search(before):
            is_name = True
        elif plain in parts:
            beside_another = next_plain in parts - {plain}
            is_name = bool(goes_on or is_capitalised or beside_another or _LEAD_IN.search(before) or _is_unusual(plain))
        elif goes_on:
            is_name = is_capitalised or resembles(plain) or _is_unusual(plain, EVERYDAY // 3)
        else:
            looks_like_one = is_capitalised or resembles(plain) or (len(plain) > 2 and resembles(next_plain))
            is_name = looks_like_one and bool(_LEAD_IN.search(before))
        if is_name:
            spans.append((spans.pop()[0] if goes_on else word.start(), word.end()))
    return spans


@lru_cache(10_000)
def _plain(word: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", word.casefold()) if letter.isalpha())


def _is_unusual(word: str, count: int = EVERYDAY) -> bool:
    return english_counts().get(word, 0) < count
