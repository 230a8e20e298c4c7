"""Fits the kernel ridge regression, with every fold's held-out scores from the same inverse."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ranking.encoder import Vectors
from ranking.loglinear import Booleans, Floats, Integers
from ranking.questions import prototypes
from ranking.questions.examples import Examples
from ranking.questions.inverse import Inverse, Inverted, invert, update
from ranking.questions.kernel import CHUNK, Points, Ridge

AUTHORED_RIDGE = 0.05
TURN_RIDGE = 0.2
LEAST_RIDGE = 0.02
"""A mean of many texts has less noise. With hardly any, like means would make the matrix singular."""
CHECKED_POINTS, ROUNDING = 16, 0.005


class Regression:
    """Fitted to all the labelled examples. Threads may share it."""

    def __init__(
        self, points: Points, examples: Examples, earlier: Inverted | None, progress: Callable[[float], None]
    ) -> None:
        rows = np.flatnonzero(examples.labelled)
        # What an author wrote is trusted more than an annotation, so it is fitted more closely.
        ridges = np.where(examples.authored[rows], AUTHORED_RIDGE, TURN_RIDGE).astype(np.float32)
        known = points if len(rows) == len(points) else points.take(rows)
        self._is_averaged = len(rows) > prototypes.MOST_PROTOTYPES
        if self._is_averaged:
            shares = prototypes.average_like_texts(known.dense, [examples.rows[row].group for row in rows])
            known = Points(shares @ known.dense, shares @ known.terms, shares @ known.context)
            firsts = shares.indices[shares.indptr[:-1]]
            rows, sizes = rows[firsts], np.diff(shares.indptr).astype(np.float32)
            ridges = np.maximum(ridges[firsts] / sizes, LEAST_RIDGE)
        self._points, self._examples = points, examples
        self._labels, self._folds = examples.targets[rows], examples.folds[rows]
        self._inverse, coefficients = _solve(known, self._labels, ridges, earlier, progress)
        self.ridge, self.inverted = Ridge(known, csr_array(self._labels.T), coefficients), self._inverse.base

    def scores_without(self, fold: int) -> Vectors:
        """(the fold's examples, questions), from a regression that lacks them.

        With H the inverse of K + λ and α = HY, leaving out a block B takes H[:, B] H[B, B]⁻¹ α[B] from α.
        """
        from scipy.linalg import cho_factor, cho_solve

        block, rows = np.flatnonzero(self._folds == fold), np.flatnonzero(self._examples.folds == fold)
        coefficients, labelled = self.ridge.coefficients, self._examples.labelled[rows]
        factor = cho_factor(self._inverse.block(block).T, overwrite_a=True, check_finite=False)
        residuals = cho_solve(factor, coefficients[block], check_finite=False)
        if self._is_averaged:
            return self._scores(rows, coefficients - self._inverse.columns_times(block, residuals))
        scores = np.empty((len(rows), coefficients.shape[1]), dtype=np.float32)
        scores[labelled] = self._labels[block].toarray() - residuals
        scores[~labelled] = self._scores(rows[~labelled], coefficients)
        return scores

    def neighbours(self, rows: Integers, shortlists: Integers) -> Floats:
        """As `Ridge.neighbours`, for examples that each see no text of their own fold."""
        return self.ridge.neighbours(self._points.dense[rows], shortlists, (self._examples.folds[rows], self._folds))

    def _scores(self, rows: Integers, coefficients: Vectors) -> Vectors:
        scores = np.empty((len(rows), coefficients.shape[1]), dtype=np.float32)
        for start in range(0, len(rows), CHUNK):
            chunk, (common, quick) = slice(start, start + CHUNK), self._quick_prototypes
            scores[chunk] = self._points.take(rows[chunk]).with_dense_terms(common).kernel(quick) @ coefficients
        return scores

    @cached_property
    def _quick_prototypes(self) -> tuple[Booleans, Points]:
        common = self.ridge.prototypes.common_terms()
        return common, self.ridge.prototypes.with_dense_terms(common)


def _solve(
    points: Points, labels: csr_array, ridges: Floats, earlier: Inverted | None, progress: Callable[[float], None]
) -> tuple[Inverse, Vectors]:
    """`earlier` may have been read from a damaged file, so what comes of it is checked against the kernel itself."""
    with suppress(np.linalg.LinAlgError), np.errstate(all="ignore"):
        if earlier and (inverse := update(earlier, points, ridges)):
            coefficients = inverse.times(labels)
            rows = np.unique(np.linspace(0, len(points) - 1, CHECKED_POINTS).astype(int))
            fitted = points.kernel(points.take(rows)).T @ coefficients + ridges[rows, None] * coefficients[rows]
            if np.abs(fitted - labels[rows].toarray()).max() < ROUNDING:
                return inverse, coefficients
    inverse = invert(points, ridges, progress)
    return inverse, inverse.times(labels)
