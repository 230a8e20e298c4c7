"""Bedside's own JSON, which holds all of a character."""

from dataclasses import dataclass

from pydantic import TypeAdapter, ValidationError

from authoring.base.errors import Refusal
from authoring.exchange.files import File
from authoring.exchange.package import Package, Reading

VERSION = 1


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
            readings.append(Reading(file.path, TypeAdapter(_Archive).validate_json(file.text).character))
        except ValidationError as error:
            fault = error.errors()[0]
            place = "".join(f", {part + 1 if isinstance(part, int) else part}" for part in fault["loc"][1:])
            raise Refusal(f"{file.path}{place}: {fault['msg']}. The file is damaged, or was edited by hand.") from None
    return readings


def write(package: Package) -> bytes:
    return TypeAdapter(_Archive).dump_json(_Archive(VERSION, package), indent=1, exclude_defaults=True) + b"\n"
