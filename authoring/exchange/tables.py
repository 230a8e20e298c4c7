"""CSV and Excel as rows of text, in both directions."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Mapping, Sequence

import xlsxwriter

from authoring.base.errors import Refusal
from authoring.exchange.files import File
from authoring.exchange.workbooks import Rows, read_workbook

Cells = Iterable[Sequence[str | float]]

TEXT_SUFFIXES = {".csv", ".tsv", ".txt", ".tab", ""}
WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".ods"}
SEPARATORS = ",;\t|"
HEADER_SEARCH = 50
ROW_LIMIT = 2**20
"""As many as Excel has."""

# Spreadsheets run a CSV cell that starts like a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def read_tables(file: File, header_score: Callable[[list[str]], int]) -> dict[str, Rows]:
    """The file's tables by name, or none if no row near the top scores as a header."""
    if file.suffix in WORKBOOK_SUFFIXES:
        return read_workbook(file)
    text = table_text(file)

    def score(separator: str) -> int:
        lines = first_lines(text)
        return max((header_score(next(csv.reader([line], delimiter=separator))) for line in lines), default=0)

    # The header's names are known, so the separator is the one that reveals most of them.
    separator = max(SEPARATORS, key=score)
    return {file.path: read_rows(file.path, text, separator)} if score(separator) else {}


def table_text(file: File) -> str:
    text = file.trimmed_text
    if (rows := max(text.count("\n"), text.count("\r"))) > ROW_LIMIT:
        raise Refusal(f"{file.path} has {rows:,} rows; the limit is {ROW_LIMIT:,}. Delete the empty ones, or split it.")
    return text


def first_lines(text: str) -> list[str]:
    """Those among which a header may stand."""
    return [line[:10_000] for line in re.split("\r\n|\r|\n", text, maxsplit=HEADER_SEARCH)[:HEADER_SEARCH]]


def read_rows(name: str, text: str, separator: str) -> Rows:
    rows: Rows = []
    try:
        for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True, skipinitialspace=True):
            rows.append([cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in row])
    except csv.Error as error:
        cause = "a cell is far too long, or " if "limit" in str(error) else ""
        raise Refusal(
            f'{name}, row {len(rows) + 1}: {cause}a quotation mark (") is not closed, or has text after it. '
            "Put the whole cell in quotation marks, and double any that are part of it."
        ) from None
    return rows


def write_csv(rows: Cells) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row] for row in rows
    )
    # Without the byte order mark, Excel garbles letters outside ASCII.
    needs_mark = not text.getvalue().isascii()
    return text.getvalue().encode("utf-8-sig" if needs_mark else "utf-8")


def write_workbook(sheets: Mapping[str, Cells]) -> bytes:
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, 9, 36)
            for number, row in enumerate(rows):
                for column, cell in enumerate(row):
                    write = sheet.write_string if isinstance(cell, str) else sheet.write_number
                    if cell != "" and write(number, column, cell, None if number else bold):
                        raise Refusal(f"Row {number + 1} of the {name} sheet does not fit in Excel. Export .json.")
    return output.getvalue()
