"""Edits in an exported response or fact sheet."""

from collections.abc import Mapping
from typing import Any

from authoring.base.errors import at
from authoring.base.wording import NAME_LIMIT, checked, checked_prose, key_of, quoted
from authoring.content.models import ResponseClass
from authoring.content.values import gather_responses
from authoring.editing.references import Renaming, follow_rename
from authoring.editing.rows import ensure_named
from authoring.exchange.edits.merge import ThreeWay
from authoring.exchange.formats.sheet_writer import response_cells
from authoring.exchange.formats.sheets import response_in
from authoring.exchange.response_merger import response_columns, set_conditions
from authoring.exchange.stamps import ExportedRow
from ranking.responses.vocabulary import name_key


def _stored(merge: ThreeWay, row: ExportedRow, column: str, by_digest: Mapping[str, Any]) -> Any:
    """The row of that name then or, if this file has been imported before, now."""
    stored = by_digest.get(row.held[column]) or by_digest.get(merge.digest(row.cells.get(column, "")))
    if stored is None:
        merge.leave(row, f"this {column} has been renamed or deleted here since the export")
    return stored


def edit_response(merge: ThreeWay, row: ExportedRow, by_digest: Mapping[str, Any]) -> None:
    if (response := _stored(merge, row, "response", by_digest)) is None:
        return
    [ours] = map(response_cells, gather_responses(merge.character, pk=response.pk))
    due = {column: cell for column, cell in row.edits.items() if merge.is_due(row, column, ours[column])}
    for column in [column for column in ("response", "class", "text") if due.get(column) == ""]:
        merge.leave(row, f"a response needs its “{column}”. Delete a response on its page")
        del due[column]
    if (
        "response" in due
        and merge.character.responses.filter(key=key_of(due["response"])).exclude(pk=response.pk).exists()
    ):
        merge.leave(row, f"there is already a response {quoted(due.pop('response'))}")
    if not due:
        return
    with at(row.place):
        entry = response_in(ours | due)
        for column, cell in due.items():
            merge.outcome.replace("response", f"{response.name}, {column}", ours[column], cell)
        values = {name: value for name, value in response_columns(entry).items() if name in due}
        classes = ensure_named(merge.changes, ResponseClass, [entry.response_class])
        values |= {
            "name": entry.name,
            "key": key_of(entry.name),
            "response_class_id": classes[key_of(entry.response_class)].pk,
        }
        merge.changes.update([response], **values)
        if "conditions" in due:
            set_conditions(merge.content, {response: entry.conditions})


def edit_fact(merge: ThreeWay, row: ExportedRow, by_digest: Mapping[str, Any]) -> None:
    if (fact := _stored(merge, row, "fact", by_digest)) is None:
        return
    with at(row.place):
        if merge.takes(row, "value", fact.value, "fact", fact.name):
            merge.changes.update([fact], value=checked_prose(row.edits["value"], "fact"))
        if not merge.is_due(row, "fact", fact.name):
            return
        old, name = fact.name, row.edits["fact"]
        others = merge.character.facts.exclude(pk=fact.pk).values_list("name", flat=True)
        if not name or name_key(name) in map(name_key, others) or set(name) & set("{}="):
            merge.leave(row, "a fact needs a name of its own, with no braces and no “=”")
        else:
            merge.outcome.replace("fact", old, old, name)
            merge.changes.update([fact], name=checked(name, "fact’s name", NAME_LIMIT), key=key_of(name))
            follow_rename(merge.changes, Renaming(facts={old: fact.name}))
