"""A class's grades as a sheet: a row for each interview, and a column for each item of the checklist."""

from django.utils.timezone import localtime

from authoring.assessment.grading import checklist_of, grade_dialogues, interviews
from authoring.content.models import Character


def grade_rows(character: Character) -> list[list[str | float]]:
    header: list[str | float] = ["learner", "dialogue", "started", "finished", "turns", "turns to review"]
    rows = [[*header, "earned", "possible", "percent", *(item.question.text for item in checklist_of(character))]]
    for grade in grade_dialogues(character, interviews(character)):
        dialogue = grade.dialogue
        times = [
            f"{localtime(time):%Y-%m-%d %H:%M %Z}" if time else "" for time in (dialogue.started, dialogue.finished)
        ]
        percent = "" if grade.score is None else round(100 * grade.score, 1)
        marks = [item.weight if item.question_id in grade.asked else 0 for item in grade.checklist]
        counts = [grade.turns, len(grade.doubtful_turn_ids), grade.earned, grade.possible]
        rows.append([dialogue.learner_name, dialogue.name, *times, *counts, percent, *marks])
    return rows
