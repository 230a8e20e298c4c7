"""The kernel between texts, and a ridge regression onto the questions as a model holds it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ranking.encoder import Vectors
from ranking.features.terms import PIECE_WEIGHT, STEM_WEIGHT
from ranking.loglinear import Booleans, Floats, Integers
from ranking.matrices import filled_columns, unit_rows

MEANING_WEIGHT = 1.6
SHARPNESS = 25.0
CONTEXT_WEIGHT = 0.2
CONTEXT_DIMENSIONS = 64
"""Of a context's vector, only so many count. More add nothing, and nor does choosing them from the data."""
CHUNK = 512


@dataclass(frozen=True, eq=False)
class Points:
    """Texts as the kernel sees them. A point owes nothing to the others, so an edit leaves those as they were."""

    dense: Vectors
    terms: csr_array
    context: Vectors

    @classmethod
    def of(cls, vectors: Vectors, terms: csr_array, context: Vectors) -> "Points":
        scaled_context = unit_rows(context[:, :CONTEXT_DIMENSIONS]) * CONTEXT_WEIGHT**0.5
        return cls(vectors * MEANING_WEIGHT**0.5, terms, scaled_context)

    def __len__(self) -> int:
        return len(self.dense)

    def take(self, rows: Integers | slice) -> "Points":
        return Points(self.dense[rows], self.terms[rows], self.context[rows])

    def with_vectors(self, vectors: Vectors) -> "Points":
        """The same texts, as another encoder reads them."""
        return Points(vectors * MEANING_WEIGHT**0.5, self.terms, self.context)

    def kernel(self, other: "Points") -> Vectors:
        """`exp(weighted cosines - their greatest sum) * (1 + weighted cosine of the contexts)`, (self, other)."""
        values = self.dense @ other.dense.T
        values += (self.terms @ other._by_term).toarray()
        values -= MEANING_WEIGHT + PIECE_WEIGHT + STEM_WEIGHT
        np.exp(values, out=values)
        if self.context.any() and other._has_context:
            factors = self.context @ other.context.T
            factors += 1
            values *= factors
        return values

    def with_dense_terms(self, common: Booleans) -> "Points":
        """The same kernel with the `common_terms` as dense columns, which is far quicker for a whole matrix."""
        rare = self.terms.copy()
        rare.data[common[rare.indices]] = 0
        rare.eliminate_zeros()
        return Points(np.hstack([self.dense, self.terms[:, np.flatnonzero(common)].toarray()]), rare, self.context)

    def common_terms(self) -> Booleans:
        return np.bincount(self.terms.indices, minlength=self.terms.shape[1]) > 20 + len(self) / 12

    @cached_property
    def _by_term(self) -> csr_array:
        return self.terms.T.tocsr()

    @cached_property
    def _has_context(self) -> bool:
        return bool(self.context.any())


@dataclass(frozen=True, eq=False)
class Ridge:
    prototypes: Points
    """The labelled texts or, where those are very many, the means of like ones."""
    members: csr_array
    """(questions, prototypes)"""
    coefficients: Vectors

    def scores(self, points: Points) -> Vectors:
        """(texts, questions): near 1 for the right question, and near 0 for the others."""
        return points.kernel(self.prototypes) @ self.coefficients

    def neighbours(
        self, dense: Vectors, shortlists: Integers, folds: tuple[Integers, Integers] | None = None
    ) -> Floats:
        """The cosine to each shortlisted question's nearest wordings: a soft maximum, like the paper's sum.

        `dense` is that of the texts' points. `folds` are those of the texts and of the prototypes: with them, a
        text does not see its own fold.
        """
        votes = np.zeros(shortlists.size, dtype=np.float32)
        order = np.argsort(shortlists, axis=None, kind="stable")
        questions, starts = np.unique(shortlists.ravel()[order], return_index=True)
        for question, cells in zip(questions.tolist(), np.split(order, starts[1:]), strict=False):
            texts = cells // shortlists.shape[1]
            members = filled_columns(self.members, question)
            products = dense[texts] @ self.prototypes.dense[members].T
            if folds:
                products *= folds[0][texts, None] != folds[1][members]
            votes[cells] = np.exp(np.maximum(products * (SHARPNESS / MEANING_WEIGHT), 0)).sum(axis=1)
        return np.log1p(votes).reshape(shortlists.shape) / SHARPNESS
