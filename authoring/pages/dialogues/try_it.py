"""The author's scratch chat with the newest model. It lives in the session, and is not logged."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from authoring.accounts.access import MemberRequest, member_view
from authoring.accounts.models import Role
from authoring.base.errors import Refusal
from authoring.base.wording import TURN_LIMIT, checked
from authoring.content.names import QuestionIndex
from authoring.dialogues.logs import Log, log_from_json, log_to_json
from authoring.editing.regrouping import file_wording
from authoring.language.consent import consent_of
from authoring.language.rereading import reread
from authoring.pages.http import done
from authoring.training.encoders import needing_encoder
from authoring.training.store import load
from ranking.inbox import only_picks

TURNS_KEPT = 60


@member_view(Role.AUTHOR, "GET", "POST")
def try_it(request: MemberRequest) -> HttpResponse:
    slot = f"tried-{request.character.pk}"
    turns: list[dict[str, Any]] = [] if "restart" in request.POST else request.session.get(slot, [])
    # A conversation with an earlier model would be a false context for the new one.
    if turns and turns[-1]["log"]["model"] != request.character.models.values_list("number", flat=True).first():
        turns = []
    if "text" in request.POST:
        turns = [*turns, _try(request, turns)][-TURNS_KEPT:]
    if request.method == "POST":
        request.session[slot] = turns
    context: dict[str, Any] = {"turns": turns}
    if turns:
        questions = QuestionIndex(request.character)
        last = turns[-1]["log"]
        context["guesses"] = [
            guess | {"row": questions.by_uid.get(guess["question"]), "text": last["texts"][guess["question"]]}
            for guess in last["guesses"]
        ]
        context["gaps"] = [row for uid in last["unanswered"] if (row := questions.by_uid.get(uid))]
    return render(request, "dialogues/try_it.html#log", context)


def _try(request: MemberRequest, turns: list[dict[str, Any]]) -> dict[str, Any]:
    text = checked(request.POST["text"], "message", TURN_LIMIT)
    if (newest := request.character.models.first()) is None:
        raise Refusal("There is no model to try yet. Choose Train, which takes a few seconds.")
    history = [log_from_json(turn["text"], turn["log"]).exchange for turn in turns]
    model = load(newest)
    with needing_encoder():
        local = Log.of(model.answer(text, history), newest.number, model.texts)
        log = reread(consent_of(request.character.pk), model, local, history)
    candidates = model.responses.explain(log.exchange, history)
    why = [{"text": each.text, "outcome": each.outcome, "reason": each.reason} for each in candidates[:8]]
    # After "yes" to a clarification, the text worth filing is the one that was misread.
    to_file = turns[-1]["to_file"] if history and only_picks(text, history[-1]) else text
    return {
        "text": text,
        "to_file": to_file,
        "log": log_to_json(log),
        "why": why,
    }


@member_view(Role.AUTHOR, "POST")
def file_text(request: MemberRequest) -> HttpResponse:
    question = QuestionIndex(request.character)[request.POST.get("question", "")]
    action = file_wording(question, request.POST.get("text", ""), by=request.user)
    return done(request, action or "That question already has this wording.")
