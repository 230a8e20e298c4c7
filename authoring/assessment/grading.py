"""Grades are worked out afresh from the logs and annotations, so a corrected turn regrades its dialogue at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, TextField
from django.db.models.functions import Cast
from pydantic_core import from_json

from authoring.assessment.models import ChecklistItem
from authoring.base.grouping import grouped
from authoring.base.rows import among
from authoring.content.models import Alternative, Character
from authoring.content.names import QuestionIndex
from authoring.dialogues.models import Annotation, Dialogue, Turn
from authoring.dialogues.verdicts import verdict_of, verdicts

SURE = 0.8
PLAUSIBLE = 0.1


@dataclass(slots=True)
class Grade:
    dialogue: Dialogue
    checklist: Sequence[ChecklistItem]
    turns: int = 0
    asked: set[int] = field(default_factory=set)
    """The ids of the questions that earn credit."""
    doubtful_turn_ids: list[int] = field(default_factory=list)
    """Turns that the ranker was unsure of, and whose annotation could change the grade."""

    @property
    def earned(self) -> float:
        return sum(item.weight for item in self.checklist if item.question_id in self.asked)

    @property
    def possible(self) -> float:
        return sum(item.weight for item in self.checklist)

    @property
    def score(self) -> float | None:
        return self.earned / self.possible if self.checklist else None

    @property
    def sections(self) -> list[tuple[str, list[tuple[ChecklistItem, bool]]]]:
        return list(grouped((item.section, (item, item.question_id in self.asked)) for item in self.checklist).items())


def checklist_of(character: Character) -> list[ChecklistItem]:
    return list(ChecklistItem.objects.filter(question__character=character).select_related("question"))


def interviews(character: Character) -> QuerySet[Dialogue]:
    """The dialogues that learners held, as opposed to nameless imported logs."""
    held = character.dialogues.filter(Q(token__isnull=False) | Q(learner__isnull=False))
    return held.filter(Q(finished__isnull=False) | Exists(Turn.objects.filter(dialogue=OuterRef("pk"))))


def grade_dialogue(dialogue: Dialogue) -> Grade:
    return grade_dialogues(dialogue.character, Dialogue.objects.filter(pk=dialogue.pk))[0]


def grade_dialogues(character: Character, dialogues: QuerySet[Dialogue]) -> list[Grade]:
    checklist, questions = checklist_of(character), QuestionIndex(character)
    settled = verdicts(Annotation.objects.filter(turn__dialogue__in=dialogues))
    # Decoding the logs is most of the work, and an annotated turn needs none.
    rows = Turn.objects.filter(dialogue__in=dialogues).values_list("dialogue", "pk", Cast("log", TextField()))
    open_turns = [pk for pk, verdict in settled.items() if verdict is None]
    disputed = grouped((row.turn_id, row) for row in among(Annotation.objects.standing().whole(), "turn", open_turns))
    listed = {item.question_id for item in checklist}
    alternatives = grouped(
        Alternative.objects.filter(question__character=character).values_list("question", "counts_as")
    )

    def earned_by(question_ids: Iterable[int]) -> set[int]:
        return {each for pk in question_ids for each in (pk, *alternatives[pk])}

    def ids(uids: Sequence[str]) -> set[int]:
        return earned_by(question.pk for uid in uids if (question := questions.by_uid.get(uid)))

    def mark(grade: Grade, turns: Iterable[tuple[int, int, Any]]) -> None:
        certain: set[int] = set()
        unsure: list[tuple[int, set[int]]] = []
        for _, pk, stored_log in turns:
            grade.turns += 1
            if verdict := settled.get(pk):
                certain |= earned_by(verdict.question_ids)
            elif pk in settled:
                # While annotators disagree, the learner has the benefit of the doubt.
                unsure.append((pk, earned_by(each for row in disputed[pk] for each in verdict_of(row).question_ids)))
                grade.asked |= unsure[-1][1]
            elif stored_log and (log := from_json(stored_log)):
                answered = ids(log["questions"]) if log["decision"] == "answer" else set()
                grade.asked |= answered
                if answered and log["guesses"][0]["confidence"] >= SURE:
                    certain |= answered
                else:
                    unsure.append((pk, answered | ids(_plausible(log["guesses"]))))
        grade.asked |= certain
        grade.doubtful_turn_ids = [pk for pk, candidates in unsure if candidates & listed - certain]

    grades = {dialogue.pk: Grade(dialogue, checklist) for dialogue in dialogues.select_related("learner")}
    # One dialogue at a time: a year's logs would not sit lightly in memory.
    for dialogue_id, turns in groupby(rows.iterator(), itemgetter(0)):
        if dialogue_id in grades:
            mark(grades[dialogue_id], turns)
    return list(grades.values())


def _plausible(guesses: list[dict[str, Any]]) -> list[str]:
    return [guess["question"] for guess in guesses if guess["confidence"] >= PLAUSIBLE]
