"""LibreOffice's workbooks, which store each cell's text as it is shown, and a run of like cells or rows only once."""

from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from xlsxwriter.utility import xl_rowcol_to_cell

from authoring.exchange.files import File, open_zip
from authoring.exchange.workbooks.cells import Rows, check_reach, refuse_error

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_VALUE_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}


def is_one(file: File) -> bool:
    return file.data.startswith(b"PK") and "content.xml" in open_zip(file).namelist()


def read(file: File) -> dict[str, Rows]:
    content = ElementTree.fromstring(open_zip(file).read("content.xml"))
    hidden = {
        style.get(f"{_STYLE}name")
        for style in content.iter(f"{_STYLE}style")
        if any(each.get(f"{_TABLE}display") == "false" for each in style)
    }
    return {
        table.attrib[f"{_TABLE}name"]: [] if table.get(f"{_TABLE}style-name") in hidden else _rows(file.path, table)
        for table in content.iter(f"{_TABLE}table")
    }


def _rows(path: str, table: Element) -> Rows:
    """A cell that is merged downwards counts in each of its rows."""
    runs, top = [], 0
    for row in table.iter(f"{_TABLE}table-row"):
        height, left = _count(row, "number-rows-repeated"), 0
        for cell in row:
            width = _count(cell, "number-columns-repeated")
            if cell.get(_VALUE_TYPE) == "error":
                raise refuse_error(path, xl_rowcol_to_cell(top, left))
            if (text := "\n".join(map(_text, cell.iterfind(f"{_TEXT}p")))).strip():
                runs.append((range(top, top + max(height, _count(cell, "number-rows-spanned"))), left, width, text))
            left += width
        top += height
    height = max((numbers.stop for numbers, *_ in runs), default=0)
    columns = max((left + width for _, left, width, _ in runs), default=1)
    check_reach(path, height, columns, filled=len(runs))
    rows: Rows = [[] for _ in range(height)]
    for numbers, left, width, text in runs:
        for number in numbers:
            rows[number] = rows[number] or [""] * columns
            rows[number][left : left + width] = [text] * width
    return rows


def _count(element: Element, name: str) -> int:
    return max(int(element.get(_TABLE + name, 1)), 1)


def _text(element: Element) -> str:
    inner = "".join(_text(child) + (child.tail or "") for child in element)
    return _SPACES.get(element.tag, "") + (element.text or "") + inner
