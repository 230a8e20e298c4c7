"""Intervals, significance and calibration."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ranking.loglinear import Booleans, Floats

Z_95 = 1.959964


@dataclass(frozen=True, slots=True)
class McNemar:
    fixed: int
    broken: int
    p_value: float


@dataclass(frozen=True, slots=True)
class CalibrationBin:
    low: float
    high: float
    count: int
    confidence: float
    accuracy: float
    """The mean confidence and the share right. Both are 0 in an empty bin."""


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """The 95% interval of a proportion. With no trials it is (0, 1)."""
    centre = successes + Z_95**2 / 2
    spread = Z_95 * math.sqrt(successes * (trials - successes) / max(trials, 1) + Z_95**2 / 4)
    return max(0.0, (centre - spread) / (trials + Z_95**2)), min(1.0, (centre + spread) / (trials + Z_95**2))


def mcnemar(before: Sequence[bool] | Booleans, after: Sequence[bool] | Booleans) -> McNemar:
    """McNemar's exact two-sided test, on which of the same texts two models got right."""
    from scipy.special import bdtr

    pairs = list(zip(map(bool, before), map(bool, after), strict=True))
    fixed, broken = pairs.count((False, True)), pairs.count((True, False))
    return McNemar(fixed, broken, min(1.0, 2 * float(bdtr(min(fixed, broken), fixed + broken, 0.5))))


def calibration_bins(
    confidences: Sequence[float] | Floats, right: Sequence[bool] | Booleans, bins: int = 10
) -> list[CalibrationBin]:
    """Equal-width bins of confidence, lowest first, the empty ones too."""
    place = np.minimum((np.asarray(confidences) * bins).astype(int), bins - 1)
    counts = np.bincount(place, minlength=bins)
    means, shares = (
        np.bincount(place, np.asarray(values, dtype=float), bins) / np.maximum(counts, 1)
        for values in (confidences, right)
    )
    return [
        CalibrationBin(i / bins, (i + 1) / bins, int(counts[i]), float(means[i]), float(shares[i])) for i in range(bins)
    ]


def calibration_error(confidences: Sequence[float] | Floats, right: Sequence[bool] | Booleans) -> float:
    """The expected gap between confidence and accuracy, over ten bins."""
    gaps = (each.count * abs(each.confidence - each.accuracy) for each in calibration_bins(confidences, right))
    return sum(gaps) / max(len(right), 1)


def coverage(confidences: Sequence[float] | Floats, right: Sequence[bool] | Booleans, accuracy: float = 0.95) -> float:
    """The largest share of texts that some threshold answers with at least `accuracy` of the answers right."""
    order = np.argsort(-np.asarray(confidences), kind="stable")
    answered = np.arange(1, len(order) + 1)
    # A threshold cannot part equal confidences.
    can_stop = np.diff(np.asarray(confidences)[order], append=-1.0) < 0
    good = np.cumsum(np.asarray(right)[order]) >= accuracy * answered - 1e-9
    return float(answered[can_stop & good].max(initial=0)) / max(len(order), 1)
