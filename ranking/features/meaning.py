"""Sentence meaning: how close a text is to the middle of each question's wordings."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ranking.encoder import Vectors
from ranking.features import Feature
from ranking.loglinear import Booleans, Floats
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
    answers: Vectors

    @classmethod
    def fit(cls, vectors: Vectors, members: csr_array, moment: Floats, answers: Vectors) -> "Centroids":
        """`members` is (questions, texts), and `moment` the sum of the outer products of those members' vectors."""
        counts = members.sum(axis=1)[:, None]
        means = members @ vectors / counts
        spread = (moment - (means * counts).T @ means).astype(np.float64)
        # The added constant stands for a few wordings' worth of even spread, and is all there is without variants.
        spread += np.eye(len(spread)) * (SHRINKAGE * np.trace(spread) + 10) / len(spread)
        whitening = np.linalg.inv(np.linalg.cholesky(spread)).T.astype(np.float32)
        # With few questions their mean is no neutral point: with one, it is that question.
        centre = means.sum(axis=0) / (len(means) + 10)
        return cls(centre, whitening, unit_rows((means - centre) @ whitening), unit_rows(means), answers)

    def features(self, vectors: Vectors, context: Vectors) -> list[Floats]:
        """Each of shape (texts, questions)."""
        whitened = unit_rows((vectors - self.centre) @ self.whitening)
        return [whitened @ self.whitened.T, vectors @ self.answers.T, context @ self.plain.T]


def answer_vectors(names: Vectors, answers: Vectors, answered: Booleans) -> Vectors:
    """A question with no answer gets its name's vector, shortened to score as the others' answers typically do."""
    if not answered.any():
        return np.zeros_like(names)
    typical = (names[answered] * answers[answered]).sum(axis=1).mean()
    return np.where(answered[:, None], answers, typical * names)
