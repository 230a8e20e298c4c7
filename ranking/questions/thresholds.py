"""From the one thing that an author sets, the error rate, to the confidences at which to answer and to clarify."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ranking.exchange import Decision
from ranking.loglinear import Booleans, Floats

CLARIFY_CONFIDENCE = 0.25


@dataclass(frozen=True, slots=True)
class Thresholds:
    answer: float
    clarify: float

    def decide(self, confidence: float) -> Decision:
        if confidence >= self.answer:
            return "answer"
        return "clarify" if confidence >= self.clarify else "fallback"


def choose_thresholds(
    confidences: Sequence[float] | Floats, right: Sequence[bool] | Booleans, error_rate: float
) -> Thresholds:
    """The lowest confidence at which the held-out answers would be wrong no more often than `error_rate`."""
    order = np.argsort(-np.asarray(confidences), kind="stable")
    errors = np.cumsum(~np.asarray(right, dtype=bool)[order]) / np.arange(1, len(order) + 1)
    allowed = np.flatnonzero(errors <= error_rate)
    answer = max(float(np.asarray(confidences)[order][allowed[-1]]), 0.5) if len(order) > 50 and len(allowed) else 0.6
    return Thresholds(answer, CLARIFY_CONFIDENCE)
