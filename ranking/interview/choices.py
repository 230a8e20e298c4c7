"""From an ask's chances to what the patient does about it, and from those choices to one exchange."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ranking.exchange import DENIALS, Decision, Exchange, Guess
from ranking.interview.asks import Ask

_URGENCY = ("repeat", *DENIALS, "nothing-more", "ask-back", "not-sure")
"""With no line to say, a turn gets the first of these that any of its asks chose, or else its last remark's reply."""
_DECISIONS: dict[str, Decision] = {"ask-back": "clarify", "not-sure": "fallback"}
_ASKS_IF_WELL = re.compile(
    r"\b(?:okay|ok|alright|all right|fine|normal|normally|well|good|healthy|regular|regularly|able to|managing)\b"
    r"|^(?:can|could) (?:you|he|she)\b|^how (?:is|are|has|have|was|were)\b"
)
_ASKS_IF_WRONG = re.compile(r"\b(?:any|anything|problems?|issues?|trouble|difficult\w*|changes?|changed|pain\w*)\b")


@dataclass(frozen=True, slots=True)
class Choice:
    ask: Ask
    lines: tuple[int, ...] = ()
    act: str = ""
    """What it does, if it says no line: one of `Exchange.acts`."""
    denied: tuple[str, ...] = ()


def asks_if_well(text: str) -> bool:
    """Whether "yes" would mean that nothing is wrong, as after "are your bowels normal?"."""
    return bool(_ASKS_IF_WELL.search(text)) and not asks_if_wrong(text)


def asks_if_wrong(text: str) -> bool:
    return bool(_ASKS_IF_WRONG.search(text))


def to_exchange(text: str, choices: Sequence[Choice], keys: Sequence[str], guesses: tuple[Guess, ...]) -> Exchange:
    asked = {keys[line]: each.ask.text for each in choices for line in each.lines}
    denied = tuple(dict.fromkeys(name for each in choices for name in each.denied))
    if asked:
        acts = ("deny",) if denied else ()
        return Exchange(text, guesses, "answer", tuple(asked), acts=acts, asks=tuple(asked.values()), denied=denied)
    chosen = [each.act for each in choices]
    act = next((each for each in _URGENCY if each in chosen), chosen[-1])
    return Exchange(text, guesses, _DECISIONS.get(act, "answer"), (), acts=(act,), denied=denied)
