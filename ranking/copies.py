"""Finds dialogues that are copies of one another but for a typo, so that no test is scored on what it trained on."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

from ranking.corpus import Dialogue

SHARED_TURNS = 0.8
"""The share of the longer dialogue's turns that its copy has word for word."""
SAME_LETTERS = 0.95
FEWEST_TURNS = 4
"""Many learners open with the same few turns, and that is no copy."""
MOST_HOLDERS = 50
"""A turn that more dialogues than this have, such as "hello", points to no copy."""


def copy_groups(dialogues: Sequence[Dialogue]) -> list[int]:
    """A number for each dialogue, counting from 0 in their order. A near-copy of an earlier one gets that one's."""
    texts = [[" ".join(turn.text.casefold().split()) for turn in each.turns] for each in dialogues]
    holders: dict[str, list[int]] = {}
    groups: list[int] = []
    count = 0
    for place, turns in enumerate(texts):
        distinct = dict.fromkeys(turns if len(turns) >= FEWEST_TURNS else ())
        shared = Counter(other for text in distinct for other in holders.get(text, ())[:MOST_HOLDERS])
        original = next((other for other, n in shared.most_common(3) if _is_copy(turns, texts[other], n)), None)
        groups.append(count if original is None else groups[original])
        count += original is None
        for text in distinct:
            holders.setdefault(text, []).append(place)
    return groups


def _is_copy(first: list[str], second: list[str], shared: int) -> bool:
    longer = max(len(set(first)), len(set(second)))
    if shared >= SHARED_TURNS * longer:
        return True
    # In a short dialogue, one turn with a typo is a large share.
    return shared == longer - 1 and SequenceMatcher(None, "\n".join(first), "\n".join(second)).ratio() >= SAME_LETTERS
