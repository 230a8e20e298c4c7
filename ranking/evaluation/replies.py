"""Judges a patient's reply to a turn whose right answers are known."""

from dataclasses import dataclass

from ranking.exchange import Exchange

KINDS = ("asks", "absent", "remark", "open")
UNSCRIPTED = "unscripted"
"""The kind of a turn whose lines were taken out of the script. Either "no" or "I'm not sure" may suit it."""
DENIALS = frozenset({"deny", "normal", "nothing-more"})


@dataclass(frozen=True)
class LabelledTurn:
    text: str
    kind: str
    """One of `KINDS`, `UNSCRIPTED` or `skip`."""
    must: frozenset[str]
    may: frozenset[str]
    """The keys of the lines that a reply must hold, and may hold."""
    only_denials: bool = False
    """Whether each line that it must hold only denies, so that a plain "no" will do."""


def verdict(turn: LabelledTurn, exchange: Exchange) -> str:
    """`proper`, `missed`, `wrong` or `false denial`, which is also wrong."""
    said = set(exchange.questions if exchange.decision == "answer" else ())
    denies = not said and not DENIALS.isdisjoint(exchange.acts)
    if said - turn.must - turn.may:
        return "wrong"
    if turn.kind == "asks":
        proper = bool(said & turn.must) or (denies and turn.only_denials)
        return "proper" if proper else "false denial" if denies else "missed"
    if turn.kind == "absent":
        return "proper" if said or denies else "missed"
    return "missed" if denies or (turn.kind == "remark" and exchange.decision != "answer") else "proper"
