"""What a logged turn earns, and which turns are worth an instructor's time. docs/results.md measures both rules."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

SURE = 0.8
PLAUSIBLE = 0.1


@dataclass(frozen=True, slots=True)
class TurnMarks:
    turn_id: int
    earned: Collection[Hashable]
    chances: Mapping[Hashable, float]
    """How likely it is that the turn asks each item. A person's verdict gives 1."""
    is_unread: bool = False
    """The character made nothing of it, so it may ask anything."""


def read_log(log: Mapping[str, Any]) -> tuple[list[str], dict[str, float], bool]:
    """The questions that a turn earns, the chance of each that it may ask, and whether it went unread."""
    earned = list(log["questions"]) if log["decision"] == "answer" else []
    # A mark that rests on a language model alone, with nothing from the ranker behind it, is worth a look.
    chances = dict.fromkeys(earned, 0.0 if log.get("read_by") else SURE) | {
        guess["question"]: guess["confidence"] for guess in log["guesses"]
    }
    is_unread = log["decision"] != "answer" and "not-sure" not in log.get("acts", ())
    return earned, chances, is_unread or bool(log.get("fault"))


def turns_to_review(turns: Sequence[TurnMarks], items: Collection[Hashable]) -> list[int]:
    """Those on which the mark of an item hangs, and which the character was unsure of."""
    certain = {item for turn in turns for item in turn.earned if turn.chances.get(item, 0) >= SURE}
    undecided = set(items) - certain
    return [
        turn.turn_id
        for turn in turns
        if (turn.is_unread and undecided)
        or any(
            item in undecided and (chance >= PLAUSIBLE or item in turn.earned) for item, chance in turn.chances.items()
        )
    ]
