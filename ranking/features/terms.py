"""A text's letters, stems and concepts as hashed terms, so that a model needs no list of them."""

import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from ranking.encoder import Vectors
from ranking.loglinear import Floats
from ranking.matrices import row_numbers, unit_rows, with_values
from ranking.text import stem, words_of

HALF = 1 << 16
"""Pieces of words take the columns below this, and stems, stem pairs and concepts those above."""
PIECE_WEIGHT = 0.3
STEM_WEIGHT = 0.2
LETTER_DIMENSIONS = 512


def count_terms(parts: Sequence[Iterable[tuple[Sequence[str], Iterable[str], float]]]) -> csr_array:
    """One row for each text. A text is given as parts, each with its words, its concepts and its weight."""
    chunks, rows, weights = [np.zeros(0, dtype=np.int32)], [0], [0.0]
    for row, text_parts in enumerate(parts):
        for words, concepts, weight in text_parts:
            stems = [stem(word) for word in words]
            terms = [*stems, *map(" ".join, pairwise(stems)), *(f"~{name}" for name in concepts)]
            chunks.append(np.concatenate([HALF + _hashed(terms), *map(_pieces, words)]))
            rows.append(row)
            weights.append(weight)
    sizes = [len(chunk) for chunk in chunks]
    starts = np.cumsum([0, *np.bincount(rows, sizes, len(parts))[: len(parts)]], dtype=np.int32)
    cells = np.repeat(np.array(weights, dtype=np.float32), sizes), np.concatenate(chunks), starts
    counts = csr_array(cells, shape=(len(parts), 2 * HALF))
    counts.sum_duplicates()
    return counts


def term_weights(counts: csr_array) -> Floats:
    holders = np.bincount(counts.indices, minlength=2 * HALF)
    weights = np.log((counts.shape[0] + 1) / (holders + 1)) + 1
    # Small words tell questions apart ("when", "how", "other"), so stems are weighted by rarity only gently.
    weights[HALF:] **= 0.5
    return weights.astype(np.float32)


def weigh_terms(counts: csr_array, weights: Floats) -> csr_array:
    """Rows whose dot product is PIECE_WEIGHT times one tf-idf cosine plus STEM_WEIGHT times the other."""
    values = np.log1p(counts.data) * weights[counts.indices]
    upper = counts.indices >= HALF
    halves = 2 * row_numbers(counts) + upper
    shares = np.where(upper, STEM_WEIGHT, PIECE_WEIGHT)
    return with_values(counts, values * np.sqrt(shares / np.maximum(np.bincount(halves, values**2)[halves], 1e-12)))


def letter_vectors(texts: Sequence[str]) -> Vectors:
    """What stands in for sentence vectors when there is no encoder: each word's pieces, with a word counting once."""
    vectors = np.zeros((len(texts), LETTER_DIMENSIONS), dtype=np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        for word in words_of(text) or [text]:
            pieces = _pieces(word)
            directions = np.where(pieces & LETTER_DIMENSIONS, 1.0, -1.0)
            vector += np.bincount(pieces % LETTER_DIMENSIONS, directions, LETTER_DIMENSIONS)
    return unit_rows(vectors)


@lru_cache(maxsize=50_000)
def _pieces(word: str) -> np.ndarray:
    padded = f" {word} "
    return _hashed([padded[at : at + size] for size in range(2, 6) for at in range(len(padded) - size + 1)])


def _hashed(terms: Sequence[str]) -> np.ndarray:
    return np.array([zlib.crc32(term.encode()) % HALF for term in terms], dtype=np.int32)
