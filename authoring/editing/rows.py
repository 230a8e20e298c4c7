"""Getting hold of the rows that a verb changes."""

from collections.abc import Iterable
from typing import TypeVar

from authoring.base.errors import Refusal
from authoring.base.rows import Row, among
from authoring.base.wording import key_of, one_line, quoted
from authoring.content.models import Named
from authoring.history.recorder import Recorder

NamedRow = TypeVar("NamedRow", bound=Named)


def ensure_named(changes: Recorder, table: type[NamedRow], names: Iterable[str]) -> dict[str, NamedRow]:
    """A row for each name, by key, made if it is new. Blank names are left out."""
    wanted: dict[str, str] = {}
    for name in names:
        wanted.setdefault(key_of(name), one_line(name))
    wanted.pop("", None)
    rows = {row.key: row for row in among(table._base_manager.filter(character=changes.character), "key", wanted)}
    new = (table(character=changes.character, name=name, key=key) for key, name in wanted.items() if key not in rows)
    return rows | {row.key: row for row in changes.create(new)}


def current(row: Row) -> Row:
    """The row as it is now, for use once the character is locked."""
    if found := type(row)._base_manager.filter(pk=row.pk).first():
        return found
    raise Refusal(f"Someone has just deleted or merged {quoted(str(row))}. The History page can undo that.")
