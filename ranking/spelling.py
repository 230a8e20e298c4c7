"""Misspellings put right, but only into words that the character uses."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ranking.wordforms import CONTRACTIONS

_WORD = re.compile(r"(?<![\w'])[a-z]{3,30}(?![\w'])")
COMMON = 200_000_000
"""The count in `english_counts` that the commonest few hundred words reach."""


@cache
def english_counts() -> dict[str, int]:
    """How often each of 82,765 words occurs in general English, from SymSpell's dictionary."""
    cells = (files("symspellpy") / "frequency_dictionary_en_82_765.txt").read_text(encoding="utf-8-sig").split()
    return dict(zip(cells[::2], map(int, cells[1::2]), strict=True))


@dataclass(frozen=True, eq=False)
class Speller:
    counts: Mapping[str, int]
    """The character's own words. They are never corrected, and nor is any English word."""

    def correct(self, text: str) -> str:
        if all(map(self.counts.__contains__, _WORD.findall(text))):
            return text
        return _WORD.sub(lambda found: self._correct_word(found[0]), text)

    def _correct_word(self, word: str) -> str:
        if word in self.counts or word in english_counts() or word in CONTRACTIONS:
            return word
        for near, distance, _ in process.extract(word, self._words, scorer=OSA.distance, score_cutoff=2, limit=None):
            if _is_slip(word, near, int(distance)):
                return near
        halves = [(word[:at], word[at:]) for at in range(2, len(word) - 1)]
        known = [pair for pair in halves if min(self.counts.get(half, 0) for half in pair) > 2]
        return " ".join(known[0]) if known else word

    @cached_property
    def _words(self) -> list[str]:
        """The commonest first, so that it wins among equally near ones."""
        return sorted(self.counts, key=lambda word: (-self.counts[word], word))


def _is_slip(typed: str, meant: str, distance: int) -> bool:
    if distance > 1:
        # Two slips may only move or double letters: hypotension is two from hypertension.
        return len(typed) > 5 and set(meant) == set(typed)
    if len(typed) > 4 or len(meant) > len(typed):
        return True
    # A short word is as likely an abbreviation: STI is not "sit", nor COPD "cold".
    swapped, common = sorted(typed) == sorted(meant), english_counts().get(meant, 0) > COMMON
    return (swapped and common) if len(typed) == 3 else (swapped or common)
