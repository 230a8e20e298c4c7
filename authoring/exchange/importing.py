"""Imports files into a character: all of them, or nothing."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from django.contrib.auth.models import User

from authoring.base.errors import Clash, Refusal, at
from authoring.base.wording import counted, key_of
from authoring.content.models import Character
from authoring.exchange.content_merger import ContentMerger
from authoring.exchange.dialogue_merger import merge_dialogues
from authoring.exchange.edits import apply_content_edits, apply_turn_edits
from authoring.exchange.files import File, unzipped
from authoring.exchange.formats import archive, chatscript, dialogflow, qna_maker, rasa, sheets, station
from authoring.exchange.outcome import Outcome
from authoring.exchange.package import Reading
from authoring.exchange.rehearsal import rehearsal
from authoring.exchange.response_merger import merge_answers, merge_responses
from authoring.exchange.revision import merge_bot
from authoring.exchange.station_merger import merge_script_and_bank
from authoring.history.large import recording_many

ACCEPTED = (
    "Bedside reads station scripts (.docx, .pdf, .md, .txt; not from within a folder or zip), sheets (.csv, .tsv, "
    ".txt, .xlsx), ChatScript (.top, .tbl), Rasa (.yml), Dialogflow ES (.zip), QnA Maker (.tsv, .xlsx) and its own "
    ".json."
)


def read_files(files: Sequence[File], *, bot: str | None = None, character: Character | None = None) -> list[Reading]:
    """`bot` picks one of a ChatScript project's. `character` is where the readings will go, if it exists yet."""
    opened = unzipped(files)
    unread = list(opened)
    readings = chatscript.read(unread, bot=bot, character=character)
    readings += station.read(unread, character)
    # Sheets come last, since QnA Maker's exports look like them.
    for reader in (archive, rasa, dialogflow, qna_maker):
        readings += reader.read(unread)
    readings += sheets.read(unread, character.pk if character else None)
    for file in unread:
        if file.chosen:
            raise Refusal(f"{file.path}: this is not a file that Bedside can import. {ACCEPTED}")
    if not readings:
        raise Refusal(f"There is nothing to import there. {ACCEPTED}")
    ignored = {file.path for file in unread}
    readings[-1].notices += [notice for file in opened if file.path not in ignored for notice in file.encoding_notices]
    readings[-1].notices += [f"{file.path}: not in a format that Bedside reads, so it was ignored." for file in unread]
    return readings


def import_readings(
    character: Character,
    readings: Sequence[Reading],
    *,
    by: User | None,
    settle: bool = False,
    previewed: str = "",
    progress: Callable[[float], None] = lambda _: None,
) -> Outcome:
    """With `settle`, a label that was changed in an exported sheet overrules the annotators.

    `previewed` is the digest of what the author has seen. An import that would now do anything else is refused.
    """
    size, written = sum(reading.size for reading in readings), 0

    def on_step(rows: int) -> None:
        nonlocal written
        progress(min((written := written + rows) / size, 1))

    outcome = Outcome(notices=[notice for reading in readings for notice in reading.notices])
    with recording_many(character, by, size, on_step=on_step) as changes:
        content = ContentMerger(changes, outcome)
        exported = [row for reading in readings for row in reading.exported]
        edited = apply_content_edits(content, exported)
        # In this order, whatever the files' order: each stage may refer to the ones before it.
        for reading in readings:
            with at(reading.source):
                if reading.bot_import:
                    outcome.located += reading.bot_import.notices
                    merge_bot(content, reading.package, reading.bot_import)
                else:
                    content.merge(reading.package)
        others = [reading for reading in readings if not reading.bot_import]
        for reading in others:
            with at(reading.source):
                merge_responses(content, reading.package.responses)
        named = {key_of(response.name) for reading in others for response in reading.package.responses}
        merge_answers(
            content, [pair for reading in readings for pair in reading.package.answers.items()], named | edited
        )
        apply_turn_edits(content, exported, settle=settle)
        for reading in readings:
            with at(reading.source):
                merge_script_and_bank(content, reading)
            merge_dialogues(content, reading)
        if previewed and outcome.digest != previewed:
            raise Clash("Someone has changed this character since the preview, so the import would now do this.")
        sources = list(dict.fromkeys(reading.source.split(", sheet ")[0].rpartition("/")[2] for reading in readings))
        names = " and ".join(sources) if len(sources) < 3 else counted(len(sources), "file")
        changes.summary = f"Imported {names}: {outcome.summary}"
    outcome.action = changes.action
    return outcome


def preview_import(character: Character, readings: Sequence[Reading], *, by: User, settle: bool = False) -> Outcome:
    """The import itself, rehearsed."""
    with rehearsal(character) as stand_in:
        return replace(import_readings(stand_in, readings, by=by, settle=settle), action=None)


def import_files(
    character: Character, files: Sequence[File], bot: str | None, by: User | None, bank: str = ""
) -> tuple[Outcome, list[str]]:
    """What the import did, and every bot of a ChatScript project."""
    readings = read_files(files, bot=bot, character=character)
    readings[0].package.bank = bank or readings[0].package.bank
    bots = [name for reading in readings if reading.bot_import for name in reading.bot_import.bots]
    return import_readings(character, readings, by=by), bots
