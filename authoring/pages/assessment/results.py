"""A class's results, and one learner's."""

from collections import Counter
from statistics import median
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from authoring.accounts.access import member_view
from authoring.accounts.models import Role
from authoring.assessment import checklists, judging
from authoring.assessment.assignments import saw_checklist_in_practice, unreleased_exams
from authoring.assessment.attempts import finish_overdue
from authoring.assessment.conduct import observations, topics_over_time
from authoring.assessment.grade_sheet import grade_rows
from authoring.assessment.grading import grade_dialogue, interviews, items_of, passes
from authoring.assessment.models import Attempt
from authoring.assessment.regrading import accept_moves, regrade
from authoring.base.downloads import download
from authoring.base.grouping import grouped
from authoring.courses.access import StaffRequest, instructor_view
from authoring.dialogues.models import Dialogue
from authoring.erasure.erasing import erase_learners, namesakes
from authoring.exchange.tables import write_csv, write_workbook
from authoring.lti.models import Delivery
from authoring.pages.assessment.scope import dialogues_of, done_and_regraded
from authoring.pages.http import done, number, page_of, public_link, typed_and_was
from authoring.training.status import character_status

MOST_MISSED = 10


def marks_context(dialogue: Dialogue, attempt: Attempt | None) -> dict[str, Any]:
    """What `marks.html` shows, to the learner and to the instructor."""
    grade, turns = grade_dialogue(dialogue), list(dialogue.turns.all())
    pass_mark = attempt.assignment.pass_mark if attempt and attempt.assignment else None
    return {
        "dialogue": dialogue,
        "attempt": attempt,
        "grade": grade,
        "pass_mark": pass_mark,
        "passes": passes(grade.score, grade.misses_critical, pass_mark),
        "turns": turns,
        "entries": dict(grouped((entry.get_stage_display(), entry) for entry in dialogue.entries.all())),
        "observations": observations(turns) if turns else [],
        "topics": topics_over_time(dialogue, turns),
    }


@instructor_view()
def class_page(request: StaffRequest) -> HttpResponse:
    character, assignment = request.character, request.assignment
    finish_overdue(character=character)
    regrade(character)
    held = interviews(character, assignment)
    marked = list(Attempt.objects.filter(dialogue__in=held, is_marked=True).select_related("dialogue__learner"))
    missed = Counter(key for attempt in marked for key in attempt.missed)
    items = {item.key: item for item in (*items_of(character, assignment), *character.stage_items.exclude(weight=0))}
    scores = [attempt.score for attempt in marked if attempt.score is not None]
    page = page_of(request, held.select_related("learner", "attempt").order_by("-pk"))
    context = {
        "page": page,
        "rows": [(each, getattr(each, "attempt", None)) for each in page],
        "finished": len(marked),
        "median": median(scores) if scores else None,
        "missed": [(items[key], count) for key, count in missed.most_common() if key in items][:MOST_MISSED],
        "doubtful": sum(len(attempt.to_review) for attempt in marked),
        "flagged": [attempt for attempt in marked if attempt.is_held],
        "moved": [attempt for attempt in marked if attempt.has_moved],
        "has_checklist": bool(items),
        "is_published": character.models.filter(is_published=True).exists(),
        "exams": unreleased_exams(character.pk),
    }
    if assignment:
        context["undelivered"] = (
            Delivery.objects.filter(line_item__assignment=assignment)
            .exclude(fault="")
            .select_related("enrolment__learner")
        )
        context["seen_before"] = (
            assignment.is_exam and not assignment.is_released and saw_checklist_in_practice(assignment)
        )
    else:
        context["address"] = character.share_token and public_link(
            request, reverse("welcome", args=[character.share_token])
        )
        context["assignments"] = character.assignments.filter(course__staff=request.user).select_related("course")
    return render(request, "assessment/class.html", context)


@member_view(Role.AUTHOR, "POST")
def sharing(request: StaffRequest) -> HttpResponse:
    change = checklists.revoke_link if "revoke" in request.POST else checklists.share
    return done(request, change(request.character, by=request.user))


@instructor_view("POST")
def accept_changes(request: StaffRequest) -> HttpResponse:
    ids = [pk for text in request.POST.getlist("attempts") if (pk := number(text))]
    accept_moves(Attempt.objects.filter(dialogue__in=dialogues_of(request)), ids)
    return done(request, "The changed grades are accepted.")


@instructor_view()
def export_grades(request: StaffRequest) -> HttpResponse:
    rows, name = grade_rows(request.character, request.assignment), f"{request.assignment or request.character} grades"
    if request.GET.get("format") == "csv":
        return download(write_csv(rows), f"{name}.csv")
    return download(write_workbook({"Grades": rows}), f"{name}.xlsx")


@instructor_view()
def learner_result(request: StaffRequest, dialogue_id: int) -> HttpResponse:
    in_course = Attempt.objects.filter(pk=dialogue_id, dialogue__character=request.character).exclude(assignment=None)
    if not request.assignment and (elsewhere := in_course.first()):
        return redirect("assignment:learner-result", elsewhere.assignment_id, dialogue_id)
    dialogue = get_object_or_404(dialogues_of(request), pk=dialogue_id)
    regrade(request.character)
    context = marks_context(dialogue, Attempt.objects.filter(pk=dialogue.pk).first())
    context |= {"remarks": judging.remarks_shown(context["grade"].remarks), "is_instructor": True}
    return render(
        request, "assessment/result.html", context | {"namesakes": [] if request.assignment else namesakes(dialogue)}
    )


@instructor_view("POST")
def judge(request: StaffRequest, dialogue_id: int) -> HttpResponse:
    dialogue, form, by = get_object_or_404(dialogues_of(request), pk=dialogue_id), request.POST, request.user
    if "clear" in form:
        judging.clear_suspicion(get_object_or_404(Attempt, pk=dialogue.pk))
        return done(request, "The marks stand.")
    if key := form.get("covered") or form.get("missed"):
        return done_and_regraded(request, lambda: judging.tick(dialogue, key, "covered" in form, by=by))
    return done_and_regraded(
        request, lambda: judging.remark(dialogue, *typed_and_was(request, "points", "reason", "comment"), by=by)
    )


@member_view(Role.OWNER, "POST")
def erase(request: StaffRequest, dialogue_id: int) -> HttpResponse:
    dialogue = get_object_or_404(request.character.dialogues.filter(attempt__assignment=None), pk=dialogue_id)
    also = [each for each in namesakes(dialogue) if str(each.pk) in request.POST.getlist("namesakes")]
    erase_learners(request.character, [dialogue, *also], by=request.user)
    waits = character_status(request.character).is_erasing
    outcome = (
        "The interview is erased. The published model is being rebuilt without it."
        if waits
        else "The learner has been erased."
    )
    return done(request, outcome, reverse("class", args=[request.character.pk]))
