"""What a logged turn earns, and which turns are worth an instructor's time. docs/results.md measures both rules."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ranking.exchange import DENIALS

SURE = 0.8
PLAUSIBLE = 0.1
CREDITED_WITH_A_BANK = 0.2
"""A patient with a bank keeps a line back at chances at which it was still nearly always asked for."""
SURE_WITH_A_BANK = 0.3


@dataclass(frozen=True, slots=True)
class TurnMarks:
    turn_id: int
    earned: Collection[Hashable]
    chances: Mapping[Hashable, float]
    """How likely it is that the turn asks each item. A person's verdict gives 1."""
    is_unread: bool = False
    """The character made little of it, so it may ask anything."""
    sure: float = SURE
    """What it earns with less of a chance is worth a look."""


def read_log(turn_id: int, log: Mapping[str, Any]) -> TurnMarks:
    """Its items are the lasting ids of questions."""
    said = list(log["questions"]) if log["decision"] == "answer" else []
    guessed = {guess["question"]: guess["confidence"] for guess in log["guesses"]}
    # A mark that rests on a language model alone, with nothing from the ranker behind it, is worth a look.
    chances = dict.fromkeys(said, 0.0 if log.get("read_by") else SURE) | guessed
    if log.get("certainty") is None or log.get("read_by"):
        return TurnMarks(turn_id, said, chances, log["decision"] != "answer" or bool(log.get("fault")))
    denies = not set(DENIALS).isdisjoint(log["acts"])
    kept_back = [] if denies else [uid for uid, chance in guessed.items() if chance >= CREDITED_WITH_A_BANK]
    is_unread = log["certainty"] < SURE_WITH_A_BANK or bool(log.get("fault"))
    return TurnMarks(turn_id, {*said, *kept_back}, chances, is_unread, SURE_WITH_A_BANK)


def turns_to_review(turns: Sequence[TurnMarks], items: Collection[Hashable]) -> list[int]:
    """Those on which the mark of an item hangs, and which the character was unsure of."""
    certain = {item for turn in turns for item in turn.earned if turn.chances.get(item, 0) >= turn.sure}
    undecided = set(items) - certain
    return [
        turn.turn_id
        for turn in turns
        if (turn.is_unread and undecided)
        or any(
            item in undecided and (chance >= PLAUSIBLE or item in turn.earned) for item, chance in turn.chances.items()
        )
    ]
