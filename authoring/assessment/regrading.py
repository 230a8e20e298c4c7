"""Keeps finished attempts' stored marks up to date, and notices when a grade moves behind its instructor's back."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.apps import apps
from django.db import transaction
from django.db.models import F, OuterRef, Q, QuerySet, Subquery

from authoring.assessment.grading import Grade, grade_dialogues, interviews, items_of
from authoring.assessment.models import Attempt, Marking
from authoring.base.rows import among, batches, in_parts, then_pause
from authoring.content.models import Character, Question
from authoring.courses.models import Assignment
from authoring.dialogues.models import Annotation, Dialogue, Turn
from authoring.history.models import Action, Step

MARKED_AT_ONCE = 200
FEW_ROWS = 500

_FOR_EVERYONE = (
    *("content.merge", "content.alternative"),
    *("assessment.checklistitem", "assessment.assignmentitem", "assessment.stageitem"),
)
_OWNERS: dict[str, tuple[str, Any, str]] = {
    "dialogues.alsoasked": ("annotation_id", Annotation, "turn__dialogue"),
    "dialogues.annotation": ("turn_id", Turn, "dialogue"),
    "assessment.appeal": ("turn_id", Turn, "dialogue"),
    "dialogues.turn": ("dialogue_id", Dialogue, "pk"),
    "assessment.tick": ("dialogue_id", Dialogue, "pk"),
    "assessment.remarks": ("dialogue_id", Dialogue, "pk"),
}
"""The tables whose rows bear on one dialogue's grade: the column that leads toward it, and the way on from there."""

_MARKS = ("is_marked", "score", "known_score", "missed", "misses_critical", "to_review", "suspicion")


def regrade(character: Character) -> None:
    """Mark what has newly finished, and mark again whatever the history has touched since the last time."""
    if Character.objects.filter(pk=character.pk, saving=True).exists():
        return
    seen = Marking.objects.filter(pk=character.pk).values_list("action_id", flat=True).first() or 0
    latest = character.actions.values_list("pk", flat=True).first() or 0
    touched = _touched(character, seen) if latest != seen else set()
    finished = _graded(character.dialogues.all())
    due = finished if touched is None else finished.filter(~Q(attempt__is_marked=True) | Q(pk__in=touched))
    mark_dialogues(character, list(due.values_list("pk", flat=True)))
    if latest != seen or not latest:
        Marking.objects.update_or_create(character=character, defaults={"action_id": latest})


def due_for_marking() -> list[Character]:
    latest = Subquery(Action.objects.filter(character=OuterRef("pk")).values("pk")[:1])
    behind = (
        Character.objects.live().alias(latest=latest).filter(Q(marking=None) | Q(marking__action_id__lt=F("latest")))
    )
    unmarked = _graded(Dialogue.objects.exclude(attempt__is_marked=True)).values("character")
    return list({*behind, *Character.objects.live().filter(pk__in=unmarked)})


def _graded(dialogues: QuerySet[Dialogue]) -> QuerySet[Dialogue]:
    return dialogues.filter(Q(token__isnull=False) | Q(learner__isnull=False), finished__isnull=False)


def mark_dialogues(character: Character, ids: Collection[int]) -> None:
    for part in in_parts(ids, MARKED_AT_ONCE):
        for assignment in [None, *character.assignments.filter(attempts__in=part).distinct()]:
            if (dialogues := interviews(character, assignment).filter(pk__in=part)).exists():
                _store(grade_dialogues(character, dialogues, assignment), assignment)


