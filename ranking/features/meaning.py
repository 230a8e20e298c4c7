"""Sentence meaning: how close a text is to the middle of each question's wordings."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ranking.encoder import Vectors
from ranking.features import Feature
from ranking.loglinear import Booleans, Floats, Integers
from ranking.matrices import unit_rows

FEATURES = (
    Feature("centroid", "overall meaning", 6.0),
    Feature("answer_meaning", "fitting its answer", 1.0),
    Feature("context_meaning", "what was said just before", 1.0),
)
SHRINKAGE = 2.0


@dataclass(frozen=True, eq=False)
class Centroids:
    """Directions in which one question's wordings vary say little, so distances are whitened by that spread."""

    centre: Vectors
    whitening: Vectors
    whitened: Vectors
    plain: Vectors

    def cosines(self, vectors: Vectors) -> Floats:
        return vectors @ self.plain.T

    def whitened_cosines(self, vectors: Vectors) -> Floats:
        return unit_rows((vectors - self.centre) @ self.whitening) @ self.whitened.T


class CentroidFitter:
    """Sums over all the texts once, so that leaving some out costs only those."""

    def __init__(self, vectors: Vectors, targets: csr_array) -> None:
        """`targets` is (texts, questions)."""
        self._vectors, self._targets = vectors, targets
        self._totals = _totals(vectors, targets)

    def without(self, rows: Integers) -> Centroids:
        from scipy.linalg import cholesky, lapack

        left_out = _totals(self._vectors[rows], self._targets[rows])
        counts, sums, moment = (whole - part for whole, part in zip(self._totals, left_out, strict=True))
        means, weighted = sums / counts, sums / np.sqrt(counts)
        spread = moment - weighted.T @ weighted
        # The added constant stands for a few wordings' worth of even spread, and is all there is without variants.
        spread[np.diag_indices(len(spread))] += (SHRINKAGE * np.trace(spread) + 10) / len(spread)
        factor = cholesky(spread.T, lower=True, overwrite_a=True, check_finite=False)
        whitening = lapack.strtri(factor, lower=True, overwrite_c=True)[0].T
        # With few questions their mean is no neutral point: with one, it is that question.
        centre = means.sum(axis=0) / (len(means) + 10)
        return Centroids(centre, whitening, unit_rows((means - centre) @ whitening), unit_rows(means))


def _totals(vectors: Vectors, targets: csr_array) -> tuple[Vectors, Vectors, Vectors]:
    """Each question's number of texts and their sum, and the second moment of them all."""
    weighted = vectors * np.sqrt(targets.sum(axis=1))[:, None]
    return targets.sum(axis=0)[:, None], targets.T @ vectors, weighted.T @ weighted


def features(centroids: Centroids, answers: Vectors, vectors: Vectors, context: Vectors) -> list[Floats]:
    """Each of shape (texts, questions)."""
    return [centroids.whitened_cosines(vectors), vectors @ answers.T, centroids.cosines(context)]


def answer_vectors(names: Vectors, answers: Vectors, answered: Booleans) -> Vectors:
    """A question with no answer gets its name's vector, shortened to score as the others' answers typically do."""
    if not answered.any():
        return np.zeros_like(names)
    typical = (names[answered] * answers[answered]).sum(axis=1).mean()
    return np.where(answered[:, None], answers, typical * names)
