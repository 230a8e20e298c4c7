"""Reads a workbook's sheets as the text that their cells show."""

from authoring.base.errors import Refusal
from authoring.exchange.files import ZIP_FAULTS, File
from authoring.exchange.workbooks import excel, open_document
from authoring.exchange.workbooks.cells import Reformatted, Rows, refuse_reformatted

__all__ = ["Reformatted", "Rows", "read_workbook", "refuse_reformatted"]


def read_workbook(file: File) -> dict[str, Rows]:
    """By each sheet's place, for messages. A hidden sheet has no rows, and an empty row no cells."""
    try:
        sheets = open_document.read(file) if open_document.is_one(file) else excel.read(file)
    except (*excel.FAULTS, *ZIP_FAULTS, LookupError, SyntaxError):
        raise Refusal(f"{file.path} cannot be read as a workbook. Save it again as .xlsx, with no password.") from None
    return {f"{file.path}, sheet “{name}”": rows for name, rows in sheets.items()}
