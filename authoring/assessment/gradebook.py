"""A course's marks, learners by assignments. It reads the stored marks, so it is quick however large the course."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from authoring.assessment.attempts import counted_attempt, finish_overdue
from authoring.assessment.grading import items_of, passes
from authoring.assessment.models import Attempt, Item, StageItem
from authoring.assessment.regrading import regrade
from authoring.base.grouping import grouped
from authoring.courses.models import Assignment, Course, Enrolment

Cells = list[list[str | float]]

_COLUMNS = (
    "pk",
    "assignment",
    "dialogue__learner",
    "is_marked",
    "score",
    "known_score",
    "misses_critical",
    "suspicion",
    "cleared",
)


@dataclass(frozen=True, slots=True)
class Result:
    """The attempt that counts."""

    attempt_id: int
    score: float | None
    passes: bool | None
    is_held: bool
    has_moved: bool

    @property
    def state(self) -> str:
        return "Flagged" if self.is_held else "Changed" if self.has_moved else "Fail" if self.passes is False else ""


def results(assignments: list[Assignment]) -> dict[tuple[int, int], Result]:
    """By the ids of assignment and learner."""
    by_id, found = {each.pk: each for each in assignments}, {}
    rows = (
        Attempt.objects.filter(assignment__in=assignments, is_marked=True)
        .order_by("pk")
        .values_list(*_COLUMNS, named=True)
    )
    for key, attempts in grouped((row[1:3], row) for row in rows).items():
        assignment = by_id[key[0]]
        row = counted_attempt(assignment, attempts)
        is_held, has_moved = bool(row.suspicion) and not row.cleared, row.known_score not in (None, row.score)
        found[key] = Result(
            row.pk, row.score, passes(row.score, row.misses_critical, assignment.pass_mark), is_held, has_moved
        )
    return found


def up_to_date_assignments(course: Course) -> list[Assignment]:
    assignments = list(course.assignments.select_related("character"))
    finish_overdue(attempt__assignment__course=course)
    for character in {each.character for each in assignments}:
        regrade(character)
    return assignments


def difficulties(
    assignment: Assignment, found: dict[tuple[int, int], Result]
) -> list[tuple[Item | StageItem, int, int]]:
    """Each item, with how many of the counted attempts missed it, and how many were set it. Most missed first."""
    counted = {result.attempt_id for (pk, _), result in found.items() if pk == assignment.pk and not result.is_held}
    rows = [row[1:] for row in assignment.attempts.values_list("pk", "missed", "stages") if row[0] in counted]
    missed, sat = (
        Counter(key for keys, _ in rows for key in keys),
        Counter(stage for _, stages in rows for stage in stages),
    )
    listed: list[Any] = [(item, missed[item.key], len(rows)) for item in items_of(assignment.character, assignment)]
    listed += [(item, missed[item.key], sat[item.stage]) for item in assignment.character.stage_items.exclude(weight=0)]
    return sorted((row for row in listed if row[2]), key=lambda row: -row[1] / row[2])


def gradebook_sheets(course: Course) -> dict[str, Cells]:
    assignments = up_to_date_assignments(course)
    found = results(assignments)

    def row_of(enrolment: Enrolment) -> list[str | float]:
        cells: list[str | float] = [
            enrolment.learner.name,
            enrolment.email,
            enrolment.number,
            "" if enrolment.active else "left",
        ]
        for assignment in assignments:
            result = found.get((assignment.pk, enrolment.learner_id))
            score = round(100 * result.score, 1) if result and result.score is not None and not result.is_held else ""
            cells += [score, (result.state or ("Pass" if result.passes else "")) if result else ""]
        return cells

    titles = [f"{each.title} ({unit})" for each in assignments for unit in ("%", "result")]
    items: Cells = [
        [
            each.title,
            item.section,
            item.name,
            item.weight,
            "yes" if item.critical else "",
            sat,
            missed,
            round(1 - missed / sat, 2),
        ]
        for each in assignments
        for item, missed, sat in difficulties(each, found)
    ]
    return {
        "Gradebook": [
            ["learner", "email", "id", "status", *titles],
            *map(row_of, course.enrolments.select_related("learner")),
        ],
        "Items": [
            ["assignment", "section", "item", "weight", "critical", "attempts", "missed", "share who earned it"],
            *items,
        ],
    }
