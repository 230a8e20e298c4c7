"""The second stage: a log-linear ranker over each shortlist, and the probability that its best guess is right."""

from dataclasses import dataclass, field

import numpy as np

from ranking.loglinear import Booleans, Floats, Integers, fit_few
from ranking.questions.experts import COLUMN, FEATURES, PRIOR
from ranking.questions.held_out import Reasons, strongest_first
from ranking.questions.pooling import Pool

PULL = 3.0
LEARNED = np.array([feature.learned for feature in FEATURES])
CALIBRATION_FEATURES = ("constant", "log_odds", "closeness", "exact", "unexpected")
"""What says whether the best guess is right. The last two are among its ranking features."""
CALIBRATED_COLUMNS = [COLUMN["exact"], COLUMN["unexpected"]]
CALIBRATION_PRIOR = np.array([0.0, 0.8, 2.0, 1.0, -5.0])
CALIBRATION_PULL = np.array([PULL, PULL, PULL, 10 * PULL, 10 * PULL])
TYPICAL_CLOSENESS = 0.5
OFF_TOPIC_QUANTILE = 0.04
OFF_TOPIC_AT_LEAST = 0.3
OFF_TOPIC_AT_MOST = 0.37
OFF_TOPIC_SOFTNESS = 0.06


@dataclass(frozen=True, eq=False)
class LabelledShortlists:
    """Held-out shortlists with their outcomes."""

    values: Floats
    closeness: Floats
    right: Booleans
    """(texts, shortlist)"""

    def take(self, rows: Booleans) -> "LabelledShortlists":
        if rows.all():
            return self
        return LabelledShortlists(self.values[rows], self.closeness[rows], self.right[rows])


@dataclass(frozen=True, eq=False)
class Scorer:
    weights: Floats = field(default_factory=PRIOR.copy)
    calibration: Floats = field(default_factory=CALIBRATION_PRIOR.copy)
    off_topic_closeness: float = OFF_TOPIC_AT_LEAST
    """At this closeness or less a text may well be off the topic, so it gets no more than an even chance."""

    @classmethod
    def fit(cls, labelled: LabelledShortlists, near: "Scorer | None" = None) -> "Scorer":
        """`near` is where to start looking, and only saves time."""
        if not len(labelled.values):
            return cls()
        weights = _fit_weights(labelled, near.weights if near else PRIOR)
        order, _, calibration_features = _rank(labelled.values, labelled.closeness, weights)
        best = np.arange(len(order)), order[:, 0]
        right = labelled.right[best]
        # Logistic regression is ranking between two candidates: "right", with the features, and "wrong", with none.
        pairs = np.stack([calibration_features, np.zeros_like(calibration_features)], axis=1)
        calibration = fit_few(pairs, np.column_stack([right, ~right]), l2=CALIBRATION_PULL, prior=CALIBRATION_PRIOR)
        # Off-topic texts are seldom among the examples, so their place is taken to be below nearly all the others.
        familiar = labelled.closeness[best][right]
        lowest = min(float(np.quantile(familiar, OFF_TOPIC_QUANTILE)), OFF_TOPIC_AT_MOST) if len(familiar) else 0.0
        trust = len(familiar) / (len(familiar) + 100)
        return cls(weights, calibration, OFF_TOPIC_AT_LEAST + trust * max(lowest - OFF_TOPIC_AT_LEAST, 0))

    def rank(self, values: Floats, closeness: Floats, pool: Pool | None = None) -> tuple[Integers, Floats]:
        """Each shortlist's places, best first, and the probability that each of them is right.

        With a `pool`, the best one's is the probability that its reply is right.
        """
        order, shares, calibration_features = _rank(values, closeness, self.weights)
        best = shares[:, 0]
        calibrated = 1 / (1 + np.exp(-calibration_features @ self.calibration))
        # Whatever the calibration has learned, a tie is no better than an even chance.
        calibrated = np.minimum(calibrated, best / shares[:, :2].sum(axis=1))
        nearest = closeness[np.arange(len(order)), order[:, 0]]
        ceiling = 0.5 * np.exp((nearest - self.off_topic_closeness) / OFF_TOPIC_SOFTNESS)
        confidence = np.minimum(calibrated, ceiling)
        scale = np.minimum(confidence / best, (1 - confidence) / np.maximum(1 - best, 1e-12))
        others = np.minimum(shares[:, 1:] * scale[:, None], confidence[:, None])
        if pool:
            confidence = np.minimum(confidence + (others * pool(order)[:, 1:]).sum(axis=1), np.minimum(ceiling, 1))
        return order, np.column_stack([confidence, others])

    def reasons(self, winner: Floats, rival: Floats) -> Reasons:
        """The kinds of evidence that favour one row of features over another, in log odds, strongest first."""
        totals: dict[str, float] = {}
        for feature, gain in zip(FEATURES, (self.weights * (winner - rival)).tolist(), strict=True):
            totals[feature.reason] = totals.get(feature.reason, 0.0) + gain
        return strongest_first(totals)


def _fit_weights(labelled: LabelledShortlists, start: Floats) -> Floats:
    centred = labelled.values - labelled.values[:, :1]
    free = LEARNED & centred.reshape(-1, len(PRIOR)).any(axis=0)
    offset = centred @ np.where(free, 0, PRIOR).astype(np.float32)
    weights = PRIOR.copy()
    weights[free] = fit_few(
        centred.compress(free, axis=2), labelled.right, l2=PULL, prior=PRIOR[free], offset=offset, start=start[free]
    )
    return weights


def _rank(values: Floats, closeness: Floats, weights: Floats) -> tuple[Integers, Floats, Floats]:
    """The places and their softmax shares, best first, and the best one's `CALIBRATION_FEATURES`."""
    scores = (values @ weights.astype(np.float32)).astype(np.float64)
    order = np.argsort(-scores, axis=1, kind="stable")
    scores = np.take_along_axis(scores, order, axis=1)
    shares = np.exp(scores - scores[:, :1])
    odds = -np.log(shares[:, 1:].sum(axis=1) + 1e-3)
    best = np.arange(len(order)), order[:, 0]
    columns = [np.ones(len(order)), odds, closeness[best] - TYPICAL_CLOSENESS, values[best][:, CALIBRATED_COLUMNS]]
    return order, shares / shares.sum(axis=1, keepdims=True), np.column_stack(columns)
