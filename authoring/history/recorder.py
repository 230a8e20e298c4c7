"""Writes rows, and notes how to take each write back."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from django.contrib.auth.models import User
from django.db import models
from django.db.models import Model
from django.db.models.fields.reverse_related import ManyToOneRel
from django.utils import timezone

from authoring.base.grouping import grouped
from authoring.base.rows import Row, among, in_parts, plain, values_of
from authoring.base.wording import one_line
from authoring.content.locking import locked, refuse_while_saving
from authoring.content.models import Character, Question
from authoring.history.models import Action, Mention, Step

ROWS_A_STEP = 2_000


class Recorder:
    """Each method takes rows of one table. `summary` names the whole action in the history."""

    def __init__(self, character: Character, by: User | None, summary: str) -> None:
        self.character = character
        self.by = by
        self.summary = summary
        self.steps: list[Step] = []
        self.question_ids: set[int] = set()
        self.undoes: Action | None = None
        self.action: Action | None = None

    def create(self, rows: Iterable[Row]) -> list[Row]:
        created = list(rows)
        for part in in_parts(created, ROWS_A_STEP):
            with self._step(Step.Kind.CREATED, part) as noted:
                type(part[0])._base_manager.bulk_create(part)
                noted.update(dict.fromkeys(row.pk for row in part))
        return created

    def add(self, row: Row) -> Row:
        return self.create([row])[0]

    def update(self, rows: Iterable[Model], **values: Any) -> None:
        """Give every row the same values. Name a foreign key by its column, as in `topic_id`."""
        self.update_each((row, values) for row in rows)

    def update_each(self, changes: Iterable[tuple[Model, Mapping[str, Any]]]) -> None:
        differing = (
            (row, {n: value for n, value in values.items() if getattr(row, n) != value}) for row, values in changes
        )
        for part in in_parts([(row, new) for row, new in differing if new], ROWS_A_STEP // 4):
            with self._step(Step.Kind.UPDATED, [row for row, _ in part]) as noted:
                for row, new in part:
                    self._mention(row)
                    noted[row.pk] = [{n: plain(getattr(row, n)) for n in new}, {n: plain(v) for n, v in new.items()}]
                    for name, value in new.items():
                        setattr(row, name, value)
                for alike in grouped((repr(new), (row, new)) for row, new in part).values():
                    row, new = alike[0]
                    type(row)._base_manager.filter(pk__in=[each.pk for each, _ in alike]).update(**new)

    def delete(self, rows: Iterable[Model]) -> None:
        """Delete the rows, and record what happens to the rows that point at them."""
        doomed = list(rows)
        if not doomed:
            return
        ids = [row.pk for row in doomed]
        for relation, dependants in dependants_of(type(doomed[0]), ids):
            if relation.on_delete is models.SET_NULL:
                self.update(dependants, **{relation.field.attname: None})
            else:
                self.delete(dependants)
        # Read again: a dependant reached by two paths may have gone, or changed, since it was loaded.
        table = type(doomed[0])._base_manager.all()
        for part in in_parts(among(table, "pk", ids), ROWS_A_STEP // 4):
            with self._step(Step.Kind.DELETED, part) as noted:
                noted.update({row.pk: values_of(row) for row in part})
                table.filter(pk__in=list(noted)).delete()

    @contextmanager
    def _step(self, kind: str, rows: Sequence[Model]) -> Iterator[dict[int, Any]]:
        """The block writes the rows, and fills in what the history is to hold of each."""
        step = Step(kind=kind, table=rows[0]._meta.label_lower, rows={})
        with self._writing(step):
            yield step.rows
        self.steps.append(step)
        for row in rows:
            self._mention(row)

    def _writing(self, step: Step) -> AbstractContextManager[None]:
        return nullcontext()

    def finish(self, action: Action) -> None:
        """Save the action, under the character's lock."""
        character = self.character
        if action.revises:
            character.revision += 1
            Character.objects.filter(pk=character.pk).update(revision=character.revision, revised=timezone.now())
        action.summary, action.revision = one_line(self.summary), character.revision
        if self.undoes:
            action.undoes = self.undoes
            Action.objects.filter(pk=self.undoes.pk).update(undone=True)
        action.save()
        for step in self.steps:
            step.action = action
        Step.objects.bulk_create(step for step in self.steps if step.pk is None)
        Mention.objects.bulk_create(Mention(action=action, question_id=pk) for pk in self.question_ids)
        self.action = action

    def _mention(self, row: Model) -> None:
        if question_id := row.pk if isinstance(row, Question) else getattr(row, "question_id", None):
            self.question_ids.add(question_id)


def dependants_of(table: type[Model], ids: Sequence[int]) -> Iterator[tuple[ManyToOneRel, list[Model]]]:
    """The rows that point at these. Tables marked `derived` are rebuilt by training, and have no history."""
    for relation in table._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel):
            other = relation.field.model
            if not getattr(other, "derived", False):
                yield relation, among(other._base_manager.all(), relation.field.attname, ids)


@contextmanager
def recording(
    character: Character, by: User | None, summary: str = "", *, annotating: bool = False, revises: bool = True
) -> Iterator[Recorder]:
    """One action, under the character's lock. Afterwards `recorder.action` is that action, or None if nothing changed.

    `revises=False` is for changes that no model learns from.
    """
    with locked(character):
        refuse_while_saving(character)
        recorder = Recorder(character, by, summary)
        yield recorder
        if recorder.steps:
            recorder.finish(Action(character=character, author=by, revises=revises, annotating=annotating))


def note(character: Character, by: User | None, summary: str) -> None:
    """An entry for something that has no undo."""
    with locked(character):
        character.actions.create(
            author=by, summary=summary, revises=False, revision=character.revision, reversible=False
        )
