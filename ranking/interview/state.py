"""Where an interview stands. It is read from the earlier exchanges alone, so that a log can restore it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ranking.bank import Bank, Frame
from ranking.exchange import DENIALS, Exchange
from ranking.interview.case import Case

LOOK_BACK = 4
"""How many turns a subject is kept for, if none of them names another."""


@dataclass(frozen=True, slots=True)
class State:
    turns: int
    said: frozenset[int]
    last: tuple[int, ...]
    """The lines of the latest reply that had any."""
    since: int
    """How many turns have passed since that reply."""
    subjects: tuple[str, ...]
    """What "it" and "that" now stand for."""
    denied: bool

    @classmethod
    def after(cls, history: Sequence[Exchange], places: Mapping[str, int], case: Case, bank: Bank) -> "State":
        replies = [
            tuple(places[key] for key in each.questions if key in places and each.decision == "answer")
            for each in history
        ]
        since = next((back for back, lines in enumerate(reversed(replies)) if lines), len(replies))
        subjects: tuple[str, ...] = ()
        for exchange, lines in zip(history[: -LOOK_BACK - 1 : -1], reversed(replies), strict=False):
            if lines:
                entry = case.entries[lines[-1]]
                subjects = (*entry.about, *(() if entry.asks.aspects else _affirmed(entry.affirms)))
            else:
                subjects = tuple(name for name in exchange.denied if name in bank.subjects)
            if subjects:
                break
        return cls(
            len(history),
            frozenset(line for lines in replies for line in lines),
            replies[-since - 1] if since < len(replies) else (),
            since,
            tuple(dict.fromkeys(subjects)),
            bool(history) and not set(DENIALS).isdisjoint(history[-1].acts),
        )


def _affirmed(frames: Sequence[Frame]) -> list[str]:
    return [name for frame in frames for name in frame.subjects]
