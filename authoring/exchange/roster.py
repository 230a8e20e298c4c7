"""Reads a list of learners, as a school's office or a course site exports it."""

import re

from authoring.base.errors import Refusal
from authoring.base.wording import key_of, one_line, quoted
from authoring.courses.enrolling import Person
from authoring.exchange.files import File
from authoring.exchange.tables import HEADER_SEARCH, WORKBOOK_SUFFIXES, Rows, read_tables

HEADERS = {
    "name": r"(?:full |student |learner )?name|student|learner",
    "first": r"(?:first|given|fore) ?names?",
    "last": r"(?:last|family|sur) ?name",
    "email": r"(?:student )?e ?mail(?: address)?",
    "number": r"(?:student |sis user |user )?(?:id|no|number|id number)|username|matric(?:ulation)?(?: number| no)?",
}
_EMAIL = re.compile(r"[^\s<>,;()]+@[^\s<>,;()]+")


def read_roster(file: File) -> list[Person]:
    tables = read_tables(file, _header_score)
    people = [person for place, rows in tables.items() if rows for person in _people_in(place, rows)]
    if not tables and file.suffix not in WORKBOOK_SUFFIXES:
        people = [_person_on(line) for line in file.text.splitlines() if re.search(r"\w", line)]
    if not people:
        raise Refusal(f"{file.path}: no learners were found. Give a column “name”, and if you can one “email”.")
    return people


def _column(cell: str) -> str:
    words = re.sub(r"[\W_]+", " ", key_of(cell[:100])).strip()
    return next((name for name, pattern in HEADERS.items() if re.fullmatch(pattern, words)), "")


def _header_score(row: list[str]) -> int:
    return len(set(map(_column, row)) - {""})


def _people_in(place: str, rows: Rows) -> list[Person]:
    start = max(range(min(len(rows), HEADER_SEARCH)), key=lambda number: _header_score(rows[number]))
    columns, people, seen = list(map(_column, rows[start])), [], dict[str, str]()
    for number, row in enumerate(rows[start + 1 :] if any(columns) else (), start + 2):
        cells = {name: one_line(cell) for name, cell in reversed(list(zip(columns, row, strict=False))) if name}
        if not re.search(r"\w", "".join(cells.values())) or list(map(_column, row)) == columns:
            continue
        name = cells.get("name") or one_line(f"{cells.get('first', '')} {cells.get('last', '')}") or cells.get("email")
        if not name:
            raise Refusal(f"{place}, row {number}: this learner has no name.")
        for detail in filter(None, (cells.get("email"), cells.get("number"))):
            if key_of(seen.setdefault(key_of(detail), name)) != key_of(name):
                raise Refusal(f"{place}, row {number}: {quoted(detail)} also belongs to {seen[key_of(detail)]}, above.")
        people.append(Person(name, cells.get("email", ""), cells.get("number", "")))
    return people


def _person_on(line: str) -> Person:
    """A pasted line: a name, an address, or both."""
    email = found[0] if (found := _EMAIL.search(line)) else ""
    return Person(one_line(line.replace(email, "")).strip(' ,;<>()"') or email, email)
