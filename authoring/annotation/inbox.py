"""Hands waiting turns to annotators, so that no two get the same."""

from collections.abc import Collection
from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from authoring.base.grouping import grouped
from authoring.base.rows import batches
from authoring.content.locking import locked
from authoring.content.models import Character
from authoring.dialogues.models import Annotation, Prediction, Turn
from authoring.training.jobs import request_job
from authoring.training.models import Job

HOLD = timedelta(minutes=5)
HANDFUL = 20


def open_predictions(character: Character) -> QuerySet[Prediction]:
    annotated = Annotation.objects.standing().filter(turn=OuterRef("turn"))
    return character.predictions.filter(~Exists(annotated), turn__kept_out=False)


def refresh_predictions(character: Character) -> Job | None:
    """The job that is bringing the predictions up to date, or that failed to, or None if they are."""
    newest = character.models.filter(damaged=False).first()
    last = character.jobs.filter(kind=Job.Kind.PREDICT).first()
    if last and last.state in (Job.State.QUEUED, Job.State.RUNNING):
        return last
    waiting = Turn.objects.of(character).waiting()
    if newest is None or not character.questions.exists():
        return None
    if last and last.state == Job.State.FAILED and last.created > max(newest.created, timezone.now() - HOLD):
        return last
    is_current = last is not None and (last.result or {}).get("model") == newest.number
    unread = waiting.filter(prediction=None) if is_current else waiting
    return request_job(character, Job.Kind.PREDICT, by=None) if unread.exists() else None


def take_groups(character: Character, annotator: User) -> list[list[int]]:
    """Hold the most useful free groups for this annotator, and return each one's turn ids.

    Those on which the language model and the ranker disagree come first, unless they were skipped.
    """
    now = timezone.now()
    with locked(character):
        character.predictions.filter(held_by=annotator).update(held_by=None, held_until=None)
        free = open_predictions(character).exclude(held_until__gt=now)
        contested = free.filter(turn__label__disagrees=True, priority__gte=0)
        best = [
            row
            for rows in (contested, free)
            for row in rows.order_by("-priority").values_list("priority", "group").distinct()[: 2 * HANDFUL]
        ]
        best = list(dict.fromkeys(best))[: 2 * HANDFUL]
        # Half at most, so that a colleague finds work in a small inbox too.
        groups = list(dict.fromkeys(group for _, group in best[: (len(best) + 1) // 2]))
        members = free.filter(group__in=groups)
        turns = grouped(
            members.order_by(F("turn__label__disagrees").desc(nulls_last=True), "pk").values_list("group", "pk")
        )
        members.update(held_by=annotator, held_until=now + HOLD)
    return [turns[group] for group in groups]


def skip(character: Character, turn_ids: Collection[int]) -> None:
    """Send turns to the end of the inbox."""
    last = character.predictions.order_by("priority").values_list("priority", flat=True).first() or 0
    character.predictions.filter(pk__in=turn_ids).update(priority=min(last, 0) - 1, held_by=None, held_until=None)


def doubt(character: Character, turn_ids: Collection[int]) -> None:
    """Take turns off the confident list, and put them at the front of the inbox."""
    first = character.predictions.order_by("-priority").values_list("priority", flat=True).first() or 0
    for batch in batches(character.predictions.all(), "pk", turn_ids):
        batch.update(doubted=True, priority=max(first, 0) + 1)
