"""The `row_id` cell of an exported sheet. It says which row this is, and what each of its cells held.

It holds keyed digests and no text, so it gives away no name, and fits only the character that it came from.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

from django.utils.crypto import salted_hmac

from authoring.exchange.sheet import COLUMNS

STAMP = "row_id"
MASKED = "m"


class Stamper:
    def __init__(self, character_id: int, *, masked: bool = False) -> None:
        """`masked` says that learners' names are left out of the cells that it stamps."""
        self._mark = MASKED if masked else "r"
        self._key = salted_hmac("exported row", str(character_id), algorithm="sha256").digest()

    def digest(self, cell: str) -> str:
        """Spreadsheets change line ends and trim cells, which is no edit."""
        text = "\n".join(cell.strip().splitlines())
        return text and hashlib.blake2s(text.encode(errors="replace"), key=self._key, digest_size=4).hexdigest()

    def stamp(self, kind: str, reference: str, cells: Mapping[str, str]) -> str:
        held = ".".join(self.digest(cells.get(column, "")) for column in _columns(kind))
        signed = f"{self._mark}{reference}:{held}"
        return f"{signed}:{self.digest(kind + signed)}"

    def read(self, kind: str, place: str, cells: dict[str, str]) -> "ExportedRow | None":
        """None for a row that was typed in, or that came from another character."""
        signed, _, signature = cells.get(STAMP, "").rpartition(":")
        if not signed or signature != self.digest(kind + signed):
            return None
        reference, _, digests = signed[1:].rpartition(":")
        held = dict(zip(_columns(kind), digests.split("."), strict=False))
        edits = {name: cell for name, cell in cells.items() if name in held and self.digest(cell) != held[name]}
        return ExportedRow(kind, place, reference, signed[0] == MASKED, cells, held, edits)


@dataclass(slots=True)
class ExportedRow:
    kind: str
    place: str
    reference: str
    masked: bool
    cells: dict[str, str]
    held: dict[str, str]
    """The digest of each cell as it was exported."""
    edits: dict[str, str]
    """The cells that have been changed since, cleared ones too. A column that was deleted is no change."""
    added_after: list[dict[str, str]] | None = None
    """In a dialogue: the cells of new turns that stand below this row."""


def _columns(kind: str) -> list[str]:
    return [column for column in COLUMNS[kind] if column != STAMP]
