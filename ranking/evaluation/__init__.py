"""Honest figures for the question ranker: folds, metrics, calibration and significance."""

from ranking.evaluation.folds import FOLDS, evaluate_questions, predict_dialogues, predict_fold
from ranking.evaluation.scoring import Metrics, metrics, rare_questions
from ranking.evaluation.statistics import (
    CalibrationBin,
    McNemar,
    calibration_bins,
    calibration_error,
    coverage,
    mcnemar,
    wilson_interval,
)
from ranking.questions import HeldOut, Thresholds, choose_thresholds

__all__ = [
    "FOLDS",
    "CalibrationBin",
    "HeldOut",
    "McNemar",
    "Metrics",
    "Thresholds",
    "calibration_bins",
    "calibration_error",
    "choose_thresholds",
    "coverage",
    "evaluate_questions",
    "mcnemar",
    "metrics",
    "predict_dialogues",
    "predict_fold",
    "rare_questions",
    "wilson_interval",
]
