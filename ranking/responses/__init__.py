"""Chooses the reply within a response class, by its intention and the state of the dialogue."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ranking.responses.slots import escape_braces, fill_slots, missing_facts, slots_in
from ranking.responses.vocabulary import GROUNDING_ACTS, SPEECH_ACTS

if TYPE_CHECKING:
    from ranking.responses.explanation import Candidate
    from ranking.responses.ranker import DEFAULT_CLARIFY, DEFAULT_FALLBACK, ResponseRanker
    from ranking.responses.training import train_responses

__all__ = [
    "DEFAULT_CLARIFY",
    "DEFAULT_FALLBACK",
    "GROUNDING_ACTS",
    "SPEECH_ACTS",
    "Candidate",
    "ResponseRanker",
    "escape_braces",
    "fill_slots",
    "missing_facts",
    "slots_in",
    "train_responses",
]


def __getattr__(name: str) -> Any:
    """An editor needs the slots and vocabularies, and should not wait for numpy and scipy."""
    if name not in __all__:
        raise AttributeError(name)
    module = {"Candidate": "explanation", "train_responses": "training"}.get(name, "ranker")
    return getattr(import_module(f"{__name__}.{module}"), name)
