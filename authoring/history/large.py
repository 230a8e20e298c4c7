"""Records a change that is too large for one transaction on SQLite, where every learner's turn would wait for it.

Its steps are committed one by one, each with its entry in the history, while the character is marked as `saving`.
If it fails, or its process dies, those entries take it back. So it is still all or nothing.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection, transaction
from filelock import FileLock, Timeout

from authoring.base.errors import Unavailable
from authoring.base.rows import then_pause, typed
from authoring.content.locking import locked, refuse_while_saving
from authoring.content.models import Character
from authoring.history.models import Action, Step
from authoring.history.recorder import Recorder, recording

LARGE = 2_000
"""About this many rows are written in a fifth of a second."""
GAP_SECONDS = 0.12
"""A waiting writer sleeps for up to a tenth of a second at a time, and could miss every shorter gap."""


class _StepwiseRecorder(Recorder):
    def __init__(self, action: Action, summary: str, on_step: Callable[[int], None]) -> None:
        super().__init__(action.character, action.author, summary)
        self._unfinished, self._on_step = action, on_step

    @contextmanager
    def _writing(self, step: Step) -> Iterator[None]:
        with then_pause(GAP_SECONDS), transaction.atomic():
            yield
            step.action = self._unfinished
            step.save()
        self._on_step(len(step.rows))


@contextmanager
def recording_many(
    character: Character,
    by: User | None,
    rows: int,
    summary: str = "",
    *,
    on_step: Callable[[int], None] = lambda _: None,
    annotating: bool = False,
    revises: bool = True,
) -> Iterator[Recorder]:
    """As `recording`, for a change of about this many rows. `on_step` hears how many more have been written."""
    if rows <= LARGE or connection.vendor != "sqlite" or connection.in_atomic_block:
        with recording(character, by, summary, annotating=annotating, revises=revises) as changes:
            yield changes
        return
    with _sign_of_life(character):
        with locked(character):
            refuse_while_saving(character)
            _mark(character, saving=True)
            kind = {"annotating": annotating, "revises": revises}
            action = character.actions.create(author=by, summary="Saving…", revision=character.revision, **kind)
        changes = _StepwiseRecorder(action, summary, on_step)
        try:
            yield changes
            if changes.steps:
                with locked(character):
                    changes.finish(action)
                    _mark(character, saving=False)
        finally:
            _take_back(character)


def take_back_abandoned() -> None:
    for character in Character.objects.filter(saving=True):
        with suppress(Unavailable), _sign_of_life(character):
            _take_back(character)


@contextmanager
def _sign_of_life(character: Character) -> Iterator[None]:
    """The system frees this lock when its process dies. A SQLite database is on one machine, so all can see it."""
    lock = FileLock(settings.HOME / f"saving-{character.pk}.lock")
    try:
        lock.acquire(timeout=0.5)
    except Timeout:
        raise Unavailable("Another large import or undo is being saved. Try again in a minute.") from None
    try:
        yield
    finally:
        lock.release()


def _mark(character: Character, *, saving: bool) -> None:
    character.saving = saving
    Character.objects.filter(pk=character.pk).update(saving=saving)


def _take_back(character: Character) -> None:
    """While the character is `saving`, its newest reversible action is the unfinished one."""
    if not Character.objects.filter(pk=character.pk, saving=True).exists():
        return
    action = character.actions.filter(reversible=True).latest("pk")
    while step := action.steps.last():
        table = apps.get_model(step.table)
        with then_pause(GAP_SECONDS), transaction.atomic():
            if step.kind == Step.Kind.CREATED:
                table._base_manager.filter(pk__in=list(step.rows)).delete()
            elif step.kind == Step.Kind.DELETED:
                table._base_manager.bulk_create(table(**typed(table, values)) for values in step.rows.values())
            else:
                for pk, (before, _) in step.rows.items():
                    table._base_manager.filter(pk=pk).update(**typed(table, before))
            step.delete()
    with transaction.atomic():
        action.delete()
        _mark(character, saving=False)
