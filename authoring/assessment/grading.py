"""Grades are worked out afresh from the logs and from people's verdicts, so each mark can say what earned it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, TextField
from django.db.models.functions import Cast
from pydantic_core import from_json

from authoring.assessment.marking import TurnMarks, read_log, turns_to_review
from authoring.assessment.models import Appeal, Attempt, ChecklistItem, Entry, Item, Remarks, StageItem, Tick
from authoring.assessment.stages import entries_earning
from authoring.assessment.suspicion import suspicion
from authoring.base.grouping import grouped
from authoring.base.rows import among
from authoring.content.models import Alternative, Character
from authoring.content.names import QuestionIndex
from authoring.courses.models import Assignment
from authoring.dialogues.models import Annotation, Dialogue, Turn
from authoring.dialogues.verdicts import verdict_of, verdicts

DISPUTED = 0.5


@dataclass(frozen=True, slots=True)
class Mark:
    item: Item | StageItem
    earned: bool
    evidence: str = ""
    """The id, on the page, of the turn or entry that earned it."""
    is_ticked: bool = False


@dataclass(slots=True)
class Grade:
    dialogue: Dialogue
    checklist: Sequence[Item | StageItem]
    turns: int = 0
    evidence: dict[str, str] = field(default_factory=dict)
    """What earned each item, by the item's key."""
    ticks: dict[str, bool] = field(default_factory=dict)
    remarks: Remarks | None = None
    doubtful_turn_ids: list[int] = field(default_factory=list)
    """Turns whose annotation could change the grade: the ranker was unsure of them, or the learner has appealed."""
    suspicion: str = ""

    def earns(self, item: Item | StageItem) -> bool:
        return self.ticks.get(item.key, item.key in self.evidence)

    @property
    def missed(self) -> list[Item | StageItem]:
        return [item for item in self.checklist if not self.earns(item)]

    @property
    def earned(self) -> float:
        marks = sum(item.weight for item in self.checklist if self.earns(item))
        return min(max(marks + self.remarks.points, 0), self.possible) if self.remarks else marks

    @property
    def possible(self) -> float:
        return sum(item.weight for item in self.checklist)

    @property
    def score(self) -> float | None:
        return self.earned / self.possible if self.possible else None

    @property
    def misses_critical(self) -> bool:
        return any(item.critical for item in self.missed)

    @property
    def sections(self) -> list[tuple[str, list[Mark]]]:
        marks = (
            Mark(each, self.earns(each), self.evidence.get(each.key, ""), each.key in self.ticks)
            for each in self.checklist
        )
        return list(grouped((mark.item.section, mark) for mark in marks).items())


def passes(score: float | None, misses_critical: bool, pass_mark: int | None) -> bool | None:
    """None where there is no pass mark, and nothing critical was missed."""
    if score is None or misses_critical:
        return None if score is None else False
    return None if pass_mark is None else round(100 * score, 6) >= pass_mark


def items_of(character: Character, assignment: Assignment | None = None) -> QuerySet[Any]:
    listed = assignment.items.all() if assignment else ChecklistItem.objects.filter(question__character=character)
    return listed.select_related("question")


def interviews(character: Character, assignment: Assignment | None = None) -> QuerySet[Dialogue]:
    """An assignment's attempts or, with none, the other dialogues that learners held. Nameless logs are left out."""
    if assignment:
        return character.dialogues.filter(attempt__assignment=assignment)
    held = character.dialogues.filter(Q(token__isnull=False) | Q(learner__isnull=False), attempt__assignment=None)
    return held.filter(Q(finished__isnull=False) | Exists(Turn.objects.filter(dialogue=OuterRef("pk"))))


def grade_dialogue(dialogue: Dialogue) -> Grade:
    assignment = Assignment.objects.filter(attempts=dialogue.pk).first()
    return grade_dialogues(dialogue.character, Dialogue.objects.filter(pk=dialogue.pk), assignment)[0]


def grade_dialogues(
    character: Character, dialogues: QuerySet[Dialogue], assignment: Assignment | None = None
) -> list[Grade]:
    checklist = list(items_of(character, assignment))
    grades = {dialogue.pk: Grade(dialogue, checklist) for dialogue in dialogues.select_related("learner")}
    ids = dialogues.order_by().values("pk")
    for tick in Tick.objects.filter(dialogue__in=ids):
        if grade := grades.get(tick.dialogue_id):
            grade.ticks[tick.key] = tick.earned
    for remarks in Remarks.objects.filter(dialogue__in=ids):
        if grade := grades.get(remarks.dialogue_id):
            grade.remarks = remarks
    _mark_histories(character, grades, ids, checklist)
    _mark_stages(character, grades, ids)
    return list(grades.values())


