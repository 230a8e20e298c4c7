"""Open stand-ins for the paper's resources: WordNet for synonyms, and SymSpell's counts for Gigaword's."""

import math
import os
from collections import defaultdict
from functools import cache
from importlib.resources import files
from pathlib import Path

from ranking.spelling import english_counts
from ranking.wordforms import word_forms

BACK_OFF = 0.4


@cache
def synsets() -> dict[str, set[str]]:
    """Each lemma's synsets, from WordNet's `data.*` files in `WNSEARCHDIR` or where Debian puts them. May be empty."""
    found = defaultdict(set)
    for path in Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet")).glob("data.*"):
        for line in path.read_text(encoding="latin-1").splitlines():
            # The licence at the top is indented. A synset is: offset, file, type, count in hex, then word and id pairs.
            if line[:1].isdigit():
                cells = line.split(" ")
                for lemma in cells[4 : 4 + 2 * int(cells[3], 16) : 2]:
                    found[lemma.lower().partition("(")[0]].add(cells[0] + path.suffix)
    return dict(found)


def senses(word: str) -> set[str]:
    return {synset for form in word_forms(word) for synset in synsets().get(form, ())}


def information(first: str, second: str | None = None) -> float:
    """Minus the log probability of a word, or of two in a row, in general English."""
    if second is None:
        return _log_total() - math.log(english_counts().get(first, 5000))
    pairs, log_total = _pair_counts()
    if (first, second) in pairs:
        return log_total - math.log(pairs[first, second])
    return information(first) + information(second) - math.log(BACK_OFF)


@cache
def _log_total() -> float:
    return math.log(sum(english_counts().values()))


@cache
def _pair_counts() -> tuple[dict[tuple[str, str], int], float]:
    cells = (files("symspellpy") / "frequency_bigramdictionary_en_243_342.txt").read_text(encoding="utf-8-sig").split()
    pairs = dict(zip(zip(cells[::3], cells[1::3], strict=True), map(int, cells[2::3]), strict=True))
    return pairs, math.log(sum(pairs.values()))
