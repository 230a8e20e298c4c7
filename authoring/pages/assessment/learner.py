"""The learner's pages."""

from typing import Any

from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from pydantic import BaseModel

from authoring.assessment import attempts, judging, stages
from authoring.assessment.assignments import why_feedback_waits
from authoring.assessment.models import Appeal, Attempt, Item, Picture, Stage
from authoring.base.errors import Refusal
from authoring.chat.turns import take_turn
from authoring.content.models import Character
from authoring.language.consent import must_tell, notice
from authoring.pages.assessment.results import marks_context
from authoring.pages.assessment.stages import picture_response
from authoring.pages.assessment.visits import LearnerRequest, learner_view
from authoring.pages.http import json_body, number


class Message(BaseModel):
    text: str
    request_id: str = ""


class Writing(BaseModel):
    stage: str
    texts: list[str]


@learner_view("GET", "HEAD", "POST")
def welcome(request: LearnerRequest, link: str) -> HttpResponse:
    character = get_object_or_404(Character.objects.live(), share_token=link)
    if request.method == "POST":
        return redirect(
            "interview", link, attempts.start_practice(character, request.POST.get("name", "")).dialogue.token
        )
    return render(request, "assessment/welcome.html", {"character": character})


@learner_view()
def home(request: LearnerRequest, focus_id: int = 0) -> HttpResponse:
    """Every assignment of the course, or the one that the course site opened."""
    assert request.enrolment
    attempts.finish_overdue(learner=request.enrolment.learner_id)
    everything = request.enrolment.course.assignments.select_related("character")
    assignments = [get_object_or_404(everything, pk=focus_id)] if focus_id else list(everything)
    rows = [
        (standing, [(each, each.is_marked and why_feedback_waits(each)) for each in standing.attempts])
        for standing in attempts.standings(request.enrolment, assignments)
    ]
    finished = sum(standing.counted is not None for standing, _ in rows)
    return render(
        request, "courses/learner_home.html", {"rows": rows, "finished": finished, "is_focused": bool(focus_id)}
    )


@learner_view("POST")
def start(request: LearnerRequest, focus_id: int) -> HttpResponse:
    assert request.enrolment
    attempts.finish_overdue(learner=request.enrolment.learner_id)
    attempt = attempts.start_attempt(
        get_object_or_404(request.enrolment.course.assignments, pk=focus_id), request.enrolment
    )
    return redirect(f"{request.home}attempts/{attempt.pk}/")


@learner_view()
def interview(request: LearnerRequest) -> HttpResponse:
    """Whichever part the learner is at, and afterwards their feedback."""
    attempt, dialogue, now = request.attempt, request.attempt.dialogue, timezone.now()
    if dialogue.finished or (dialogue.deadline and dialogue.deadline <= now):
        return _feedback(request)
    following = attempts.next_stage(attempt)
    entries = list(dialogue.entries.filter(stage=attempt.stage))
    context = {
        "character": dialogue.character,
        "attempt": attempt,
        "notice": notice() if dialogue.told and must_tell(dialogue.character_id) else "",
        "turns": dialogue.turns.all(),
        "entries": entries,
        "lines": [*(entry.text for entry in entries), *[""] * stages.DIAGNOSES][: stages.DIAGNOSES],
        "earlier": dialogue.entries.exclude(stage=attempt.stage),
        "stage": attempt.stage and Stage(attempt.stage),
        "following": following and Stage(following).label,
        "seconds_left": dialogue.deadline and int((dialogue.deadline - now).total_seconds()) + 1,
    }
    return render(request, "assessment/stage.html" if attempt.stage else "assessment/interview.html", context)


def _feedback(request: LearnerRequest) -> HttpResponse:
    attempts.finish(dialogue := request.attempt.dialogue)
    attempt = Attempt.objects.get(pk=dialogue.pk)
    appeals = Appeal.objects.filter(turn__dialogue=dialogue).values_list("question", "is_open")
    context: dict[str, Any] = marks_context(dialogue, attempt) | {"character": dialogue.character}
    if waits := why_feedback_waits(attempt):
        context = {name: context[name] for name in ("character", "dialogue", "turns", "entries")}
    queried = {
        state: [f"q{pk}" for pk, is_open in appeals if is_open == (state == "open")] for state in ("open", "answered")
    }
    missed = [] if waits else [item for item in context["grade"].missed if isinstance(item, Item)]
    queriable = [item for item in missed if item.key not in queried["open"] + queried["answered"]]
    return render(
        request, "assessment/feedback.html", context | {"waits": waits, "appeals": queried, "queriable": queriable}
    )


@learner_view("POST")
def say(request: LearnerRequest) -> HttpResponse:
    """Only the reply goes back: the guesses would give away questions that the learner has not come near."""
    message = json_body(request, Message)
    if request.attempt.stage:
        raise Refusal("You have already moved on from the history. Reload the page.")
    dialogue = request.attempt.dialogue
    log = take_turn(dialogue, message.text, message.request_id)
    # The time may have run out while the language model was reading. The turn was sent in time, so it counts.
    if (log.read_by or log.fault) and Attempt.objects.filter(pk=dialogue.pk, dialogue__finished__isnull=False).exists():
        attempts.finish(dialogue)
    return JsonResponse({"reply": log.exchange.reply})


@learner_view("POST")
def ask_for(request: LearnerRequest) -> HttpResponse:
    entry = stages.request_finding(request.attempt, request.POST.get("stage", ""), request.POST.get("text", ""))
    return redirect(f"{_own_page(request)}?asked={entry.pk}#entry-{entry.pk}")


@learner_view("POST")
def write(request: LearnerRequest) -> HttpResponse:
    writing = json_body(request, Writing)
    stages.save_writing(request.attempt, writing.stage, writing.texts)
    return JsonResponse({})


@learner_view("POST")
def move_on(request: LearnerRequest) -> HttpResponse:
    attempts.move_on(request.attempt, request.POST.get("stage", ""))
    return redirect(_own_page(request))


@learner_view("POST")
def appeal(request: LearnerRequest) -> HttpResponse:
    attempt = request.attempt
    if not attempt.is_marked or why_feedback_waits(attempt):
        raise Refusal("You can query a mark once you have your feedback.")
    judging.appeal(attempt.dialogue, request.POST.get("item", ""), number(request.POST.get("turn")) or 0)
    return redirect(_own_page(request))


@learner_view()
def picture(request: LearnerRequest, picture_id: int) -> HttpResponse:
    """Only one that they have asked for."""
    shown = request.attempt.dialogue.entries.values_list("shown", flat=True)
    if picture_id not in {each["picture"] for findings in shown for each in findings}:
        raise Http404
    return picture_response(Picture.objects.get(pk=picture_id))


def _own_page(request: LearnerRequest) -> str:
    return request.path.rstrip("/").rpartition("/")[0] + "/"