def _mark_histories(character: Character, grades: dict[int, Grade], ids: QuerySet[Any], checklist: list[Item]) -> None:
    read_turn, listed = _TurnReader(character, ids).read, {item.key: item.name for item in checklist}
    appealed = set(Appeal.objects.filter(turn__dialogue__in=ids, is_open=True).values_list("turn", flat=True))
    # Decoding the logs is most of the work, and an annotated turn needs none.
    rows = Turn.objects.filter(dialogue__in=ids).values_list("dialogue", "pk", "text", Cast("log", TextField()))
    # One dialogue at a time: a year's logs would not sit lightly in memory.
    for dialogue_id, group in groupby(rows.iterator(), itemgetter(0)):
        if (grade := grades.get(dialogue_id)) is None:
            continue
        turns = [(text, read_turn(pk, log)) for _, pk, text, log in group]
        grade.turns = len(turns)
        grade.evidence = {str(key): f"turn-{turn.turn_id}" for _, turn in reversed(turns) for key in turn.earned}
        doubtful = {*turns_to_review([turn for _, turn in turns], listed.keys() - grade.ticks.keys())}
        grade.doubtful_turn_ids = [
            turn.turn_id for _, turn in turns if turn.turn_id in doubtful or turn.turn_id in appealed
        ]
        grade.suspicion = suspicion(
            [text for text, turn in turns if not listed.keys().isdisjoint(turn.earned)], listed.values()
        )


class _TurnReader:
    def __init__(self, character: Character, dialogue_ids: QuerySet[Any]) -> None:
        self._ids: dict[Any, int] = {uid: question.pk for uid, question in QuestionIndex(character).by_uid.items()}
        self._settled = verdicts(Annotation.objects.filter(turn__dialogue__in=dialogue_ids))
        undecided = [pk for pk, verdict in self._settled.items() if verdict is None]
        self._disputed = grouped(
            (row.turn_id, row) for row in among(Annotation.objects.standing().whole(), "turn", undecided)
        )
        alternatives = Alternative.objects.filter(question__character=character).values_list("question", "counts_as")
        self._counts_as = grouped(alternatives)

    def read(self, pk: int, stored_log: str | None) -> TurnMarks:
        if verdict := self._settled.get(pk):
            return self._marks(pk, verdict.question_ids, dict.fromkeys(verdict.question_ids, 1.0))
        if pk in self._settled:
            # While annotators disagree, the learner has the benefit of the doubt.
            claimed = [each for row in self._disputed[pk] for each in verdict_of(row).question_ids]
            return self._marks(pk, claimed, dict.fromkeys(claimed, DISPUTED))
        if not (log := stored_log and from_json(stored_log)):
            return TurnMarks(pk, (), {})
        read = read_log(pk, log)
        known = sorted((chance, self._ids[uid]) for uid, chance in read.chances.items() if uid in self._ids)
        marks = self._marks(pk, [self._ids[uid] for uid in read.earned if uid in self._ids], {q: c for c, q in known})
        return TurnMarks(pk, marks.earned, marks.chances, read.is_unread, read.sure)

    def _marks(self, pk: int, earned: Iterable[int], chances: dict[int, float]) -> TurnMarks:
        by_item: dict[Any, float] = {}
        for question, chance in chances.items():
            for key in self._keys(question):
                by_item[key] = max(chance, by_item.get(key, 0))
        return TurnMarks(pk, {key for question in earned for key in self._keys(question)}, by_item)

    def _keys(self, question_id: int) -> list[str]:
        return [f"q{each}" for each in (question_id, *self._counts_as.get(question_id, ()))]


def _mark_stages(character: Character, grades: dict[int, Grade], ids: QuerySet[Any]) -> None:
    if not (items := [item for item in character.stage_items.all() if item.weight or item.critical]):
        return
    entries = grouped((entry.dialogue_id, entry) for entry in Entry.objects.filter(dialogue__in=ids))
    for pk, stages in Attempt.objects.filter(dialogue__in=ids).values_list("pk", "stages"):
        if stages and (grade := grades.get(pk)):
            sat = [item for stage in stages for item in items if item.stage == stage]
            grade.checklist = [*grade.checklist, *sat]
            grade.evidence |= {item.key: f"entry-{entry.pk}" for item, entry in entries_earning(sat, entries[pk])}
