"""How far a model's confidence can be trusted, from its held-out predictions."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ranking.evaluation import calibration_bins, choose_thresholds
from ranking.questions import HeldOut

ERROR_PERCENTS = range(1, 51)


def confidence_figures(held_out: Sequence[HeldOut]) -> dict[str, Any]:
    confidences = np.array([each.guesses[0].confidence for each in held_out])
    right = np.array([each.right for each in held_out], dtype=bool)
    bins = [
        {"low": b.low, "high": b.high, "count": b.count, "right": round(b.accuracy * b.count), "mean": b.confidence}
        for b in calibration_bins(confidences, right)
    ]
    tenths = np.array_split(np.argsort(-confidences, kind="stable"), 10)
    deciles = [{"count": len(tenth), "right": int(right[tenth].sum())} for tenth in tenths]
    trade_off = []
    for percent in ERROR_PERCENTS:
        thresholds = choose_thresholds(confidences, right, percent / 100)
        answered = confidences >= thresholds.answer
        clarified = ~answered & (confidences >= thresholds.clarify)
        counts = {
            "answered": answered,
            "wrong": answered & ~right,
            "clarified": clarified,
            "refused": ~answered & ~clarified,
        }
        trade_off.append({"percent": percent} | {name: int(marks.sum()) for name, marks in counts.items()})
    return {"bins": bins, "deciles": deciles, "trade_off": trade_off}
