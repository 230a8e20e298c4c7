"""The paper's IDF-weighted precision and recall, in which a word of like meaning counts as part of a match."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ranking.features import Feature
from ranking.loglinear import Floats
from ranking.matrices import inverse_frequency, row_numbers, scaled_rows, with_values

FEATURES = (
    Feature("word_precision", "words in common", 1.0),
    Feature("word_recall", "words in common", 1.0),
    Feature("name_recall", "words in common", 1.0),
)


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
        from scipy.sparse import vstack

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
        precision = scaled_rows(words.counts, self.weights[words.places], power=1) @ used_by
        said = np.minimum((words.counts @ words.likeness).toarray(), 1)
        return [precision, *np.split((self.typical @ said.T).T, 2, axis=1)]
