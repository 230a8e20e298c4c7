"""Imports files into a character: all of them, or nothing."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction

from authoring.base.errors import Refusal, at
from authoring.base.wording import counted, key_of
from authoring.content.models import Character
from authoring.exchange.content_merger import ContentMerger
from authoring.exchange.dialogue_merger import merge_dialogues
from authoring.exchange.files import File, unzipped
from authoring.exchange.formats import archive, chatscript, dialogflow, qna_maker, rasa, sheets
from authoring.exchange.outcome import Outcome
from authoring.exchange.package import Reading
from authoring.exchange.response_merger import merge_answers, merge_responses
from authoring.exchange.revision import merge_script
from authoring.history.recorder import recording

ACCEPTED = (
    "Bedside reads sheets (.csv, .tsv, .txt, .xlsx), ChatScript (.top, .tbl), Rasa (.yml), Dialogflow ES (.zip), "
    "QnA Maker (.tsv, .xlsx) and its own .json."
)


def read_files(files: Sequence[File], *, bot: str | None = None, character: Character | None = None) -> list[Reading]:
    """`bot` picks one of a ChatScript project's. `character` is where the readings will go, if it exists yet."""
    unread = unzipped(files)
    readings = chatscript.read(unread, bot=bot, character=character)
    # Sheets come last, since QnA Maker's exports look like them.
    for reader in (archive, rasa, dialogflow, qna_maker, sheets):
        readings += reader.read(unread)
    for file in unread:
        if file.chosen:
            raise Refusal(f"{file.path}: this is not a file that Bedside can import. {ACCEPTED}")
    if not readings:
        raise Refusal(f"There is nothing to import there. {ACCEPTED}")
    readings[-1].notices += [f"{file.path}: not in a format that Bedside reads, so it was ignored." for file in unread]
    return readings


def import_readings(character: Character, readings: Sequence[Reading], *, by: User | None) -> Outcome:
    outcome = Outcome(notices=[notice for reading in readings for notice in reading.notices])
    with recording(character, by) as changes:
        content = ContentMerger(changes, outcome)
        # In this order, whatever the files' order: each stage may refer to the ones before it.
        for reading in readings:
            with at(reading.source):
                if reading.script:
                    outcome.located += reading.script.notices
                    merge_script(content, reading.package, reading.script)
                else:
                    content.merge(reading.package)
        others = [reading for reading in readings if not reading.script]
        for reading in others:
            with at(reading.source):
                merge_responses(content, reading.package.responses)
        named = {key_of(response.name) for reading in others for response in reading.package.responses}
        merge_answers(content, [pair for reading in readings for pair in reading.package.answers.items()], named)
        for reading in readings:
            merge_dialogues(content, reading)
        sources = list(dict.fromkeys(reading.source.split(", sheet ")[0].rpartition("/")[2] for reading in readings))
        names = " and ".join(sources) if len(sources) < 3 else counted(len(sources), "file")
        changes.summary = f"Imported {names}: {outcome.summary}"
    outcome.action = changes.action
    return outcome


def preview_import(character: Character, readings: Sequence[Reading], *, by: User) -> Outcome:
    """The import itself, rolled back, so that a preview can never differ from what follows."""
    with transaction.atomic():
        outcome = import_readings(Character.objects.get(pk=character.pk), readings, by=by)
        transaction.set_rollback(True)
    return outcome
