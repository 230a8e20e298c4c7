"""A class's grades as a sheet: a row for each interview, and a column for each item of the checklist."""

from django.utils.timezone import localtime

from authoring.assessment.grading import grade_dialogues, interviews, items_of
from authoring.content.models import Character
from authoring.courses.models import Assignment


def grade_rows(character: Character, assignment: Assignment | None = None) -> list[list[str | float]]:
    items = [*items_of(character, assignment), *character.stage_items.exclude(weight=0)]
    header: list[str | float] = ["learner", "dialogue", "started", "finished", "turns", "turns to review"]
    rows = [[*header, "earned", "possible", "percent", *(item.name for item in items)]]
    for grade in grade_dialogues(character, interviews(character, assignment), assignment):
        dialogue = grade.dialogue
        times = [
            f"{localtime(time):%Y-%m-%d %H:%M %Z}" if time else "" for time in (dialogue.started, dialogue.finished)
        ]
        percent = "" if grade.score is None else round(100 * grade.score, 1)
        marks = [item.weight * grade.earns(item) if item in grade.checklist else "" for item in items]
        counts = [grade.turns, len(grade.doubtful_turn_ids), grade.earned, grade.possible]
        rows.append([dialogue.learner_name, dialogue.name, *times, *counts, percent, *marks])
    return rows
