"""The paper's IDF-weighted precision and recall, in which a word of like meaning counts as part of a match."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from ranking.encoder import Vectors
from ranking.features import Feature
from ranking.loglinear import Floats
from ranking.matrices import indicator, inverse_frequency, row_numbers, scaled_rows, with_values

FEATURES = (
    Feature("word_precision", "words in common", 1.0),
    Feature("word_recall", "words in common", 1.0),
    Feature("name_recall", "words in common", 1.0),
)
UNRELATED = 0.45
"""Two words whose vectors have this cosine, or less, have nothing in common."""


@dataclass(frozen=True, eq=False)
class Words:
    """The words of a batch of texts, and the character's words that are like them."""

    counts: csr_array
    """(texts, the batch's words)"""
    likeness: csr_array
    """(the batch's words, the character's words): 1 for the same word, down to 0."""
    places: np.ndarray
    """Where each of the batch's words stands among the character's, or -1."""

    def take(self, rows: np.ndarray) -> "Words":
        counts = self.counts[rows]
        used = np.unique(counts.indices)
        return Words(counts[:, used], self.likeness[used], self.places[used])


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The words of the training texts."""

    places: Mapping[str, int]
    vectors: Vectors
    likeness: csr_array

    @classmethod
    def of(cls, words: Sequence[str], vectors: Vectors) -> "Vocabulary":
        return cls({word: place for place, word in enumerate(words)}, vectors, _likeness(vectors, vectors))

    def read(
        self,
        texts: Sequence[tuple[Sequence[str], Sequence[str]]],
        aside: float,
        encode: Callable[[Sequence[str]], Vectors],
    ) -> Words:
        """Each text is given as all its words and those of its last question. The others count only `aside`."""
        distinct = [sorted(set(words)) for words, _ in texts]
        batch = {word for words in distinct for word in words}
        known, unknown = sorted(batch & self.places.keys()), sorted(word for word in batch if word not in self.places)
        column = {word: place for place, word in enumerate(known + unknown)}
        counts = indicator([[column[word] for word in words] for words in distinct], len(batch))
        counts.data[:] = [
            1 if word in last else aside for words, (_, last) in zip(distinct, texts, strict=True) for word in words
        ]
        places = np.array([self.places.get(word, -1) for word in column], dtype=int)
        likeness = self.likeness[places[: len(known)]]
        if unknown:
            likeness = vstack([likeness, _likeness(encode(unknown), self.vectors)], format="csr")
        return Words(counts, likeness, places)


@dataclass(frozen=True, eq=False)
class WordProfiles:
    weights: Floats
    """The IDF of each word over questions, and last that of an unknown word."""
    users: csr_array
    """(words, questions): 1 where a wording of the question has the word."""
    typical: csr_array
    """(2 × questions, words): the words that most wordings of a question have, then those of its name."""

    @classmethod
    def fit(cls, words: csr_array, members: csr_array) -> "WordProfiles":
        """`words` is (texts, words), with the questions' names first. `members` is (questions, texts)."""
        present = with_values(words, np.ones(words.nnz))
        counts = members @ present
        weights = inverse_frequency(counts)
        shares = with_values(counts, (counts.data / members.sum(axis=1)[row_numbers(counts)]) ** 2)
        typical = scaled_rows(vstack([shares, present[: counts.shape[0]]], format="csr"), weights, power=1)
        unknown = np.float32(np.log(counts.shape[0] + 1) + 0.2)
        return cls(np.append(weights, unknown), with_values(counts, np.ones(counts.nnz)).T.tocsr(), typical)

    def features(self, words: Words) -> list[Floats]:
        """Each of shape (texts, questions)."""
        used_by = np.minimum((words.likeness @ self.users).toarray(), 1)
        weights = self.weights[words.places]
        precision = words.counts @ (weights[:, None] * used_by) / np.maximum(words.counts @ weights, 1e-9)[:, None]
        said = np.minimum(words.counts @ words.likeness.toarray(), 1)
        return [precision, *np.split((self.typical @ said.T).T, 2, axis=1)]


def _likeness(vectors: Vectors, known: Vectors) -> csr_array:
    blocks = []
    for part in np.split(vectors, range(1024, len(vectors), 1024)):
        cosines = part @ known.T
        rows, columns = np.divmod(np.flatnonzero(cosines > UNRELATED).astype(np.int32), len(known))
        values = (cosines[rows, columns] - UNRELATED) / (1 - UNRELATED)
        starts = np.searchsorted(rows, np.arange(len(part) + 1)).astype(np.int32)
        blocks.append(csr_array((values, columns, starts), shape=cosines.shape))
    return blocks[0] if len(blocks) == 1 else vstack(blocks, format="csr")
