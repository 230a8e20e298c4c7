"""Brings a package's bank, its additions to that, and its script's passages into a character."""

from dataclasses import asdict
from typing import Any

from authoring.base.errors import Refusal
from authoring.base.wording import checked_prose, one_line, quoted
from authoring.editing.bank import checked_entry, use_bank
from authoring.exchange.content_merger import ContentMerger
from authoring.exchange.package import Reading
from authoring.exchange.scripts.merging import merge_station
from authoring.stations.models import BankAddition, Passage
from authoring.stations.values import UNSPOKEN_FLAGS, bank_extension


def merge_script_and_bank(content: ContentMerger, reading: Reading) -> None:
    changes, outcome, package = content.changes, content.outcome, reading.package
    if package.bank and use_bank(changes, package.bank):
        outcome.replace("setting", "bank", "off", package.bank)
    if package.bank_additions:
        known = bank_extension(content.character)
        entries = [entry for entry in dict.fromkeys(map(checked_entry, package.bank_additions)) if entry not in known]
        rows = changes.create(BankAddition.of(content.character, entry) for entry in entries)
        outcome.added["bank addition"] += len(rows)
    if package.passages:
        _merge_passages(content, reading)
    if reading.station:
        merge_station(content, reading.station)


def _merge_passages(content: ContentMerger, reading: Reading) -> None:
    """A question that has a line here keeps that one."""

    def identity(row: Passage) -> tuple[object, ...]:
        return row.kind, row.question_id, "" if row.kind in ("line", "briefing", "title") else row.text

    known, new = set(map(identity, content.character.passages.all())), []
    for position, passage in enumerate(reading.package.passages):
        if passage.kind not in Passage.Kind.values or (passage.kind == "line" and not passage.question):
            raise Refusal(f"The script’s passage {quoted(passage.text)} is of no known kind, or lacks its question.")
        values: dict[str, Any] = asdict(passage) | {
            "question": content.questions[passage.question] if passage.question else None
        }
        values |= {name: checked_prose(values[name], "passage") for name in ("text", "words")}
        values |= {name: one_line(values[name]) for name in ("heading", "label")}
        values["flag"] = passage.flag if passage.flag in UNSPOKEN_FLAGS else ""
        values["part"] = min(max(passage.part, 0), len(reading.package.passages))
        row = Passage(character=content.character, position=position, **values)
        new += [row] if identity(row) not in known else []
    content.outcome.added["script passage"] += len(content.changes.create(new))
