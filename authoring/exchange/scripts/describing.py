"""Gives each line of a script its subject, its aspect and a question, through the bank."""

import re
from collections.abc import Sequence
from dataclasses import replace

from authoring.base.wording import WORDING_LIMIT, key_of
from authoring.exchange.scripts.inline import without_asked_mark
from authoring.exchange.scripts.lines import joined
from authoring.exchange.scripts.station import Entry
from ranking.bank import Bank, Description, Line, describe_lines

JOINED_WORDS = 50
"""Sentences of prose about one thing are joined into one reply, up to this length."""
_PROSE_LABELS = {
    "Name and age": r"^(?:I am|I'm|My name is) [A-Z][\w.'’-]+\b.*\b\d\d?[ -]years?[ -]old",
    "Name": r"^My name is ",
    "Patient's question": r"^[^.]*\?$",
    "Reason for visit": r"\b(?:come (?:in|to)|(?:am|is) here|present(?:s|ing)?)\b.*\b(?:because|with|about)\b",
    "Allergies": r"(?i)^(?:nkda|nka)\b|\ballergic to\b",
}
"""What the form of a sentence says, where the things that it names would mislead."""


def with_prose_joined(bank: Bank, entries: Sequence[Entry]) -> list[Entry]:
    """A sentence with no label goes with the one before, if it is about the same thing or about nothing new."""
    entries = list(map(_labelled, entries))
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
        is_about_them = re.match(r"(?:He|She|They)\b", entry.text) and entry.flag != "third person" and not last.label
        is_same = is_same or bool(is_about_them and bank.frame(last.text).people)
        is_short = len(f"{last.text} {entry.text}".split()) <= JOINED_WORDS
        if may_join and (is_same or is_empty) and is_short and entry.label in ("", last.label):
            result[-1] = joined(last, entry)
        else:
            result.append(entry)
            before = about
    return result


def _labelled(entry: Entry) -> Entry:
    if entry.role != "line" or entry.label or entry.question:
        return entry
    label = next((label for label, sign in _PROSE_LABELS.items() if re.search(sign, entry.words or entry.text)), "")
    return replace(entry, label=label)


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
