"""Reads the history for what it says of texts."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import Model, Q

from authoring.base.grouping import grouped
from authoring.base.rows import plain
from authoring.history.models import Action, Step

TEXTS = {
    "content.response": "text",
    "content.question": "text",
    "content.variant": "text",
    "content.fact": "value",
    "content.character": "description",
}


def texts_changed(actions: Iterable[Action]) -> dict[int, list[tuple[str, str]]]:
    """Each text that an action replaced, before and after, by the action's id."""
    steps = Step.objects.filter(action__in=list(actions), kind=Step.Kind.UPDATED, table__in=list(TEXTS))
    return grouped(
        (action, (before[TEXTS[table]], after[TEXTS[table]]))
        for action, table, rows in steps.values_list("action", "table", "rows")
        for before, after in rows.values()
        if TEXTS[table] in before
    )


def edited_since(creation: Step, rows: Sequence[Model], columns: Sequence[str] = ()) -> set[int]:
    """Those of the rows that later steps have left other than they were made, in these columns or in any.

    The history itself says so, which holds whatever columns a later release adds or drops.
    """
    steps = Step.objects.filter(action__character=creation.action.character_id, table=creation.table)
    later = steps.filter(Q(action__gt=creation.action_id) | Q(action=creation.action_id, pk__gt=creation.pk))
    as_made: dict[str, dict[str, Any]] = {}
    for updates in later.filter(kind=Step.Kind.UPDATED).order_by("action_id", "pk").values_list("rows", flat=True):
        for pk in updates.keys() & creation.rows.keys():
            as_made[pk] = updates[pk][0] | as_made.get(pk, {})
    return {
        row.pk
        for row in rows
        for name, value in as_made.get(str(row.pk), {}).items()
        if (name in columns or not columns) and plain(getattr(row, name)) != value
    }
