"""Bedside's own JSON, which holds all of a character."""

from dataclasses import dataclass, replace

from pydantic import TypeAdapter, ValidationError

from authoring.base.errors import Refusal
from authoring.base.grouping import grouped
from authoring.base.wording import key_of
from authoring.dialogues.logs import Log
from authoring.exchange.files import File
from authoring.exchange.package import Package, Reading

VERSION = 2


@dataclass
class _Heading:
    bedside_format: int


@dataclass
class _Archive(_Heading):
    character: Package


def read(files: list[File]) -> list[Reading]:
    readings = []
    for file in [file for file in files if file.suffix == ".json" and '"bedside_format"' in file.text]:
        files.remove(file)
        try:
            if TypeAdapter(_Heading).validate_json(file.text).bedside_format > VERSION:
                raise Refusal(f"{file.path} was written by a newer Bedside. Upgrade this one to read it.")
            archive = TypeAdapter(_Archive).validate_json(file.text)
            package = _from_format_1(archive.character) if archive.bedside_format == 1 else archive.character
            readings.append(Reading(file.path, package))
        except ValidationError as error:
            fault = error.errors()[0]
            place = "".join(f", {part + 1 if isinstance(part, int) else part}" for part in fault["loc"][1:])
            raise Refusal(f"{file.path}{place}: {fault['msg']}. The file is damaged, or was edited by hand.") from None
    return readings


def _from_format_1(package: Package) -> Package:
    """Its logs name questions by the text that each had at the time, which may since have passed to another."""
    holders = grouped((key_of(question.text), question) for question in package.questions)
    for question in package.questions:
        for key in package.former_names.get(question.text, ()):
            holders[key].append(question)
    classes = {response.name: response.response_class for response in package.responses}

    def upgraded(log: Log) -> Log:
        said = {classes.get(name) for name in log.exchange.responses}

        def text_today(text: str) -> str:
            # The reply that was said tells which of them was meant.
            candidates = sorted(holders[key_of(text)], key=lambda question: question.response_class not in said)
            return candidates[0].text if candidates else text

        return log.with_ids(text_today)

    package.dialogues = [
        replace(dialogue, turns=tuple(replace(turn, log=turn.log and upgraded(turn.log)) for turn in dialogue.turns))
        for dialogue in package.dialogues
    ]
    return package


def write(package: Package) -> bytes:
    return TypeAdapter(_Archive).dump_json(_Archive(VERSION, package), indent=1, exclude_defaults=True) + b"\n"
