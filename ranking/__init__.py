"""Rank a character's questions and responses. This package needs neither Django nor Celery."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ranking.corpus import BankEntry, Concept, Condition, Corpus, Dialogue, Intention, Question, Response, Turn
from ranking.exchange import Exchange, Guess

if TYPE_CHECKING:
    from ranking.encoder import fetch_encoders, load_encoder
    from ranking.encoder_files import EncoderUnavailable
    from ranking.model import Model, Training, UnreadableModel, is_current, train

# onnxruntime and the hub's client read these when they are imported, and would otherwise report on their use.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

__all__ = [
    "BankEntry",
    "Concept",
    "Condition",
    "Corpus",
    "Dialogue",
    "EncoderUnavailable",
    "Exchange",
    "Guess",
    "Intention",
    "Model",
    "Question",
    "Response",
    "Training",
    "Turn",
    "UnreadableModel",
    "fetch_encoders",
    "is_current",
    "load_encoder",
    "train",
]


def __getattr__(name: str) -> Any:
    """Load numpy and scipy only for programs that train or answer, and not for those that just build a corpus."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module("ranking.encoder" if "encoder" in name.lower() else "ranking.model"), name)
