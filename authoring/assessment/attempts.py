"""Starting, moving through and ending an attempt, by its assignment's rules. The server keeps the time."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from authoring.assessment.models import Attempt
from authoring.assessment.regrading import mark_dialogues
from authoring.assessment.stages import stages_of
from authoring.base.errors import Refusal
from authoring.base.grouping import grouped
from authoring.base.wording import NAME_LIMIT, checked
from authoring.chat.turns import finish_dialogue, start_dialogue
from authoring.content.models import Character
from authoring.courses.models import Assignment, Enrolment, Extension
from authoring.dialogues.models import Dialogue
from authoring.training.store import published_model


@dataclass(frozen=True, slots=True)
class Standing:
    """Where one learner stands in one assignment."""

    assignment: Assignment
    attempts: Sequence[Attempt]
    extra: Extension

    @property
    def under_way(self) -> Attempt | None:
        return next((each for each in self.attempts if not each.dialogue.finished), None)

    @property
    def minutes(self) -> int | None:
        return self.assignment.minutes and self.assignment.minutes + self.extra.minutes

    @property
    def closes(self) -> datetime | None:
        return self.assignment.closes_for(self.extra.minutes)

    @property
    def attempts_left(self) -> int | None:
        allowed = self.assignment.attempts_allowed
        return allowed and max(allowed + self.extra.attempts - len(self.attempts), 0)

    @property
    def obstacle(self) -> str:
        """Why no new attempt can begin, or ""."""
        assignment, now = self.assignment, timezone.now()
        if now < assignment.opens if assignment.opens else assignment.is_exam:
            return "This has not opened yet."
        # Once an exam's checklist is out, a new attempt could be learned from it.
        if (
            (self.closes and self.closes <= now)
            or (assignment.is_exam and assignment.is_released)
            or assignment.character.deleted
        ):
            return "This has closed."
        return "You have used all your attempts." if self.attempts_left == 0 else ""

    @property
    def counted(self) -> Attempt | None:
        return counted_attempt(self.assignment, self.attempts)


def counted_attempt(assignment: Assignment, attempts: Sequence[Any]) -> Any:
    """`attempts` are one learner's, oldest first."""
    marked = [each for each in attempts if each.is_marked]
    if assignment.counts == Assignment.Counts.BEST:
        return max(marked, key=lambda each: (not each.misses_critical, each.score or 0), default=None)
    return next(iter(marked if assignment.counts == Assignment.Counts.FIRST else marked[::-1]), None)


def standings(enrolment: Enrolment, assignments: Sequence[Assignment]) -> list[Standing]:
    attempts = Attempt.objects.filter(dialogue__learner=enrolment.learner_id).select_related("dialogue").order_by("pk")
    by_assignment = grouped((each.assignment_id, each) for each in attempts)
    extras = {each.assignment_id: each for each in enrolment.extensions.all()}
    return [Standing(each, by_assignment[each.pk], extras.get(each.pk, Extension())) for each in assignments]


@transaction.atomic
def start_attempt(assignment: Assignment, enrolment: Enrolment) -> Attempt:
    """Or resume the one that is under way, so that two tabs or two clicks make one attempt."""
    Enrolment.objects.filter(pk=enrolment.pk).select_for_update(no_key=True, of=["self"]).get()
    [standing] = standings(enrolment, [assignment])
    if standing.under_way:
        return standing.under_way
    if standing.obstacle:
        raise Refusal(standing.obstacle)
    character = assignment.character
    if assignment.is_exam and assignment.model_number is None:
        number = published_model(character.pk).number
        Assignment.objects.filter(pk=assignment.pk, model_number=None).update(model_number=number)
        assignment.refresh_from_db(fields=["model_number"])
        character.models.filter(number=assignment.model_number or 0).update(pinned=True)
    rules = {"deadline": deadline_for(standing, timezone.now()), "model_number": assignment.model_number}
    local_only = assignment.is_exam and not assignment.with_language_model
    dialogue = start_dialogue(character, enrolment.learner, local_only=local_only, **rules)
    return Attempt.objects.create(
        dialogue=dialogue, assignment=assignment, stages=stages_of(character) if assignment.with_stages else []
    )


def deadline_for(standing: Standing, started: datetime) -> datetime | None:
    ends = [started + timedelta(minutes=standing.minutes) if standing.minutes else None, standing.closes]
    return min(filter(None, ends), default=None)


@transaction.atomic
def start_practice(character: Character, name: str) -> Attempt:
    """Under the open link."""
    dialogue = start_dialogue(character, checked(name, "name", NAME_LIMIT), link=character.share_token)
    return Attempt.objects.create(dialogue=dialogue, stages=stages_of(character))


def next_stage(attempt: Attempt) -> str | None:
    order = ["", *attempt.stages]
    return next(iter(order[order.index(attempt.stage) + 1 :]), None)


def move_on(attempt: Attempt, leaving: str) -> None:
    """To the next stage, or to the end. Asking twice to leave one stage moves on once."""
    if attempt.stage != leaving or attempt.dialogue.finished:
        return
    if following := next_stage(attempt):
        Attempt.objects.filter(pk=attempt.pk, stage=leaving).update(stage=following)
    else:
        finish(attempt.dialogue)


def finish(dialogue: Dialogue) -> None:
    finish_dialogue(dialogue)
    mark_dialogues(dialogue.character, [dialogue.pk])


def finish_overdue(**which: Any) -> None:
    """An attempt ends at its deadline, whether or not its learner is still there."""
    overdue = Dialogue.objects.filter(finished=None, deadline__lte=timezone.now(), **which).select_related("character")
    for character, ids in grouped((each.character, each.pk) for each in overdue).items():
        Dialogue.objects.filter(pk__in=ids, finished=None).update(finished=F("deadline"))
        mark_dialogues(character, ids)
