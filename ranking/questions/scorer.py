"""The second stage: a log-linear ranker over each shortlist, and the probability that its best guess is right."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ranking.loglinear import Booleans, Candidates, Floats, Integers, fit
from ranking.questions.experts import COLUMN, FEATURES, PRIOR
from ranking.questions.held_out import Reasons

RANKING_PULL = 3.0
CALIBRATION_PULL = 3.0
# The weights of: a constant, the best guess's log odds, its closeness, its kernel score, and an identical wording.
CALIBRATION_PRIOR = np.array([0.0, 0.8, 2.0, 0.0, 1.0])
TYPICAL_CLOSENESS = 0.6
STRANGE_SHARE = 0.02
STRANGE_CLOSENESS = 0.33
STRANGE_SOFTNESS = 0.025


@dataclass(frozen=True, eq=False)
class Scorer:
    weights: Floats = field(default_factory=PRIOR.copy)
    calibration: Floats = field(default_factory=CALIBRATION_PRIOR.copy)
    strange: float = STRANGE_CLOSENESS
    """The closeness at which a text is as likely to be off the topic as on it."""

    @classmethod
    def fit(cls, values: Floats, closeness: Floats, right: Booleans, on_step: Callable[[], None]) -> "Scorer":
        """Learn from held-out shortlists. `right` is (texts, shortlist)."""
        if not len(values):
            return cls()
        weights = _fit_weights(values, right, on_step)
        order, _, signs = _rank(values, closeness, weights)
        best = np.arange(len(order)), order[:, 0]
        rows = np.stack([signs, np.zeros_like(signs)], axis=1).reshape(-1, signs.shape[1])
        outcomes = np.stack([right[best], ~right[best]], axis=1).ravel()
        calibration = fit(
            Candidates(np.full(len(order), 2), rows), outcomes, l2=CALIBRATION_PULL, prior=CALIBRATION_PRIOR
        )
        # Off-topic texts are seldom among the examples, so their place is taken to be below nearly all the others.
        familiar = closeness[best][right[best]]
        lowest = float(np.quantile(familiar, STRANGE_SHARE)) if len(familiar) else 0.0
        trust = len(familiar) / (len(familiar) + 100)
        return cls(weights, calibration, trust * lowest + (1 - trust) * STRANGE_CLOSENESS)

    def rank(self, values: Floats, closeness: Floats) -> tuple[Integers, Floats]:
        """Each shortlist's places, best first, and the probability that each of them is right."""
        order, shares, signs = _rank(values, closeness, self.weights)
        best = shares[:, 0]
        # Whatever the calibration has learned, a tie is no better than an even chance.
        ceiling = best / shares[:, :2].sum(axis=1)
        confidence = np.minimum(_logistic(signs @ self.calibration), ceiling)
        scale = np.minimum(confidence / best, (1 - confidence) / np.maximum(1 - best, 1e-12))
        confidences = np.column_stack([confidence, shares[:, 1:] * scale[:, None]])
        nearest = closeness[np.arange(len(order)), order[:, 0]]
        return order, confidences * _logistic((nearest - self.strange) / STRANGE_SOFTNESS)[:, None]

    def reasons(self, winner: Floats, rival: Floats) -> Reasons:
        """The kinds of evidence that favour one row of features over another, in log odds, strongest first."""
        totals: dict[str, float] = {}
        for feature, gain in zip(FEATURES, (self.weights * (winner - rival)).tolist(), strict=True):
            totals[feature.reason] = totals.get(feature.reason, 0.0) + gain
        favouring = [(reason, round(gain, 2)) for reason, gain in totals.items() if gain >= 0.01]
        return tuple(sorted(favouring, key=lambda pair: -pair[1]))


def _fit_weights(values: Floats, right: Booleans, on_step: Callable[[], None]) -> Floats:
    centred = (values - values.mean(axis=1, keepdims=True)).reshape(-1, values.shape[2])
    used = np.flatnonzero(centred.any(axis=0))
    weights, rows = PRIOR.copy(), centred[:, used]
    # L-BFGS needs far fewer steps on uncorrelated columns. A rotation leaves the penalty as it is.
    spread, axes = np.linalg.eigh((rows.T @ rows).astype(np.float64))
    scales = (np.maximum(spread, 0) / values.shape[1] + RANKING_PULL) ** -0.5
    basis = axes * scales
    candidates = Candidates(np.full(len(values), values.shape[1]), rows @ basis.astype(np.float32))
    start = PRIOR[used] @ axes / scales
    fitted = fit(candidates, right.ravel(), l2=RANKING_PULL * scales**2, prior=start, tolerance=1e-5, on_step=on_step)
    weights[used] = basis @ fitted
    return weights


def _rank(values: Floats, closeness: Floats, weights: Floats) -> tuple[Integers, Floats, Floats]:
    """The places and their softmax shares, best first, and the signs that the best is right."""
    scores = values @ weights
    order = np.argsort(-scores, axis=1, kind="stable")
    scores = np.take_along_axis(scores, order, axis=1)
    shares = np.exp(scores - scores[:, :1])
    odds = -np.log(shares[:, 1:].sum(axis=1) + 1e-3)
    best = np.arange(len(order)), order[:, 0]
    own = values[best]
    signs = [
        np.ones(len(order)),
        odds,
        closeness[best] - TYPICAL_CLOSENESS,
        own[:, COLUMN["kernel"]],
        own[:, COLUMN["exact"]],
    ]
    return order, shares / shares.sum(axis=1, keepdims=True), np.column_stack(signs)


def _logistic(values: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(values / 2)
