"""The second stage: a log-linear ranker over each shortlist, and the probability that its best guess is right."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ranking.loglinear import Booleans, Candidates, Floats, Integers, fit
from ranking.questions.experts import COLUMN, FEATURES, PRIOR
from ranking.questions.held_out import Reasons

PULL = 3.0
LEARNED = np.array([feature.learned for feature in FEATURES])
# The signs that the best guess is right: a constant, its log odds, its closeness, and these of its own features.
OWN_SIGNS = [COLUMN["exact"], COLUMN["unexpected"]]
CALIBRATION_PRIOR = np.array([0.0, 0.8, 2.0, 1.0, -5.0])
CALIBRATION_PULL = np.array([PULL, PULL, PULL, 10 * PULL, 10 * PULL])
TYPICAL_CLOSENESS = 0.5
STRANGE_SHARE = 0.04
STRANGE_AT_LEAST = 0.3
STRANGE_AT_MOST = 0.37
STRANGE_SOFTNESS = 0.06


@dataclass(frozen=True, eq=False)
class Lessons:
    """Held-out shortlists with their outcomes."""

    values: Floats
    closeness: Floats
    right: Booleans
    """(texts, shortlist)"""

    def take(self, rows: Booleans) -> "Lessons":
        return Lessons(self.values[rows], self.closeness[rows], self.right[rows])


@dataclass(frozen=True, eq=False)
class Scorer:
    weights: Floats = field(default_factory=PRIOR.copy)
    calibration: Floats = field(default_factory=CALIBRATION_PRIOR.copy)
    strange: float = STRANGE_AT_LEAST
    """At this closeness or less a text may well be off the topic, so it gets no more than an even chance."""

    @classmethod
    def fit(cls, lessons: Lessons, on_step: Callable[[], None]) -> "Scorer":
        if not len(lessons.values):
            return cls()
        weights = _fit_weights(lessons, on_step)
        order, _, signs = _rank(lessons.values, lessons.closeness, weights)
        best = np.arange(len(order)), order[:, 0]
        right = lessons.right[best]
        # Logistic regression is ranking between two candidates: "right", with the signs, and "wrong", with none.
        pairs = np.stack([signs, np.zeros_like(signs)], axis=1).reshape(-1, signs.shape[1])
        outcomes = np.column_stack([right, ~right]).ravel()
        calibration = fit(
            Candidates(np.full(len(order), 2), pairs), outcomes, l2=CALIBRATION_PULL, prior=CALIBRATION_PRIOR
        )
        # Off-topic texts are seldom among the examples, so their place is taken to be below nearly all the others.
        familiar = lessons.closeness[best][right]
        lowest = min(float(np.quantile(familiar, STRANGE_SHARE)), STRANGE_AT_MOST) if len(familiar) else 0.0
        trust = len(familiar) / (len(familiar) + 100)
        return cls(weights, calibration, STRANGE_AT_LEAST + trust * max(lowest - STRANGE_AT_LEAST, 0))

    def rank(self, values: Floats, closeness: Floats) -> tuple[Integers, Floats]:
        """Each shortlist's places, best first, and the probability that each of them is right."""
        order, shares, signs = _rank(values, closeness, self.weights)
        best = shares[:, 0]
        calibrated = 1 / (1 + np.exp(-signs @ self.calibration))
        # Whatever the calibration has learned, a tie is no better than an even chance.
        calibrated = np.minimum(calibrated, best / shares[:, :2].sum(axis=1))
        nearest = closeness[np.arange(len(order)), order[:, 0]]
        confidence = np.minimum(calibrated, 0.5 * np.exp((nearest - self.strange) / STRANGE_SOFTNESS))
        scale = np.minimum(confidence / best, (1 - confidence) / np.maximum(1 - best, 1e-12))
        return order, np.column_stack([confidence, np.minimum(shares[:, 1:] * scale[:, None], confidence[:, None])])

    def reasons(self, winner: Floats, rival: Floats) -> Reasons:
        """The kinds of evidence that favour one row of features over another, in log odds, strongest first."""
        totals: dict[str, float] = {}
        for feature, gain in zip(FEATURES, (self.weights * (winner - rival)).tolist(), strict=True):
            totals[feature.reason] = totals.get(feature.reason, 0.0) + gain
        favouring = [(reason, round(gain, 2)) for reason, gain in totals.items() if gain >= 0.01]
        return tuple(sorted(favouring, key=lambda pair: -pair[1]))


def _fit_weights(lessons: Lessons, on_step: Callable[[], None]) -> Floats:
    texts, size, width = lessons.values.shape
    centred = (lessons.values - lessons.values[:, :1]).reshape(-1, width)
    free = LEARNED & centred.any(axis=0)
    rows = centred[:, free]
    # L-BFGS needs far fewer steps on uncorrelated columns. A rotation leaves the penalty as it is.
    spread, axes = np.linalg.eigh((rows.T @ rows).astype(np.float64))
    scales = (np.maximum(spread, 0) / size**2 + PULL) ** -0.5
    basis = axes * scales
    candidates = Candidates(np.full(texts, size), rows @ basis.astype(np.float32), offset=centred @ PRIOR)
    steps = fit(candidates, lessons.right.ravel(), l2=PULL * scales**2, tolerance=1e-5, on_step=on_step)
    weights = PRIOR.copy()
    weights[free] += basis @ steps
    return weights


def _rank(values: Floats, closeness: Floats, weights: Floats) -> tuple[Integers, Floats, Floats]:
    """The places and their softmax shares, best first, and the signs that the best is right."""
    scores = values @ weights
    order = np.argsort(-scores, axis=1, kind="stable")
    scores = np.take_along_axis(scores, order, axis=1)
    shares = np.exp(scores - scores[:, :1])
    odds = -np.log(shares[:, 1:].sum(axis=1) + 1e-3)
    best = np.arange(len(order)), order[:, 0]
    signs = [np.ones(len(order)), odds, closeness[best] - TYPICAL_CLOSENESS, values[best][:, OWN_SIGNS]]
    return order, shares / shares.sum(axis=1, keepdims=True), np.column_stack(signs)
