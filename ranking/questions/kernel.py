"""Kernel ridge regression onto the questions, with every fold's held-out scores from the same factorisation."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ranking.encoder import Vectors
from ranking.features.terms import PIECE_WEIGHT, STEM_WEIGHT
from ranking.loglinear import Floats, Integers
from ranking.matrices import unit_rows
from ranking.questions.examples import Examples

MEANING_WEIGHT = 1.6
SHARPNESS = 25.0
CONTEXT_WEIGHT = 0.2
CONTEXT_DIMENSIONS = 64
AUTHORED_RIDGE = 0.05
TURN_RIDGE = 0.2
EXACT_LIMIT = 12_000
LANDMARKS = 4000
CHUNK = 512


@dataclass(frozen=True, eq=False)
class Points:
    dense: Vectors
    terms: csr_array
    context: Vectors

    @classmethod
    def of(cls, vectors: Vectors, terms: csr_array, context: Vectors, context_axes: Vectors) -> "Points":
        scaled_context = unit_rows(context @ context_axes) * CONTEXT_WEIGHT**0.5
        return cls(vectors * MEANING_WEIGHT**0.5, terms, scaled_context)

    def __len__(self) -> int:
        return len(self.dense)

    def take(self, rows: Integers | slice) -> "Points":
        return Points(self.dense[rows], self.terms[rows], self.context[rows])

    def with_vectors(self, vectors: Vectors) -> "Points":
        """The same texts, as another encoder reads them."""
        return Points(vectors * MEANING_WEIGHT**0.5, self.terms, self.context)

    def kernel(self, other: "Points", products: Vectors | None = None) -> Vectors:
        """`exp(weighted cosines - their greatest sum) * (1 + weighted cosine of the contexts)`, (self, other)."""
        values = self.dense @ other.dense.T if products is None else products
        values += (self.terms @ other._by_term).toarray()
        values -= MEANING_WEIGHT + PIECE_WEIGHT + STEM_WEIGHT
        np.exp(values, out=values)
        if self.context.any():
            values *= 1 + self.context @ other.context.T
        return values

    def for_many(self) -> "Points":
        """The same kernel with the common terms as dense columns, which is far quicker for a whole matrix."""
        common = np.bincount(self.terms.indices, minlength=self.terms.shape[1]) > 20 + len(self) / 25
        dense = np.hstack([self.dense, self.terms[:, np.flatnonzero(common)].toarray()])
        return Points(dense, self.terms[:, np.flatnonzero(~common)], self.context)

    @cached_property
    def _by_term(self) -> csr_array:
        return self.terms.T.tocsr()


@dataclass(frozen=True, eq=False)
class KernelScores:
    """Each of shape (texts, questions)."""

    regression: Vectors
    """Near 1 for the right question, and near 0 for the others."""
    neighbours: Vectors
    """The cosine to the question's nearest wordings: a soft maximum, as in the paper's sum over variants."""

    def take(self, rows: Integers) -> "KernelScores":
        return KernelScores(self.regression[rows], self.neighbours[rows])


@dataclass(frozen=True, eq=False)
class Ridge:
    landmarks: Points
    members: csr_array
    """(questions, landmarks)"""
    coefficients: Vectors

    def scores(self, points: Points) -> KernelScores:
        products = points.dense @ self.landmarks.dense.T
        neighbours = self.neighbours(products)
        return KernelScores(points.kernel(self.landmarks, products) @ self.coefficients, neighbours)

    def neighbours(self, products: Vectors) -> Vectors:
        """From the texts' dense products with the landmarks."""
        votes = np.exp(np.maximum(products * (SHARPNESS / MEANING_WEIGHT), 0))
        return np.log((self.members @ votes.T).T + 1) / SHARPNESS


def context_axes(context: Vectors) -> Vectors:
    """The few directions in which the turns' contexts differ most. None if there are no contexts."""
    if not context.any():
        return np.zeros((context.shape[1], 0), dtype=np.float32)
    return np.linalg.eigh(context.T @ context)[1][:, -CONTEXT_DIMENSIONS:].astype(np.float32)


def fit_ridge(
    points: Points, targets: csr_array, examples: Examples, progress: Callable[[float], None]
) -> tuple[Ridge, KernelScores]:
    """The regression on all the labelled rows, and each row's scores from one that lacks its fold."""
    rows = np.flatnonzero(examples.labelled)
    # What an author wrote is trusted more than an annotation, so it is fitted more closely.
    ridges = np.where(examples.authored[rows], AUTHORED_RIDGE, TURN_RIDGE).astype(np.float32)
    solve = _solve_exactly if len(rows) <= EXACT_LIMIT else _solve_on_landmarks
    scores = np.zeros(targets.shape, dtype=np.float32)
    landmarks, coefficients, scores[rows] = solve(
        points.take(rows).for_many(), targets[rows], ridges, examples.folds[rows], progress
    )
    landmarks = rows[landmarks]
    ridge = Ridge(points.take(landmarks), csr_array(targets[landmarks].T), np.ascontiguousarray(coefficients))
    neighbours = np.zeros_like(scores)
    for start in range(0, len(points), CHUNK):
        progress(1)
        chunk = slice(start, start + CHUNK)
        products = points.dense[chunk] @ ridge.landmarks.dense.T
        products[examples.folds[chunk, None] == examples.folds[landmarks]] = 0
        neighbours[chunk] = ridge.neighbours(products)
        unlabelled = start + np.flatnonzero(~examples.labelled[chunk])
        scores[unlabelled] = ridge.scores(points.take(unlabelled)).regression
    return ridge, KernelScores(scores, neighbours)


