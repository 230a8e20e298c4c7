"""CSV and Excel as rows of text, in both directions."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, time, timedelta
from itertools import islice

import xlsxwriter
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum
from xlsxwriter.utility import xl_cell_to_rowcol

from authoring.base.errors import Refusal
from authoring.exchange.files import ZIP_FAULTS, File, open_zip

Rows = list[list[str]]
Cells = Iterable[Sequence[str | float]]

TEXT_SUFFIXES = {".csv", ".tsv", ".txt", ".tab", ""}
WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".ods"}
SEPARATORS = ",;\t|"
HEADER_SEARCH = 50
CELL_LIMIT = 10_000_000

_ERROR_CELL = re.compile(rb'c r="([A-Z]+\d+)"[^>]{0,200} t="e"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,7})"[^>/]{0,200}>')

# Spreadsheets run a CSV cell that starts like a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


class Reformatted(str):
    """A cell whose stored value is not what Excel shows: "7/10" becomes a date, and "95%" becomes 0.95."""


def read_tables(file: File, header_score: Callable[[list[str]], int]) -> dict[str, Rows]:
    """The file's tables by name, or none if no row near the top scores as a header."""
    if file.suffix in WORKBOOK_SUFFIXES:
        return _read_workbook(file)
    text = file.text.replace("\0", "")

    def score(separator: str) -> int:
        lines = islice(io.StringIO(text, newline=None), HEADER_SEARCH)
        return max((header_score(next(csv.reader([line[:10_000]], delimiter=separator))) for line in lines), default=0)

    # The header's names are known, so the separator is the one that reveals most of them.
    separator = max(SEPARATORS, key=score)
    return {file.path: _read_text(file.path, text, separator)} if score(separator) else {}


def _read_text(name: str, text: str, separator: str) -> Rows:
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


def _read_workbook(file: File) -> dict[str, Rows]:
    try:
        if file.data.startswith(b"PK"):
            _check_cells(file)
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        merges = file.suffix != ".ods"
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=merges) for name in book.sheet_names}
        shown = {sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible}
        return {
            f"{file.path}, sheet “{name}”": _rows_of(sheet, merges) if name in shown else []
            for name, sheet in sheets.items()
        }
    except (CalamineError, *ZIP_FAULTS):
        raise Refusal(f"{file.path} cannot be read as a workbook. Save it again as .xlsx, with no password.") from None


def _check_cells(file: File) -> None:
    """Calamine reads an error as blank. It holds a sheet as a full grid, so a far, stray cell takes all the memory."""
    archive = open_zip(file)
    for name in archive.namelist():
        data = archive.read(name)
        if failed := _ERROR_CELL.search(data):
            raise Refusal(f"{file.path}: the cell {failed[1].decode()} holds a formula’s error. Correct or clear it.")
        if cells := _FILLED_CELL.findall(data):
            column = max((letters for letters, _ in cells), key=lambda letters: (len(letters), letters)).decode()
            row = max(int(digits) for _, digits in cells)
            if row * (xl_cell_to_rowcol(f"{column}1")[1] + 1) > CELL_LIMIT:
                raise Refusal(
                    f"{file.path} has a sheet that reaches to column {column} and row {row:,}, which is more than "
                    f"{CELL_LIMIT:,} cells. Delete any stray cells far from the table."
                )


def _rows_of(sheet: CalamineSheet, merges: bool) -> Rows:
    """A cell that is merged downwards counts in each of its rows."""
    rows = [list(map(_shown, row)) for row in sheet.to_python(skip_empty_area=False)]
    for (top, column), (bottom, _) in sheet.merged_cell_ranges if merges else ():
        for row in rows[top + 1 : bottom + 1]:
            row[column : column + 1] = rows[top][column : column + 1]
    return rows


def _shown(cell: object) -> str:
    if isinstance(cell, date | time | timedelta) or (isinstance(cell, float) and 0 < abs(cell) < 1):
        return Reformatted(cell)
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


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
