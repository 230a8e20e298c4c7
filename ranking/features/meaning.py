"""Sentence meaning: how close a text is to the middle of each question's wordings."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ranking.encoder import Vectors
from ranking.features import Feature
from ranking.loglinear import Floats
from ranking.matrices import unit_rows

FEATURES = (
    Feature("centroid", "overall meaning", 6.0),
    Feature("asked_centroid", "overall meaning", 2.0),
    Feature("name_meaning", "overall meaning", 0.0),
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
    names: Vectors

    @classmethod
    def fit(cls, vectors: Vectors, members: csr_array, moment: Floats, names: Vectors) -> "Centroids":
        """`members` is (questions, texts), and `moment` the sum of the outer products of those members' vectors."""
        counts = members.sum(axis=1)[:, None]
        means = members @ vectors / counts
        spread = (moment - (means * counts).T @ means).astype(np.float64)
        # The added constant stands for a few wordings' worth of even spread, and is all there is without variants.
        spread += np.eye(len(spread)) * (SHRINKAGE * np.trace(spread) + 10) / len(spread)
        whitening = np.linalg.inv(np.linalg.cholesky(spread)).T.astype(np.float32)
        # With few questions their mean is no neutral point: with one, it is that question.
        centre = means.sum(axis=0) / (len(means) + 10)
        whitened, whitened_names = (unit_rows((each - centre) @ whitening) for each in (means, names))
        return cls(centre, whitening, whitened, unit_rows(means), whitened_names)

    def features(self, vectors: Vectors, asked: Vectors, context: Vectors) -> list[Floats]:
        """Each of shape (texts, questions)."""
        whole, last = (unit_rows((each - self.centre) @ self.whitening) for each in (vectors, asked))
        return [whole @ self.whitened.T, last @ self.whitened.T, whole @ self.names.T, context @ self.plain.T]
