"""Spots an attempt that collects marks without holding an interview. It only flags: an instructor decides."""

import re
from collections.abc import Collection, Sequence

ENOUGH_TURNS = 5
KEYWORD_SHARE = 0.6
PASTED_SHARE = 0.8
ITEMS_IN_A_PASTE = 3
LONG_LIST = 8

_GRAMMAR = re.compile(
    r"\b(?:you|your|do|does|did|is|are|was|were|have|has|any|anything|what|when|where|how|why|who|which|it|that|"
    r"the|and|or|about|can|could|he|she|his|her|they|their|i|me|ok|okay)\b"
)


def suspicion(earning: Sequence[str], items: Collection[str]) -> str:
    """Why the attempt is suspect, or "". `earning` has the turns that earned marks."""
    turns, listed = list(map(_words, earning)), {_words(text) for text in items}
    sentences = [text for text in listed if text.count(" ") >= 2]
    if any(sum(text in turn for text in sentences) >= ITEMS_IN_A_PASTE for turn in turns):
        return "One turn holds several items of the checklist, word for word."
    pasted = sum(turn in listed for turn in turns)
    if pasted >= max(ENOUGH_TURNS, PASTED_SHARE * len(turns)):
        return f"{pasted} of the {len(turns)} turns that earned marks are items of the checklist, word for word."
    bare = [turn for turn in turns if _is_bare(turn)]
    if len(bare) >= max(ENOUGH_TURNS, KEYWORD_SHARE * len(turns)):
        return f"{len(bare)} of the {len(turns)} turns that earned marks are bare keywords."
    if any(turn.count(" ") + 1 >= LONG_LIST for turn in bare):
        return "One turn is a long list of bare keywords."
    return ""


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def _is_bare(turn: str) -> bool:
    """The list of grammar words is English, so a longer turn in other letters is given the benefit of the doubt."""
    return turn.isascii() and (" " not in turn or not _GRAMMAR.search(turn))
