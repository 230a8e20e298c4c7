"""Takes an action back. That is an action too, so it can be taken back in turn."""

from django.apps import apps
from django.contrib.auth.models import User
from django.db import IntegrityError, connection

from authoring.base.errors import Refusal
from authoring.base.rows import among, digest_of, plain, typed
from authoring.base.wording import quoted
from authoring.content.models import FormerName
from authoring.history.models import Action, Step
from authoring.history.recorder import Recorder, dependants_of, recording


class _Overtaken(Exception):
    """A later change builds on the action."""


def undo(action: Action, *, by: User) -> Action | None:
    """Undo all of the action, or nothing: work done on top of it is never swept away."""
    summary = f"Redid: {action.undoes.summary}" if action.undoes and not action.undoes.undoes_id else None
    try:
        with recording(
            action.character,
            by,
            summary or f"Undid: {action.summary}",
            annotating=action.annotating,
            revises=action.revises,
        ) as changes:
            if not Action.objects.filter(pk=action.pk, undone=False).update(undone=True):
                raise Refusal(f"{quoted(action.summary)} has already been undone.")
            for step in action.steps.reverse():
                _reverse(step, changes)
            _keep_names_that_models_know(action, changes)
            connection.check_constraints({apps.get_model(step.table)._meta.db_table for step in changes.steps})
    except (_Overtaken, IntegrityError):
        raise Refusal(
            f"{quoted(action.summary)} cannot be undone yet, because later changes build on it. "
            "Undo those first, from the History page."
        ) from None
    if changes.action:
        Action.objects.filter(pk=changes.action.pk).update(undoes=action)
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
        edited = any(digest_of(row) != step.rows[str(row.pk)] for row in rows)
        relations = dependants_of(table, [row.pk for row in rows])
        if edited or any(dependants for relation, dependants in relations if relation.field.model is not FormerName):
            raise _Overtaken
        changes.delete(rows)
        return
    for row in rows:
        _, after = step.rows[str(row.pk)]
        if any(plain(getattr(row, name)) != value for name, value in after.items()):
            raise _Overtaken
    changes.update_each((row, typed(table, step.rows[str(row.pk)][0])) for row in rows)


def _keep_names_that_models_know(action: Action, changes: Recorder) -> None:
    """A model trained since a rename goes on logging the name that its undo takes away, and grades read those logs."""
    updates = [step for step in changes.steps if (step.table, step.kind) == ("content.question", Step.Kind.UPDATED)]
    names = {pk: before["key"] for step in updates for pk, (before, _) in step.rows.items() if "key" in before}
    if names and action.character.jobs.filter(revision__gte=action.revision).exists():
        changes.create(
            FormerName(question=question, key=names[question.pk], revision=changes.character.revision)
            for question in among(action.character.questions.all(), "pk", names)
        )
