"""Setting a patient to a course, and deciding when its marks may be seen."""

from django.db import transaction
from django.utils import timezone

from authoring.assessment.attempts import deadline_for, finish_overdue, standings
from authoring.assessment.grading import items_of
from authoring.assessment.models import AssignmentItem, Attempt
from authoring.assessment.regrading import note_new_marks
from authoring.base.errors import NeedsConsent, Refusal
from authoring.base.wording import NAME_LIMIT, checked, counted, key_of
from authoring.content.models import Character
from authoring.courses.models import Assignment, Course, Enrolment
from authoring.dialogues.models import Dialogue

EXAM_RULES = {"attempts_allowed": 1, "release": Assignment.Release.BY_HAND}


@transaction.atomic
def create_assignment(course: Course, character: Character, title: str, *, is_exam: bool) -> Assignment:
    """It starts with a copy of the character's checklist. An exam stays shut until it is given an opening time."""
    title = checked(title if key_of(title) else character.name, "title", NAME_LIMIT)
    assignment = course.assignments.create(
        character=character, title=title, is_exam=is_exam, **(EXAM_RULES if is_exam else {})
    )
    columns = ("question_id", "section", "weight", "critical", "why")
    AssignmentItem.objects.bulk_create(
        AssignmentItem(assignment=assignment, **row) for row in items_of(character).values(*columns)
    )
    return assignment


def delete_assignment(assignment: Assignment) -> None:
    if assignment.attempts.exists():
        raise Refusal("Learners have made attempts, which would lose their marks. Close the assignment instead.")
    assignment.delete()


def apply_rules(assignment: Assignment) -> None:
    """After a change of rules or of extra time: attempts that are under way get their new deadlines."""
    for dialogue in Dialogue.objects.filter(attempt__assignment=assignment, finished=None).select_related(
        "learner__enrolment"
    ):
        assert dialogue.learner
        [standing] = standings(dialogue.learner.enrolment, [assignment])
        Dialogue.objects.filter(pk=dialogue.pk).update(deadline=deadline_for(standing, dialogue.started))
    note_new_marks(assignment)


def extend(assignment: Assignment, enrolment: Enrolment, minutes: int, attempts: int) -> None:
    if assignment.is_exam and assignment.is_released and (minutes or attempts):
        raise Refusal("This exam’s checklist has been shown. For a resit, set the patient again, or another one.")
    assignment.extensions.update_or_create(enrolment=enrolment, defaults={"minutes": minutes, "attempts": attempts})
    assignment.extensions.filter(minutes=0, attempts=0).delete()
    apply_rules(assignment)


def release_feedback(assignment: Assignment, *, confirmed: bool) -> None:
    """An exam ends with it."""
    under_way = Dialogue.objects.filter(attempt__assignment=assignment, finished=None)
    costs = []
    if assignment.is_exam and (count := under_way.count()):
        costs.append(f"This ends {counted(count, 'attempt')} that {'is' if count == 1 else 'are'} under way.")
    if count := sum(map(len, assignment.attempts.values_list("to_review", flat=True))):
        costs.append(f"There {'is' if count == 1 else 'are'} still {counted(count, 'turn')} to review.")
    if assignment.is_exam and not (assignment.closes and assignment.closes <= timezone.now()):
        costs.append("Nobody can sit the exam afterwards.")
    if costs and not confirmed:
        raise NeedsConsent(" ".join(costs), {"yes": "Release anyway"})
    Assignment.objects.filter(pk=assignment.pk).update(released=True)
    if assignment.is_exam:
        under_way.update(deadline=timezone.now())
        finish_overdue(attempt__assignment=assignment)


def unreleased_exams(character_id: int) -> list[Assignment]:
    """While there is one, nothing on this character shows a learner its items, nor a score from which to guess them."""
    return [
        each
        for each in Assignment.objects.filter(character=character_id, is_exam=True, released=False)
        if not each.is_released
    ]


def why_feedback_waits(attempt: Attempt) -> str:
    """What to tell its learner, or "" if they may see it."""
    assignment = attempt.assignment
    if assignment and not assignment.is_released:
        by_hand = assignment.release == Assignment.Release.BY_HAND
        return f"Your marks will be here {'when your instructor releases them' if by_hand else 'once this has closed'}."
    if unreleased_exams(attempt.dialogue.character_id):
        return "This patient is also used in an exam. Your marks will be here once that is over."
    return "Your instructor will look at this attempt before it gets its marks." if attempt.is_held else ""


def saw_checklist_in_practice(assignment: Assignment) -> int:
    """How many attempts at this exam's patient had ended, and shown their checklist, before the exam was set."""
    others = Dialogue.objects.filter(
        character=assignment.character_id, finished__lt=assignment.created, token__isnull=False
    )
    return others.count()
