"""What a cell shows, and how far a sheet may reach."""

import re
from datetime import date, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

from xlsxwriter.utility import xl_col_to_name

from authoring.base.errors import Refusal
from authoring.base.wording import quoted

Rows = list[list[str]]

CELL_LIMIT = 10_000_000
SPARSE_CELL_LIMIT = 2_000_000
"""The limit for a sheet in which hardly one cell in a hundred is filled."""
EXCEL_DIGITS = 15

_LITERALS = r'(?:"[^"]*"|\\.|\[\$[^\]]*\]|[_*].|[$£€¥₹ ()+-])*'
_PLAIN_FORMAT = re.compile(rf"({_LITERALS})([#,]*0*)(?:\.(0+))?(%?)({_LITERALS})")


class Reformatted(str):
    """A cell whose stored value is not what Excel shows: "7/10" has become a date, or a fraction."""


def shown(cell: object, number_format: str = "General") -> str:
    if isinstance(cell, date | time | timedelta):
        return Reformatted(cell)
    if isinstance(cell, bool) or not isinstance(cell, int | float):
        return str(cell)
    plain = f"{cell:.{EXCEL_DIGITS}g}"
    if number_format.casefold() in ("general", "@", ""):
        return plain
    positive, *others = number_format.split(";")
    found = _PLAIN_FORMAT.fullmatch(positive)
    if not found or not found[2].endswith(("0", "#")) or (cell <= 0 and others) or cell < 0 or "e" in plain:
        return Reformatted(plain)
    before, whole, decimals, percent, after = found.groups("")
    number = Decimal(plain) * (100 if percent else 1)
    rounded = number.quantize(Decimal(f"1e-{len(decimals)}"), ROUND_HALF_UP, Context(prec=len(positive) + 30))
    digits = f"{rounded:{',' if ',' in whole else ''}f}".zfill(whole.count("0") + bool(decimals) + len(decimals))
    return f"{_literal(before)}{digits}{percent}{_literal(after)}".strip()


def _literal(part: str) -> str:
    return re.sub(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|[_*].', lambda found: "".join(found.groups("")), part)


def refuse_reformatted(cell: str, place: str, column: int) -> None:
    if isinstance(cell, Reformatted):
        raise Refusal(
            f"{place}, column {xl_col_to_name(column)}: Excel holds {quoted(cell)} as a date, a time or a number, and "
            "shows it in another way. Format the column as Text, and type the cell again."
        )


def check_reach(path: str, rows: int, columns: int, filled: int) -> None:
    """A sheet is held as a full grid, so one far, stray cell could take all the memory."""
    limit = SPARSE_CELL_LIMIT if 100 * filled < rows * columns else CELL_LIMIT
    if rows * columns > limit:
        raise Refusal(
            f"{path} has a sheet that reaches to column {xl_col_to_name(columns - 1)} and row {rows:,}, which is more "
            f"than {limit:,} cells. Delete any stray cells far from the table."
        )


def refuse_error(path: str, cell: str) -> Refusal:
    return Refusal(f"{path}: the cell {cell} holds a formula’s error. Correct or clear it.")
