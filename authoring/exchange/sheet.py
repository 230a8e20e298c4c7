"""A table with its header found: which kind of sheet it is, and its rows by column name."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from authoring.base.errors import Refusal
from authoring.base.wording import key_of, quoted
from authoring.exchange.files import File
from authoring.exchange.tables import HEADER_SEARCH, SEPARATORS, first_lines, read_rows, table_text
from authoring.exchange.workbooks import Rows, refuse_reformatted

COLUMNS = {
    "questions": ("question", "variant", "answer", "topic", "class", "row_id"),
    "dialogues": (
        "dialogue",
        "text",
        "question",
        "response",
        "focus",
        "known",
        "second_question",
        "kept_out",
        "row_id",
    ),
    "responses": (
        *("response", "class", "text", "topic", "focus", "speech_act", "grounding_act", "attributes"),
        *("conditions", "tags", "row_id"),
    ),
    "facts": ("fact", "value", "row_id"),
}
_REQUIRED = {"responses": {"response", "class", "text"}, "facts": {"fact", "value"}}
_NAMES = {name + plural: name for names in COLUMNS.values() for name in names for plural in ("", "s")} | {
    "dialog": "dialogue"
}
_REPEATABLE = "variant"
_ASKS = re.compile(r"[?？؟]$|^(?:what|when|where|why|who|how|do|does|is|are|can|have) ", re.IGNORECASE)
_SPOKEN = {"question", "variant", "answer", "text", "value"}


def column_name(cell: str) -> str:
    """The column that a header cell stands for, or "". `Variant 2` is one more `variant` column."""
    name = re.sub(r"[ -]", "_", key_of(cell[:100]))
    return _REPEATABLE if re.fullmatch(r"variant_?\d+", name) else _NAMES.get(name, "")


def header_score(row: list[str]) -> int:
    return len(set(map(column_name, row)) - {""})


def looks_like_sheet(file: File) -> bool:
    """Whether a text file has a sheet's header near its top, or starts with a row that is meant as one."""
    lines = [line for line in first_lines(table_text(file)) if line.strip()]
    for number, line in enumerate(lines):
        for row in (next(csv.reader([line], delimiter=separator)) for separator in SEPARATORS):
            names = set(map(column_name, row))
            is_meant = not number and (header_score(row) or "synonyms" in map(key_of, row))
            if is_meant or _kind_of(names):
                return True
    return is_faq([line.split("\t") for line in lines])


def has_header(rows: Rows) -> bool:
    return any(_kind_of(set(map(column_name, row))) for row in rows[:HEADER_SEARCH])


def is_faq(rows: Rows) -> bool:
    """Whether a table with no header has two columns, and starts with a question, as most of its rows do."""
    filled = [row for row in rows if "".join(row).strip()]
    if not filled or any(len(row) < 2 or "".join(row[2:]).strip() for row in filled):
        return False
    asks = [bool(_ASKS.search(row[0].strip())) for row in filled]
    return asks[0] and 2 * sum(asks) > len(asks)


def faq_rows(file: File) -> Rows:
    """The rows of a text file that `is_faq`, or else none."""
    text = table_text(file)
    for separator in sorted(SEPARATORS, key=lambda each: each == ","):
        with suppress(Refusal):
            if separator in first_lines(text.lstrip())[0] and is_faq(rows := read_rows(file.path, text, separator)):
                return rows
    return []


def _kind_of(columns: set[str]) -> str:
    if "text" in columns and columns & {"dialogue", "question"}:
        return "questions" if "dialogue" not in columns and columns & {"variant", "answer"} else "dialogues"
    if "question" in columns and "dialogue" not in columns:
        return "questions"
    return next((kind for kind, required in _REQUIRED.items() if columns >= required), "")


class NotASheet(Refusal):
    """The table has no header that Bedside knows."""


@dataclass(frozen=True, slots=True)
class Row:
    place: str
    cells: dict[str, str]
    variants: list[str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")


class Sheet:
    def __init__(self, name: str, rows: Rows) -> None:
        self.name, self._rows = name, rows
        self._start = max(range(min(len(rows), HEADER_SEARCH)), key=lambda number: header_score(rows[number]))
        header = rows[self._start]
        if not has_header(rows) and is_faq(rows):
            self._start, header = -1, ["question", "answer"]
        self._header = header
        self.kind = _kind_of(set(map(column_name, header)))
        if not self.kind:
            raise not_a_sheet(name)
        self.columns = [column if column in COLUMNS[self.kind] else "" for column in map(column_name, header)]
        self.notices = [
            f"{name}: the column {quoted(cell.strip())} is not used in a sheet of {self.kind}, and was ignored."
            for cell, column in zip(header, self.columns, strict=True)
            if cell.strip() and not column
        ]
        if self._start < 0:
            self.notices.append(f"{name}: there is no header row, so its two columns were read as question and answer.")
        elif any(cell.strip() for row in rows[: self._start] for cell in row):
            self.notices.append(f"{name}: the header is in row {self._start + 1}. The rows above it were ignored.")
        for column in set(self.columns) - {"", _REPEATABLE}:
            if self.columns.count(column) > 1:
                raise Refusal(f"{name}, row {self._start + 1}: two columns are called {quoted(column)}. Keep one.")

    def __iter__(self) -> Iterator[Row]:
        header = self._header
        names = list(map(column_name, header))
        for number, cells in enumerate(self._rows[self._start + 1 :], self._start + 2):
            # A table copied from a chat or a web page may end in a code fence.
            if "".join(cells).strip() in ("", "```"):
                continue
            if column_name(cells[0]) == names[0] and list(map(column_name, cells)) == names:
                continue
            place = f"{self.name}, row {number}"
            for index, cell in enumerate(cells):
                if cell.strip() and (index >= len(header) or (index and not header[index].strip())):
                    raise Refusal(
                        f"{place}: {quoted(cell.strip())} is in a column that has no name. Name the column; or, "
                        "if a cell holds a comma or semicolon, put that cell in quotation marks."
                    )
                if cell and index < len(header) and self.columns[index] in _SPOKEN:
                    refuse_reformatted(cell, place, index)
            filled = [
                (name, cell.strip()) for name, cell in zip(self.columns, cells, strict=False) if name and key_of(cell)
            ]
            variants = [
                line for name, cell in filled if name == _REPEATABLE for line in cell.splitlines() if line.strip()
            ]
            if filled:
                yield Row(place, dict(filled), variants)


def not_a_sheet(name: str) -> NotASheet:
    return NotASheet(
        f"{name}: no header row was found. A question sheet needs the column “question”; a dialogue sheet, "
        "“dialogue” and “text”; a response sheet, “response”, “class” and “text”."
    )
