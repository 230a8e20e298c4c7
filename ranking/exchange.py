"""What a model made of one turn. A dialogue's earlier exchanges are the context of the next."""

from dataclasses import dataclass
from typing import Literal

Decision = Literal["answer", "clarify", "fallback"]
DENIALS = ("deny", "normal")
"""The acts that say that nothing is wrong."""


@dataclass(frozen=True, slots=True)
class Guess:
    question: str
    """Its key, as is every question in an `Exchange`."""
    confidence: float


@dataclass(frozen=True, slots=True)
class Exchange:
    text: str
    guesses: tuple[Guess, ...]
    """The best five questions, best first, whatever the decision."""
    decision: Decision
    questions: tuple[str, ...]
    """The questions answered (as many as the turn asks), or those offered by a `clarify`. None on a fallback."""
    reply: str = ""
    responses: tuple[str, ...] = ()
    """The names of the responses said."""
    tags: tuple[str, ...] = ()
    focus: tuple[str, ...] | None = None
    known: tuple[str, ...] | None = None
    unanswered: tuple[str, ...] = ()
    """The answered questions that had no usable response, so that the fallback was said for them."""
    acts: tuple[str, ...] = ()
    """What a patient with a bank did besides answering `questions`: `deny`, `normal`, `not-sure`, `ask-back`,
    `nothing-more`, `repeat`, or the name of the remark that it acknowledged. `(deny)` is the response class of `deny`.
    """
    asks: tuple[str, ...] = ()
    """With a bank, the words that asked each of `questions`."""
    denied: tuple[str, ...] = ()
    """The bank's subjects that were denied."""
    certainty: float | None = None
    """With a bank, how sure it is of the least sure part of its reply, be that a line, a denial or a remark."""
