"""For migrations: stored steps must follow a change of schema, or their undo would break."""

from collections.abc import Callable, Iterator
from typing import Any

Values = dict[str, Any]


def edit_steps(apps: Any, table: str, edit: Callable[[int, Values], None]) -> None:
    """`edit` changes, in place, each set of values that the history holds of a row of this table."""
    for step in apps.get_model("history", "Step").objects.filter(table=table).exclude(kind="created").iterator(20):
        for pk, noted in step.rows.items():
            for values in noted if step.kind == "updated" else [noted]:
                edit(int(pk), values)
        step.save(update_fields=["rows"])


def deleted_rows(apps: Any, table: str) -> Iterator[tuple[Any, Values]]:
    """Each deleted row with the action that deleted it, oldest first."""
    steps = apps.get_model("history", "Step").objects.filter(table=table, kind="deleted").select_related("action")
    return ((step.action, values) for step in steps.order_by("pk").iterator(20) for values in step.rows.values())


def split_off(
    apps: Any, source: str, target: str, columns: list[str], derive: Callable[[Values], Values | None], *, parent: bool
) -> None:
    """Fill a new table from `columns` of an old one, and give its rows the history that they would have had.

    `derive` gives the new row of an old one, if it has one. It gets the same id.
    `parent` says whether the old rows will point at the new ones, or the reverse.
    """
    steps, new_table = apps.get_model("history", "Step"), apps.get_model(target)
    states = {str(row["id"]): row for row in apps.get_model(source).objects.values("id", *columns)}

    def derived(pk: str) -> Values | None:
        values = derive(states[pk]) if pk in states else None
        return values and values | {"id": int(pk)}

    new_table.objects.bulk_create((new_table(**row) for pk in states if (row := derived(pk))), batch_size=2_000)

    def step_back(step: Any) -> dict[str, dict[str, Any]]:
        """Wind `states` back past one step, and say what it did to the new table."""
        mirrored: dict[str, dict[str, Any]] = {"created": {}, "updated": {}, "deleted": {}}
        for pk, noted in step.rows.items():
            after = derived(pk)
            if step.kind == "created":
                states.pop(pk, None)
            elif step.kind == "deleted":
                states[pk] = noted
            elif pk in states:
                states[pk] = states[pk] | noted[0]
            before = derived(pk)
            if before and after and (changed := [name for name in before if before[name] != after[name]]):
                mirrored["updated"][pk] = [{name: side[name] for name in changed} for side in (before, after)]
            elif before != after:
                mirrored["deleted" if before else "created"][pk] = before
        return {kind: rows for kind, rows in mirrored.items() if rows}

    for action in sorted(set(steps.objects.filter(table=source).values_list("action", flat=True)), reverse=True):
        old, new = list(steps.objects.filter(action=action).order_by("-pk")), []
        for step in old:
            mirrored = step_back(step) if step.table == source else {}
            added = [steps(action_id=action, table=target, kind=kind, rows=rows) for kind, rows in mirrored.items()]
            # A row is made after the one that it points at, and is deleted before it.
            new += [*added, step] if (step.kind == "created") != parent else [step, *added]
        if len(new) > len(old):
            steps.objects.filter(action=action).delete()
            steps.objects.bulk_create(
                steps(action_id=action, table=step.table, kind=step.kind, rows=step.rows) for step in reversed(new)
            )