def _store(grades: Sequence[Grade], assignment: Assignment | None) -> None:
    stored, new, changed = Attempt.objects.in_bulk([grade.dialogue.pk for grade in grades]), [], []
    for grade in grades:
        attempt = stored.get(grade.dialogue.pk) or Attempt(dialogue=grade.dialogue)
        before = [getattr(attempt, name) for name in _MARKS]
        attempt.is_marked, attempt.score, attempt.suspicion = True, grade.score, grade.suspicion
        attempt.known_score = grade.score if attempt.known_score is None else attempt.known_score
        attempt.missed, attempt.misses_critical = [item.key for item in grade.missed], grade.misses_critical
        attempt.to_review = grade.doubtful_turn_ids
        if attempt.pk not in stored:
            new.append(attempt)
        elif before != [getattr(attempt, name) for name in _MARKS]:
            changed.append(attempt)
    if new or changed:
        with then_pause(), transaction.atomic():
            Attempt.objects.bulk_create(new, ignore_conflicts=True)
            for attempt in changed:
                Attempt.objects.filter(pk=attempt.pk).update(**{name: getattr(attempt, name) for name in _MARKS})
            note_new_marks(assignment)


def note_new_marks(assignment: Assignment | None) -> None:
    Assignment.objects.filter(pk=assignment.pk if assignment else 0).update(marks_version=F("marks_version") + 1)


def _touched(character: Character, since: int) -> set[int] | None:
    """The dialogues whose grades later actions may have changed, or None if that may be any."""
    steps = Step.objects.filter(action__character=character, action__gt=since)
    if not since or steps.filter(table__in=_FOR_EVERYONE).exists():
        return None
    touched: set[int] = set()
    for table, kind, rows in steps.filter(table__in=list(_OWNERS)).values_list("table", "kind", "rows").iterator(20):
        column, owner, onward = _OWNERS[table]
        if kind == Step.Kind.DELETED:
            owners = [values[column] for values in rows.values()]
        else:
            owners = among(apps.get_model(table)._base_manager.values_list(column, flat=True), "pk", rows)
        touched.update(among(owner._base_manager.values_list(onward, flat=True), "pk", owners))
        if len(touched) > FEW_ROWS:
            return None
    return touched


@contextmanager
def watching_grades(character: Character) -> Iterator[Callable[[], int]]:
    """For an instructor's own change. The function that it gives says how many finished grades that has moved.

    They are told, so those grades are not flagged.
    """
    regrade(character)
    attempts = Attempt.objects.filter(dialogue__character=character, is_marked=True)
    before = {pk: (score, known) for pk, score, known in attempts.values_list("pk", "score", "known_score")}

    def moved() -> int:
        regrade(character)
        ids = [pk for pk, score in attempts.values_list("pk", "score") if pk in before and before[pk][0] != score]
        accept_moves(attempts, [pk for pk in ids if before[pk][0] == before[pk][1]])
        return len(ids)

    yield moved


def accept_moves(attempts: QuerySet[Attempt], ids: Collection[int]) -> None:
    for batch in batches(attempts, "pk", ids):
        batch.update(known_score=F("score"))


def grades_that_would_move(character: Character, gone: Collection[Question], into: Question | None) -> int:
    """How many finished grades a deletion, or a merge `into` a question, would change. It changes nothing."""
    keys, kept = {f"q{question.pk}" for question in gone}, f"q{into.pk}" if into else ""
    moved = 0
    for assignment in [None, *character.assignments.all()]:
        if keys.isdisjoint(listed := {item.key for item in items_of(character, assignment)}) and kept not in listed:
            continue
        for grade in grade_dialogues(character, interviews(character, assignment).exclude(finished=None), assignment):
            staying = [item for item in grade.checklist if item.key not in keys | {kept}]
            after = [(item.weight, grade.earns(item)) for item in staying]
            if into:
                is_asked = any(grade.ticks.get(key, key in grade.evidence) for key in keys | {kept})
                after.append((max(item.weight for item in grade.checklist if item not in staying), is_asked))
            possible, points = sum(weight for weight, _ in after), grade.remarks.points if grade.remarks else 0
            earned = min(max(sum(weight for weight, earns in after if earns) + points, 0), possible)
            moved += not possible or abs(earned / possible - (grade.score or 0)) > 1e-9
    return moved
