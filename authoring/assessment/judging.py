"""What people say of an attempt: a learner's appeal, and the instructor's verdicts, ticks and remarks."""

import math
from collections.abc import Sequence
from contextlib import suppress

from django.contrib.auth.models import User

from authoring.annotation.annotating import settle_turn
from authoring.assessment.checklists import HEAVIEST
from authoring.assessment.grading import grade_dialogue
from authoring.assessment.models import Appeal, Attempt, Item, Remarks, StageItem, Tick
from authoring.assessment.regrading import mark_dialogues, note_new_marks
from authoring.base.clashes import edited_fields
from authoring.base.errors import Refusal
from authoring.base.wording import checked_prose, quoted
from authoring.dialogues.models import Dialogue, Turn
from authoring.dialogues.verdicts import Verdict
from authoring.history.models import Action
from authoring.history.recorder import recording

APPEALS = 10


def appeal(dialogue: Dialogue, key: str, turn_id: int) -> None:
    item = next((each for each in grade_dialogue(dialogue).missed if each.key == key and isinstance(each, Item)), None)
    if item is None or not dialogue.turns.filter(pk=turn_id).exists():
        raise Refusal("Pick the turn in which you asked an item that is marked as missed.")
    made = Appeal.objects.filter(turn__dialogue=dialogue)
    if not made.filter(question=item.question_id).exists():
        if made.count() >= APPEALS:
            raise Refusal(f"You can query at most {APPEALS} items of one attempt. Speak to your instructor.")
        Appeal.objects.create(turn_id=turn_id, question=item.question)
        mark_dialogues(dialogue.character, [dialogue.pk])


def give_verdict(turn: Turn, question_ids: Sequence[int], *, by: User) -> Action | None:
    """An annotation that no annotator can overrule. It also answers any appeal."""
    with recording(turn.dialogue.character, by, annotating=True) as changes:
        settle_turn(changes, turn, Verdict(tuple(dict.fromkeys(question_ids))))
        changes.update(turn.appeals.all(), is_open=False)
    return changes.action


def tick(dialogue: Dialogue, key: str, earned: bool, *, by: User) -> Action | None:
    with recording(dialogue.character, by, revises=False) as changes:
        grade = grade_dialogue(dialogue)
        if (item := next((each for each in grade.checklist if each.key == key), None)) is None:
            raise Refusal("That item is no longer on the checklist. Reload the page.")
        changes.summary = f"Marked {quoted(item.name)} as {'covered' if earned else 'missed'} in {dialogue.name}"
        changes.delete(each for each in dialogue.ticks.all() if each.key == key)
        about = {"stage_item": item} if isinstance(item, StageItem) else {"question": item.question}
        changes.add(Tick(dialogue=dialogue, earned=earned, **about))
    return changes.action


def remarks_shown(remarks: Remarks | None) -> dict[str, str]:
    remarks = remarks or Remarks()
    return {
        "points": f"{remarks.points:g}" if remarks.points else "",
        "reason": remarks.reason,
        "comment": remarks.comment,
    }


def remark(dialogue: Dialogue, typed: dict[str, str], was: dict[str, str], *, by: User) -> Action | None:
    with recording(dialogue.character, by, f"Changed the remarks on {dialogue.name}", revises=False) as changes:
        stored = Remarks.objects.filter(dialogue=dialogue).first()
        shown = remarks_shown(stored)
        texts = shown | edited_fields(typed, was, shown)
        values = {name: checked_prose(texts[name], name) for name in ("reason", "comment")}
        if (points := _points(texts["points"])) and not values["reason"]:
            raise Refusal("Give a reason for the adjustment. The learner sees it.")
        if stored:
            changes.update([stored], points=points, **values)
        elif points or any(values.values()):
            changes.add(Remarks(dialogue=dialogue, points=points, **values))
    return changes.action


def clear_suspicion(attempt: Attempt) -> None:
    Attempt.objects.filter(pk=attempt.pk).update(cleared=True)
    note_new_marks(attempt.assignment)


def _points(text: str) -> float:
    with suppress(ValueError):
        if math.fabs(points := float(text.replace(",", ".").replace("−", "-") or 0)) <= HEAVIEST:
            return points
    raise Refusal(f"{quoted(text)} is not a number of points. Write one such as 2 or -1.5.")
