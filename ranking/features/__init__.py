"""The feature families of the default ranker, one in each module."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Feature:
    name: str
    reason: str
    """What an author is told when it decides a match. Features with the same reason are added up."""
    prior: float
    """Its weight for a character with no examples. Training is pulled toward it."""
    learned: bool = True
    """False where the weight is a promise to the author, which no examples may wear down."""
