"""Chooses the reply within a response class, by its intention and the state of the dialogue."""

from ranking.responses.explanation import Candidate
from ranking.responses.ranker import DEFAULT_CLARIFY, DEFAULT_FALLBACK, ResponseRanker
from ranking.responses.slots import escape_braces, fill_slots, missing_facts, slots_in
from ranking.responses.training import train_responses
from ranking.responses.vocabulary import GROUNDING_ACTS, SPEECH_ACTS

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
