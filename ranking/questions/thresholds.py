"""From the one thing that an author sets, the error rate, to the confidences at which to answer and to clarify."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ranking.exchange import Decision
from ranking.loglinear import Booleans, Floats

CLARIFY_CONFIDENCE = 0.3
ENOUGH_TEXTS = 200
FIRST_DAY_LEVELS = {0.01: 0.98, 0.02: 0.93, 0.035: 0.78, 0.05: 0.62, 0.07: 0.35}
"""For each error rate, the confidence at which the shared weights made about that many errors on unseen stations."""
SCRIPT_LINES, MOST_CROWDED, CROWDING = 60, 6, 0.45
"""With more questions than a script has, more are close to each other, and the odds to answer rise by this power."""
# Fifty imagined texts, spread as calibrated confidences usually are, steady the choice when real ones are few.
_IMAGINED = 1 - np.linspace(0, 1, 1001) ** 4
_IMAGINED_WEIGHT = 50 / len(_IMAGINED)


@dataclass(frozen=True, slots=True)
class Thresholds:
    answer: float
    clarify: float

    def decide(self, confidence: float) -> Decision:
        if confidence >= self.answer:
            return "answer"
        return "clarify" if confidence >= self.clarify else "fallback"


def first_day_thresholds(error_rate: float, questions: int) -> Thresholds:
    """For a patient with a bank, until enough of its turns are annotated."""
    level = float(np.interp(error_rate, list(FIRST_DAY_LEVELS), list(FIRST_DAY_LEVELS.values())))
    odds = level / (1 - level) * float(np.clip(questions / SCRIPT_LINES, 1, MOST_CROWDED)) ** CROWDING
    answer = odds / (1 + odds)
    return Thresholds(answer, min(answer, CLARIFY_CONFIDENCE))


def choose_thresholds(
    confidences: Sequence[float] | Floats,
    right: Sequence[bool] | Booleans,
    error_rate: float,
    *,
    authored: bool = False,
) -> Thresholds:
    """The lowest confidence at which held-out answers are wrong no more often than `error_rate`.

    A run of easy texts never pays for answering a toss-up: no one answer may be over eight times as risky as that,
    or five times while the texts are too few to tell.
    `authored` says that the texts are mostly variants. Authors make those differ on purpose, so they lack the many
    easy texts that learners type, and an answer that is under four times as risky is allowed whatever they show.
    """
    levels = np.concatenate([confidences, _IMAGINED])
    wrong = np.concatenate([1 - np.asarray(right, dtype=float), 1 - _IMAGINED])
    weights = np.concatenate([np.ones(len(right)), np.full(len(_IMAGINED), _IMAGINED_WEIGHT)])
    order = np.argsort(-levels, kind="stable")
    within = np.cumsum((weights * (wrong - error_rate))[order]) <= 0
    # A threshold cannot part equal confidences.
    within &= np.diff(levels[order], append=-1.0) < 0
    lowest = float(levels[order][within].min(initial=1 - 4 * error_rate if authored else 1.0))
    riskiest = 8 if len(right) >= ENOUGH_TEXTS else 5
    answer = max(lowest, 1 - riskiest * error_rate, CLARIFY_CONFIDENCE)
    return Thresholds(answer, CLARIFY_CONFIDENCE)