def _solve_exactly(
    points: Points, targets: csr_array, ridges: Floats, folds: Integers, progress: Callable[[float], None]
) -> tuple[Integers, Vectors, Vectors]:
    """With H the inverse of K + λ and α = HY, a block B left out scores Y_B - (H_BB)⁻¹ α_B."""
    from scipy.linalg import blas, lapack

    # With each fold's rows together, H_BB comes from one slice of the triangular factor.
    order = np.argsort(folds, kind="stable")
    labels, folds = targets[order].toarray(), folds[order]
    factor = _cholesky(_lower_kernel(points.take(order), ridges[order], lambda done: progress(done / 2)))
    progress(0.7)
    inverse = lapack.strtri(factor, overwrite_c=True)[0]
    coefficients = blas.strmm(1, inverse, blas.strmm(1, inverse, labels, trans_a=True), overwrite_b=True)
    for fold in np.unique(folds[folds >= 0]):
        progress(0.9)
        block = slice(*np.searchsorted(folds, [fold, fold + 1]))
        rows = inverse[block, block.start :]
        labels[block] -= _solve(rows @ rows.T, coefficients[block])
    return order, coefficients, labels[np.argsort(order)]


def _solve_on_landmarks(
    points: Points, targets: csr_array, ridges: Floats, folds: Integers, progress: Callable[[float], None]
) -> tuple[Integers, Vectors, Vectors]:
    """The Nyström form: every row is a training example, described by its kernel with a fixed number of them."""
    from scipy.linalg import blas, lapack

    landmarks = _choose_landmarks(points, targets)
    basis = points.take(landmarks)
    whitening = lapack.strtri(_cholesky(_lower_kernel(basis, np.full(len(basis), 0.01), lambda _: progress(0))))[0]
    scales = np.empty((len(points), 1), dtype=np.float32)
    features = np.empty((len(points), len(basis)), dtype=np.float32)
    for start in range(0, len(points), CHUNK):
        progress(0.5 * start / len(points))
        rows = slice(start, start + CHUNK)
        chunk = points.take(rows)
        projected = blas.strmm(1, whitening, chunk.kernel(basis).T, trans_a=True).T
        # What the landmarks cannot express of a text counts as noise in its label.
        missing = 1 + (chunk.context**2).sum(axis=1) - (projected**2).sum(axis=1)
        scales[rows, 0] = (ridges[rows] + np.maximum(missing, 0)) ** -0.5
        features[rows] = projected * scales[rows]
    labels = csr_array(targets.multiply(scales))
    gram = features.T @ features + np.eye(len(basis), dtype=np.float32)
    moments = (labels.T @ features).T
    held_out = np.zeros(targets.shape, dtype=np.float32)
    for fold in np.unique(folds[folds >= 0]):
        progress(0.6 + 0.4 * fold / (folds.max() + 1))
        block = np.flatnonzero(folds == fold)
        projected = features[block]
        held_out[block] = (
            projected
            @ _solve(gram - projected.T @ projected, moments - (labels[block].T @ projected).T)
            / scales[block]
        )
    return landmarks, whitening @ _solve(gram, moments), held_out


def _choose_landmarks(points: Points, targets: csr_array) -> Integers:
    """Distinct texts, shared among the questions by the square root of their sizes, so that rare ones keep theirs."""
    fingerprints = (points.dense * np.sin(np.arange(points.dense.shape[1]))).sum(axis=1)
    distinct = np.sort(np.unique(fingerprints, return_index=True)[1])
    questions = targets[distinct].argmax(axis=1)
    order = np.argsort(questions, kind="stable")
    places = np.arange(len(order)) - np.searchsorted(questions[order], questions[order])
    urgency = places / np.sqrt(np.bincount(questions)[questions[order]])
    return distinct[order[np.argsort(urgency, kind="stable")[:LANDMARKS]]]


def _lower_kernel(points: Points, ridges: Floats, progress: Callable[[float], None]) -> Vectors:
    kernel = np.zeros((len(points), len(points)), dtype=np.float32)
    for start in range(0, len(points), CHUNK):
        progress((start / len(points)) ** 2)
        rows = slice(start, start + CHUNK)
        kernel[start:, rows] = points.take(slice(start, None)).kernel(points.take(rows))
    kernel[np.diag_indices(len(points))] += ridges
    return kernel


def _cholesky(lower: Vectors) -> Vectors:
    """The upper factor U, with UᵀU the symmetric matrix whose lower triangle is given. It overwrites that."""
    from scipy.linalg import cholesky

    return cholesky(lower.T, overwrite_a=True, check_finite=False)


def _solve(symmetric: Vectors, right: Vectors) -> Vectors:
    from scipy.linalg import cho_solve

    return cho_solve((_cholesky(symmetric), False), right, check_finite=False)
