"""Excel's workbooks. Calamine reads their values, but not the formats in which numbers are shown."""

import io
import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from xml.etree import ElementTree
from zipfile import ZipFile

import xlrd
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum
from xlrd.compdoc import CompDocError
from xlrd.formatting import std_format_strings
from xlsxwriter.utility import xl_cell_to_rowcol

from authoring.exchange.files import File, open_zip
from authoring.exchange.workbooks.cells import Rows, check_reach, refuse_error, shown

FAULTS = (CalamineError, xlrd.XLRDError, CompDocError)

Formats = Mapping[tuple[int, int], str]

_ERROR_CELL = re.compile(rb'c r="([A-Z]+\d+)"[^>]{0,200} t="e"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,7})"[^>/]{0,200}>')
_STYLED_NUMBER = re.compile(rb'c r="([A-Z]{1,3}\d{1,7})"(?![^>]{0,200} t="[^n])[^>/]{0,200} s="(\d+)"[^>/]{0,200}>')


def read(file: File) -> dict[str, Rows]:
    is_zip = file.data.startswith(b"PK")
    if is_zip:
        _check_cells(file)
    book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
    formats = _xlsx_formats(open_zip(file)) if is_zip else _xls_formats(file)
    return {
        sheet.name: _rows_of(book.get_sheet_by_name(sheet.name, load_merged_cells=True), formats.get(sheet.name, {}))
        if sheet.visible == SheetVisibleEnum.Visible
        else []
        for sheet in book.sheets_metadata
    }


def _check_cells(file: File) -> None:
    """Calamine would read an error as blank."""
    archive = open_zip(file)
    for name in archive.namelist():
        data = archive.read(name)
        if failed := _ERROR_CELL.search(data):
            raise refuse_error(file.path, failed[1].decode())
        if cells := _FILLED_CELL.findall(data):
            column = max((letters for letters, _ in cells), key=lambda letters: (len(letters), letters)).decode()
            rows = max(int(digits) for _, digits in cells)
            check_reach(file.path, rows, xl_cell_to_rowcol(f"{column}1")[1] + 1, len(cells))


def _xlsx_formats(archive: ZipFile) -> dict[str, Formats]:
    paths = {PurePosixPath(name).name: name for name in archive.namelist()}
    if "styles.xml" not in paths:
        return {}
    styles, book, links = (
        ElementTree.fromstring(archive.read(paths[name]))
        for name in ("styles.xml", "workbook.xml", "workbook.xml.rels")
    )
    codes = std_format_strings | {
        int(each.attrib["numFmtId"]): each.attrib["formatCode"] for each in styles.iterfind("{*}numFmts/*")
    }
    by_style = [codes.get(int(each.get("numFmtId", 0)), "unknown") for each in styles.iterfind("{*}cellXfs/*")]
    targets = {link.attrib["Id"]: PurePosixPath(link.attrib["Target"]).name for link in links}
    formats: dict[str, Formats] = {}
    for sheet in book.iterfind("{*}sheets/*"):
        link = next(value for name, value in sheet.attrib.items() if name.endswith("}id"))
        numbers = _STYLED_NUMBER.findall(archive.read(paths[targets[link]]))
        formats[sheet.attrib["name"]] = {
            xl_cell_to_rowcol(cell.decode()): by_style[int(style)] for cell, style in numbers
        }
    return formats


def _xls_formats(file: File) -> dict[str, Formats]:
    book = xlrd.open_workbook(file_contents=file.data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    return {
        sheet.name: {
            (row, column): book.format_map[book.xf_list[cell.xf_index].format_key].format_str or ""
            for row, cells in enumerate(sheet.get_rows())
            for column, cell in enumerate(cells)
            if cell.ctype == xlrd.XL_CELL_NUMBER
        }
        for sheet in book.sheets()
    }


def _rows_of(sheet: CalamineSheet, formats: Formats) -> Rows:
    """A cell that is merged downwards counts in each of its rows."""
    rows = [
        [shown(cell, formats.get((number, column), "General")) for column, cell in enumerate(row)]
        if row.count("") < len(row)
        else []
        for number, row in enumerate(sheet.to_python(skip_empty_area=False))
    ]
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in filter(None, rows[top + 1 : bottom + 1]):
            row[column : column + 1] = rows[top][column : column + 1] or [""]
    return rows
