"""Texts paired with variants, where which words match is a matter of bit masks, so that no pair needs a loop."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ranking.loglinear import Booleans, Floats, Integers
from ranking.matrices import indicator, with_values
from ranking.paper.resources import information
from ranking.text import stem, tidy, words_of

WIDTH = 32
Masks = NDArray[np.uint32]
"""(pairs, WIDTH): bit j of cell i says that the text's word i matches the variant's word j."""


@dataclass(frozen=True, eq=False)
class Texts:
    """Each array has the shape (texts, WIDTH). A longer text keeps its last words."""

    vocabulary: list[str]
    words: Integers
    """Places in the vocabulary, then -1."""
    grams: dict[tuple[str, int], Integers]
    """A number for the "exact" or "stem" 1-gram or 2-gram that starts at each word, or -1."""
    information: dict[int, Floats]

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Texts":
        exact = [words_of(tidy(text))[-WIDTH:] for text in texts]
        levels = {"exact": exact, "stem": [[stem(word) for word in words] for words in exact]}
        grams = {(level, 1): _numbered(rows) for level, rows in levels.items()}
        grams |= {(level, 2): _numbered([list(pairwise(row)) for row in rows]) for level, rows in levels.items()}
        contents = {
            1: _padded([[information(word) for word in words] for words in exact], 0.0),
            2: _padded([[information(*pair) for pair in pairwise(words)] for words in exact], 0.0),
        }
        return cls(list(dict.fromkeys(word for words in exact for word in words)), grams["exact", 1], grams, contents)

    def relation(self, keys_of: Callable[[str], Iterable[str]]) -> csr_array:
        """(words, words): 1 where two words share a key, such as a stem, a synset or a concept."""
        number: dict[str, int] = {}
        rows = [[number.setdefault(key, len(number)) for key in sorted(keys_of(word))] for word in self.vocabulary]
        keys = indicator(rows, len(number))
        shared = csr_array(keys @ keys.T)
        return with_values(shared, np.ones(shared.nnz))


@dataclass(frozen=True, eq=False)
class Pairs:
    texts: Texts
    asked: Integers
    compared: Integers
    """For each pair, the rows of its text and of its variant."""

    def matches(self, relation: csr_array) -> Masks:
        words = self.texts.words
        rows, places = np.nonzero(words >= 0)
        positions = csr_array((2.0**places, (rows, words[rows, places])), shape=(len(words), relation.shape[0]))
        # Each position holds one word, so adding its bits is the same as or-ing them.
        related = csr_array(positions @ relation)
        related.sort_indices()
        masks = np.zeros((len(self.asked), WIDTH), dtype=np.uint32)
        pairs, places = np.nonzero(words[self.asked] >= 0)
        if len(pairs):
            masks[pairs, places] = related[self.compared[pairs], words[self.asked[pairs], places]]
        return masks


def matched_grams(masks: Masks, size: int) -> tuple[Booleans, Booleans]:
    """Where a matched n-gram starts in the text, and where in the variant. Each is (pairs, WIDTH)."""
    starts = masks.copy()
    for step in range(1, size):
        starts[:, :-step] &= masks[:, step:] >> step
        starts[:, -step:] = 0
    in_variant = np.bitwise_or.reduce(starts, axis=1).astype("<u4").view(np.uint8).reshape(-1, 4)
    return starts != 0, np.unpackbits(in_variant, axis=1, bitorder="little").view(bool)


def _numbered(rows: Sequence[Sequence[object]]) -> Integers:
    number: dict[object, int] = {}
    return _padded([[number.setdefault(each, len(number)) for each in row] for row in rows], -1)


def _padded(rows: Sequence[Sequence[float]], filler: float) -> np.ndarray:
    kind = np.int32 if isinstance(filler, int) else np.float32
    return np.array([[*row, *[filler] * (WIDTH - len(row))] for row in rows], dtype=kind)
