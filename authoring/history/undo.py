"""Takes an action back. That is an action too, so it can be taken back in turn."""

from collections.abc import Sequence
from typing import Any

from django.apps import apps
from django.contrib.auth.models import User
from django.db import IntegrityError, connection
from django.db.models import Model, Q

from authoring.base.errors import Refusal
from authoring.base.rows import among, plain, typed
from authoring.base.wording import quoted
from authoring.history.large import recording_many
from authoring.history.models import Action, Step
from authoring.history.recorder import Recorder, dependants_of


class _Overtaken(Exception):
    """A later change builds on the action."""


def undo(action: Action, *, by: User) -> Action | None:
    """Undo all of the action, or nothing: work done on top of it is never swept away."""
    is_redo = action.undoes and not action.undoes.undoes_id
    summary = f"Redid: {action.undoes.summary}" if action.undoes and is_redo else f"Undid: {action.summary}"
    steps = list(action.steps.reverse())
    size, row = sum(len(step.rows) for step in steps), Action.objects.filter(pk=action.pk)
    try:
        with recording_many(
            action.character, by, size, summary, annotating=action.annotating, revises=action.revises
        ) as changes:
            if not row.filter(undone=False).exists():
                raise Refusal(f"{quoted(action.summary)} has already been undone.")
            for step in steps:
                _reverse(step, changes)
            connection.check_constraints({apps.get_model(step.table)._meta.db_table for step in changes.steps})
            changes.undoes = action
    except (_Overtaken, IntegrityError):
        raise Refusal(
            f"{quoted(action.summary)} cannot be undone yet, because later changes build on it. "
            "Undo those first, from the History page."
        ) from None
    return changes.action


def _reverse(step: Step, changes: Recorder) -> None:
    table = apps.get_model(step.table)
    if step.kind == Step.Kind.DELETED:
        changes.create(table(**typed(table, values)) for values in step.rows.values())
        return
    rows = among(table._base_manager.all(), "pk", map(int, step.rows))
    if len(rows) < len(step.rows):
        raise _Overtaken
    if step.kind == Step.Kind.CREATED:
        if _edited_since(step, rows) or any(found for _, found in dependants_of(table, [row.pk for row in rows])):
            raise _Overtaken
        changes.delete(rows)
        return
    for row in rows:
        _, after = step.rows[str(row.pk)]
        if any(plain(getattr(row, name)) != value for name, value in after.items()):
            raise _Overtaken
    changes.update_each((row, typed(table, step.rows[str(row.pk)][0])) for row in rows)


def _edited_since(creation: Step, rows: Sequence[Model]) -> bool:
    """Whether later steps have left any of these rows other than it was made.

    The history itself says so, which holds whatever columns a later release adds or drops.
    """
    steps = Step.objects.filter(action__character=creation.action.character_id, table=creation.table)
    later = steps.filter(Q(action__gt=creation.action_id) | Q(action=creation.action_id, pk__gt=creation.pk))
    as_made: dict[str, dict[str, Any]] = {}
    for updates in later.filter(kind=Step.Kind.UPDATED).order_by("action_id", "pk").values_list("rows", flat=True):
        for pk in updates.keys() & creation.rows.keys():
            as_made[pk] = updates[pk][0] | as_made.get(pk, {})
    return any(
        plain(getattr(row, name)) != value for row in rows for name, value in as_made.get(str(row.pk), {}).items()
    )
