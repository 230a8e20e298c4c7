"""Matches patterns against one sentence, in the way that the engine does.

The engine never backtracks. Each word takes its first place after the word before, a choice takes its first option that
fits, and only a sequence that may start anywhere is tried again, further on. Those retries are remembered, so the time
is polynomial in the lengths of the pattern and the sentence.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from ranking.chatscript.patterns import ANY_LENGTH, Gap, Group, Mark, Node, Not, Term

ANYWHERE = 2 * ANY_LENGTH


class Progress(NamedTuple):
    """How far a match has come."""

    position: int
    slack: int
    """How many words may be skipped before the next one."""
    first: int = -1
    """Where the first matched word stands."""
    words: int = 0


@dataclass(slots=True)
class Sentence:
    length: int
    is_question: bool
    starts: dict[str, int]
    """For each term's key, a bit for every position where it starts."""
    ends: dict[tuple[str, int], int]
    """Where the longest phrase with that key and start ends."""
    in_topic: bool = False
    retried: dict[tuple[int, int], Progress | None] = field(default_factory=dict)


def match_sentence(pattern: Group, sentence: Sentence) -> Progress | None:
    """The pattern's fact tests must have been replaced by their values."""
    sentence.retried.clear()
    return _match(pattern, sentence, 0, ANYWHERE)


def _match(node: Node, sentence: Sentence, position: int, slack: int) -> Progress | None:
    if type(node) is Term:
        later = sentence.starts.get(node.key, 0) >> position
        skipped = (later & -later).bit_length() - 1
        if not 0 <= skipped <= slack:
            return None
        start = position + skipped
        end = sentence.ends.get((node.key, start), start + 1)
        return Progress(end, 0, start, end - start)
    if type(node) is Group:
        if node.kind == "(":
            return _sequence(node, sentence, position, slack)
        if node.kind == "<<":
            return _any_order(node, sentence)
        starts = sentence.starts
        for item in node.items:
            if (type(item) is not Term or item.key in starts) and (step := _match(item, sentence, position, slack)):
                return step
        return Progress(position, slack) if node.kind == "{" else None
    if type(node) is Not:
        reach = 0 if node.next_only else ANYWHERE if type(node.item) is Term else slack
        return None if _match(node.item, sentence, position, reach) else Progress(position, slack)
    if type(node) is Gap:
        if node.both_ways:
            back = max(position - node.words - 2, 0)
            return Progress(back, position - back + node.words)
        if not node.exact:
            return Progress(position, max(slack, node.words))
        return Progress(position + node.words, 0, position) if position + node.words <= sentence.length else None
    assert type(node) is Mark
    if node.kind == "<":
        return Progress(0, 0)
    if node.kind == ">":
        return Progress(sentence.length, 0) if sentence.length - position <= slack else None
    holds = sentence.is_question if node.kind == "?" else node.kind == "~" and sentence.in_topic
    return Progress(position, slack) if holds else None


def _sequence(group: Group, sentence: Sentence, position: int, slack: int) -> Progress | None:
    if slack != ANYWHERE:
        return _in_order(group, sentence, position, slack)[0]
    tried = []
    while (key := (id(group), position)) not in sentence.retried:
        step, first = _in_order(group, sentence, position, slack)
        if step is None and first >= position:
            tried.append(key)
            position = first + 1
        else:
            sentence.retried[key] = step
    step = sentence.retried[key]
    for key in tried:
        sentence.retried[key] = step
    return step


def _in_order(group: Group, sentence: Sentence, position: int, slack: int) -> tuple[Progress | None, int]:
    """The match, and where its first word stood even if it failed later; -1 if a retry cannot help."""
    first, words, anchored = -1, 0, False
    for item in group.items:
        step = _match(item, sentence, position, slack)
        if step is None:
            return None, -1 if anchored else first
        if first < 0:
            first = step.first
            anchored = anchored or (type(item) is Mark and item.kind == "<")
        position, slack = step.position, step.slack
        words += step.words
    return Progress(position, slack, first, words), first


def _any_order(group: Group, sentence: Sentence) -> Progress | None:
    words = 0
    for item in group.items:
        step = _match(item, sentence, 0, ANYWHERE)
        if step is None:
            return None
        words += step.words
    return Progress(0, ANYWHERE, -1, words)
