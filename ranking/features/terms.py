"""A text's letters, stems and concepts as hashed terms, so that a model needs no list of them."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, count, pairwise

import numpy as np
from scipy.sparse import csr_array

from ranking.encoder import Vectors
from ranking.loglinear import Floats
from ranking.matrices import indicator, row_numbers, unit_rows, with_values
from ranking.text import FUNCTION_WORDS, stem, words_of

HALF = 1 << 16
"""Pieces of words take the columns below this, and stems, stem pairs and concepts those above."""
PIECE_WEIGHT = 0.3
STEM_WEIGHT = 0.2
SMALL_WORD_WEIGHT = 0.5
"""It does as well as weighting by rarity, with which every edit would change every text's terms."""
LETTER_DIMENSIONS = 512

Source = str | tuple[str, ...]
"""What terms come from: a word, a pair of words, or a concept alone in a tuple."""


def count_terms(
    parts: Sequence[Iterable[tuple[Sequence[str], Iterable[str], float]]], small_words: float = 1.0
) -> csr_array:
    """One row for each text. A text is given as parts, each with its words, its concepts and its weight.

    Function words, alone or in pairs, count `small_words` times.
    """
    places: defaultdict[Source, int] = defaultdict(count().__next__)
    found: list[int] = []
    weights: list[float] = []
    starts = [0]
    for text_parts in parts:
        for words, concepts, weight in text_parts:
            sources: Iterable[Source] = chain(words, pairwise(words), zip(concepts))
            found += map(places.__getitem__, sources)
            weights += [weight] * (len(found) - len(weights))
        starts.append(len(found))
    small = [FUNCTION_WORDS.issuperset([source] if isinstance(source, str) else source) for source in places]
    columns = np.array(found, np.int32)
    cells = (np.where(small, small_words, 1)[columns] * weights).astype(np.float32), columns, np.array(starts, np.int32)
    return csr_array(cells, shape=(len(parts), len(places))) @ indicator([*map(_terms_of, places)], 2 * HALF)


def weigh_terms(counts: csr_array, weights: Floats | None = None) -> csr_array:
    """Rows whose dot product is PIECE_WEIGHT times one cosine plus STEM_WEIGHT times the other."""
    values = np.log1p(counts.data) if weights is None else np.log1p(counts.data) * weights[counts.indices]
    halves = 2 * row_numbers(counts) + (counts.indices >= HALF)
    lengths = np.bincount(halves, values**2, 2 * counts.shape[0])
    scales = np.sqrt(np.tile([PIECE_WEIGHT, STEM_WEIGHT], counts.shape[0]) / np.maximum(lengths, 1e-12))
    return with_values(counts, values * scales.astype(np.float32)[halves])


def letter_vectors(texts: Sequence[str]) -> Vectors:
    """What stands in for sentence vectors when there is no encoder: each word's pieces, with a word counting once."""
    vectors = np.zeros((len(texts), LETTER_DIMENSIONS), dtype=np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        for word in words_of(text) or [text]:
            pieces = np.array(_pieces(word), dtype=np.int32)
            directions = np.where(pieces & LETTER_DIMENSIONS, 1.0, -1.0)
            vector += np.bincount(pieces % LETTER_DIMENSIONS, directions, LETTER_DIMENSIONS)
    return unit_rows(vectors)


@lru_cache(maxsize=100_000)
def _terms_of(source: Source) -> list[int]:
    if isinstance(source, str):
        return [HALF + _hashed(stem(source)), *_pieces(source)]
    return [HALF + _hashed(" ".join(map(stem, source)) if len(source) > 1 else f"~{source[0]}")]


@lru_cache(maxsize=50_000)
def _pieces(word: str) -> list[int]:
    padded = f" {word} "
    return [_hashed(padded[at : at + size]) for size in range(2, 6) for at in range(len(padded) - size + 1)]


def _hashed(term: str) -> int:
    return zlib.crc32(term.encode()) % HALF
