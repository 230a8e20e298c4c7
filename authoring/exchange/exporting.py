"""Writes a character out, in the format that a file's suffix asks for."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from authoring.base.errors import Refusal
from authoring.content.locking import read_consistently
from authoring.content.models import Character
from authoring.dialogues.privacy import without_name
from authoring.exchange.formats import archive, chatscript, rasa_writer, sheet_writer
from authoring.exchange.gather import gather_content, gather_dialogues
from authoring.exchange.package import LoggedDialogue, LoggedTurn, Package
from authoring.exchange.scripts import writer as script_writer
from authoring.exchange.stamps import Stamper


@dataclass(frozen=True, slots=True)
class Format:
    label: str
    description: str
    write: Callable[..., bytes]
    has_dialogues: bool = False
    has_logs: bool = False
    is_sheet: bool = False


# Longer endings come first.
FORMATS = {
    ".xlsx": Format("Excel workbook", "Questions, dialogues and responses", sheet_writer.workbook, True, is_sheet=True),
    ".dialogues.csv": Format(
        "Dialogue sheet", "Turns and their annotations", sheet_writer.dialogue_csv, True, is_sheet=True
    ),
    ".csv": Format(
        "Question sheet", "Questions, variants, answers and topics", sheet_writer.question_csv, is_sheet=True
    ),
    ".md": Format("Station script", "The briefing, lines, notes and mark scheme", script_writer.write),
    ".top": Format("ChatScript", "Concepts, questions, patterns, answers and facts", chatscript.write),
    ".yml": Format("Rasa", "Intents, examples, responses and rules", rasa_writer.write),
    ".json": Format("Everything", "All content and logs, to move to another Bedside", archive.write, True, True),
}


def export_character(character: Character, filename: str, *, names: bool = True) -> bytes:
    """With `names=False`, learners' and annotators' names are left out, also where a turn says them."""
    chosen = next((chosen for ending, chosen in FORMATS.items() if filename.lower().endswith(ending)), None)
    if chosen is None:
        raise Refusal(f"{filename}: the name must end in one of {', '.join(FORMATS)}, which sets the format.")

    def gather() -> Package:
        dialogues = gather_dialogues(character, logs=chosen.has_logs) if chosen.has_dialogues else []
        return replace(gather_content(character, ids=chosen.has_logs or chosen.is_sheet), dialogues=dialogues)

    package = read_consistently(character, gather)
    if not names:
        package.dialogues = [anonymous(dialogue) for dialogue in package.dialogues]
    return chosen.write(package, Stamper(character.pk, masked=not names)) if chosen.is_sheet else chosen.write(package)


def anonymous(dialogue: LoggedDialogue) -> LoggedDialogue:
    def scrubbed(turn: LoggedTurn) -> LoggedTurn:
        text = without_name(turn.text, dialogue.learner)
        log = turn.log and replace(turn.log, exchange=replace(turn.log.exchange, text=text))
        return replace(turn, text=text, log=log, labels=tuple(replace(label, author="") for label in turn.labels))

    name = without_name(dialogue.name, dialogue.learner)
    return replace(dialogue, name=name, learner="", turns=tuple(map(scrubbed, dialogue.turns)))
