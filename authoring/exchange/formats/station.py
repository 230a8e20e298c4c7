"""Reads a station script from Word, PDF, Markdown or plain text."""

from authoring.base.errors import Refusal, at
from authoring.content.models import Character
from authoring.exchange.files import File
from authoring.exchange.package import Package, Reading
from authoring.exchange.scripts.describing import described, with_prose_joined
from authoring.exchange.scripts.documents import OTHER_DOCUMENTS, SUFFIXES, script_text
from authoring.exchange.scripts.reader import read_script
from authoring.exchange.scripts.station import Station
from authoring.exchange.sheet import looks_like_sheet
from authoring.exchange.tables import TEXT_SUFFIXES
from authoring.stations.values import bank_for
from ranking.bank import BANKS

NO_LINES = (
    "no line for the patient was found. A script has lines such as “Onset: It started on Monday.”, "
    "and a sheet needs a header row with the column “question”."
)


def is_station(file: File) -> bool:
    """In a folder or zip, a document is as likely a readme or a handout."""
    is_document = file.chosen and file.suffix in SUFFIXES | OTHER_DOCUMENTS
    return file.is_pasted or (is_document and not (file.suffix in TEXT_SUFFIXES and looks_like_sheet(file)))


def pasted(text: str) -> File:
    if not text.strip():
        raise Refusal("Paste the script first.")
    return File("the pasted script", text.encode(errors="ignore"), is_pasted=True)


def read(files: list[File], character: Character | None = None) -> list[Reading]:
    readings = []
    for file in list(filter(is_station, files)):
        files.remove(file)
        readings.append(reading_of(file.path, read_station(file, character)))
    return readings


def read_station(file: File, character: Character | None) -> Station:
    notices: list[str] = []
    with at(file.path):
        station = read_script(script_text(file, notices))
        if not any(line.label or line.heading or line.flag != "terse" for line in station.lines):
            raise Refusal(NO_LINES)
    bank = bank_for(character)
    return Station(described(bank, with_prose_joined(bank, station.entries)), notices + station.notices)


def reading_of(source: str, station: Station) -> Reading:
    notices = [f"{source}: {notice}" for notice in station.notices]
    return Reading(source, Package(bank=BANKS[0]), notices, station=station.entries)
