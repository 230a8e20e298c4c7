"""Takes an action back. That is an action too, so it can be taken back in turn."""

from django.apps import apps
from django.contrib.auth.models import User
from django.db import IntegrityError, connection

from authoring.base.errors import Refusal
from authoring.base.rows import among, plain, typed
from authoring.base.wording import quoted
from authoring.history.changes import edited_since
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
    if not steps:
        raise Refusal("This cannot be undone. To go back to an earlier model, publish that one.")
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
        if edited_since(step, rows) or any(found for _, found in dependants_of(table, [row.pk for row in rows])):
            raise _Overtaken
        changes.delete(rows)
        return
    for row in rows:
        _, after = step.rows[str(row.pk)]
        if any(plain(getattr(row, name)) != value for name, value in after.items()):
            raise _Overtaken
    changes.update_each((row, typed(table, step.rows[str(row.pk)][0])) for row in rows)
