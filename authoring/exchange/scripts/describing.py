"""Gives each line of a script its subject, its aspect and a question, through the bank."""

from collections.abc import Sequence
from dataclasses import replace

from authoring.base.wording import WORDING_LIMIT, key_of
from authoring.exchange.scripts.inline import without_asked_mark
from authoring.exchange.scripts.lines import joined
from authoring.exchange.scripts.station import Entry
from ranking.bank import Bank, Description, Line, describe_lines

JOINED_WORDS = 50
"""Sentences of prose about one thing are joined into one reply, up to this length."""


def with_prose_joined(bank: Bank, entries: Sequence[Entry]) -> list[Entry]:
    """A sentence with no label goes with the one before, if it is about the same thing or about nothing new."""
    descriptions = iter(_descriptions(bank, entries))
    result: list[Entry] = []
    before = None
    for entry in entries:
        if entry.role != "line":
            result.append(entry)
            continue
        found, last = next(descriptions), result[-1] if result else entry
        about = found.subject, found.aspect
        may_join = before and last.role == "line" and last.heading == entry.heading and not entry.question
        may_join = may_join and not without_asked_mark(entry.label)[0] and bool(last.words) == bool(entry.words)
        is_same = about == before and not without_asked_mark(last.label)[0]
        is_empty = not (bank.frame(entry.text).named or bank.aspects_answered(entry.text))
        is_short = len(f"{last.text} {entry.text}".split()) <= JOINED_WORDS
        if may_join and (is_same or is_empty) and is_short and entry.label in ("", last.label):
            result[-1] = joined(last, entry)
        else:
            result.append(entry)
            before = about
    return result


def described(bank: Bank, entries: Sequence[Entry]) -> list[Entry]:
    """A line that already has a suggested question keeps it."""
    descriptions = iter(_descriptions(bank, entries))
    taken = {key_of(entry.question or entry.suggested) for entry in entries if entry.role == "line"}
    result = []
    for place, entry in enumerate(entries, 1):
        if entry.role == "line" and (found := next(descriptions)) and not entry.suggested:
            question = found.question[:WORDING_LIMIT]
            if key_of(question) in taken and not entry.question:
                question = f"{question[: WORDING_LIMIT - 10]} ({place})"
            entry = replace(entry, suggested=question, subject=found.subject, aspect=found.aspect)
        result.append(entry)
    return result


def _descriptions(bank: Bank, entries: Sequence[Entry]) -> list[Description]:
    lines = [
        Line(without_asked_mark(entry.heading)[0], without_asked_mark(entry.label)[0], entry.words or entry.text)
        for entry in entries
        if entry.role == "line"
    ]
    return describe_lines(bank, lines)
