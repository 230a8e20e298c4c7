"""Writes rows, and notes how to take each write back."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from django.contrib.auth.models import User
from django.db import models
from django.db.models import Model
from django.db.models.fields.reverse_related import ManyToOneRel
from django.utils import timezone

from authoring.base.rows import Row, among, batches, plain, values_of
from authoring.base.wording import one_line
from authoring.content.locking import locked
from authoring.content.models import Character, Question
from authoring.history.models import Action, Mention, Step


class Recorder:
    """Each method takes rows of one table. `summary` names the whole action in the history."""

    def __init__(self, character: Character, by: User | None, summary: str) -> None:
        self.character = character
        self.by = by
        self.summary = summary
        self.steps: list[Step] = []
        self.question_ids: set[int] = set()
        self.action: Action | None = None

    def create(self, rows: Iterable[Row]) -> list[Row]:
        created = list(rows)
        if created:
            type(created[0])._base_manager.bulk_create(created, batch_size=2_000)
            self._note(Step.Kind.CREATED, created, dict.fromkeys(row.pk for row in created))
        return created

    def add(self, row: Row) -> Row:
        return self.create([row])[0]

    def update(self, rows: Iterable[Model], **values: Any) -> None:
        """Give every row the same values. Name a foreign key by its column, as in `topic_id`."""
        self.update_each((row, values) for row in rows)

    def update_each(self, changes: Iterable[tuple[Model, Mapping[str, Any]]]) -> None:
        noted, changed = {}, []
        alike: dict[str, tuple[dict[str, Any], list[int]]] = {}
        for row, values in changes:
            new = {name: value for name, value in values.items() if getattr(row, name) != value}
            if not new:
                continue
            self._mention(row)
            noted[row.pk] = [{name: plain(getattr(row, name)) for name in new}, {n: plain(v) for n, v in new.items()}]
            for name, value in new.items():
                setattr(row, name, value)
            changed.append(row)
            alike.setdefault(repr(new), (new, []))[1].append(row.pk)
        for new, ids in alike.values():
            for batch in batches(type(changed[0])._base_manager.all(), "pk", ids):
                batch.update(**new)
        if changed:
            self._note(Step.Kind.UPDATED, changed, noted)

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
        if doomed := among(table, "pk", ids):
            self._note(Step.Kind.DELETED, doomed, {row.pk: values_of(row) for row in doomed})
            for batch in batches(table, "pk", ids):
                batch.delete()

    def _note(self, kind: str, rows: Sequence[Model], noted: dict[int, Any]) -> None:
        self.steps.append(Step(kind=kind, table=rows[0]._meta.label_lower, rows=noted))
        for row in rows:
            self._mention(row)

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
        recorder = Recorder(character, by, summary)
        yield recorder
        if not recorder.steps:
            return
        if revises:
            character.revision += 1
            Character.objects.filter(pk=character.pk).update(revision=character.revision, revised=timezone.now())
        recorder.action = action = Action.objects.create(
            character=character,
            author=by,
            summary=one_line(recorder.summary),
            revises=revises,
            revision=character.revision,
            annotating=annotating,
        )
        for step in recorder.steps:
            step.action = action
        Step.objects.bulk_create(recorder.steps)
        Mention.objects.bulk_create(Mention(action=action, question_id=pk) for pk in recorder.question_ids)
