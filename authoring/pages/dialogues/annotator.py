"""The keyboard annotator: its two pages, and the JSON that its script exchanges."""

from typing import Annotated, Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from pydantic import BaseModel, Field

from authoring.accounts.access import MemberRequest, member_view
from authoring.accounts.models import Role
from authoring.annotation import annotating, inbox
from authoring.annotation.cards import dialogue_cards, inbox_cards
from authoring.content.facts import Facts
from authoring.content.locking import locked
from authoring.content.models import Character
from authoring.dialogues.models import Annotation, Turn
from authoring.dialogues.verdicts import Verdict, verdicts
from authoring.pages.http import json_body, number

Id = Annotated[int, Field(gt=0, lt=2**63)]


class Decision(BaseModel):
    turns: list[Id] = Field(min_length=1, max_length=20_000)
    questions: list[Id] = Field(default=[], max_length=100)
    response: Id | None = None
    new_question: str = ""
    kept_out: bool | None = None
    skip: bool = False


def _questions(character: Character) -> list[dict[str, Any]]:
    rows, facts = character.questions.with_answer().values_list("pk", "text", "answer"), Facts(character)
    return [{"id": pk, "text": text, "answer": facts.filled(answer)} for pk, text, answer in rows]


@member_view(Role.ANNOTATOR)
def inbox_page(request: MemberRequest) -> HttpResponse:
    context = {
        "questions": _questions(request.character),
        "has_model": request.character.models.exists(),
        "has_turns": Turn.objects.of(request.character).exists(),
    }
    return render(request, "dialogues/inbox.html", context)


@member_view(Role.ANNOTATOR, "POST")
def next_cards(request: MemberRequest) -> HttpResponse:
    character = request.character
    job = inbox.refresh_predictions(character)
    return JsonResponse(
        {
            "cards": inbox_cards(
                character, inbox.take_groups(character, request.user), names=request.membership.is_author
            ),
            "waiting": Turn.objects.of(character).waiting().count(),
            "job": job and {"progress": job.progress, "failure": job.message},
        }
    )


@member_view(Role.ANNOTATOR)
def dialogue_page(request: MemberRequest, dialogue_id: int) -> HttpResponse:
    dialogues = request.character.dialogues
    dialogue = get_object_or_404(dialogues, pk=dialogue_id)
    unread = dialogue.turns.waiting().filter(prediction=None, log__isnull=True).exists()
    context = {
        "dialogue": dialogue,
        "cards": dialogue_cards(dialogue, names=request.membership.is_author),
        "questions": _questions(request.character),
        "next": dialogues.filter(pk__gt=dialogue.pk, turns__isnull=False).first(),
        "job": unread and inbox.refresh_predictions(request.character),
    }
    return render(request, "dialogues/dialogue.html", context)


@member_view(Role.ANNOTATOR)
def turn_in_dialogue(request: MemberRequest, turn_id: int) -> HttpResponse:
    turn = get_object_or_404(Turn.objects.of(request.character), pk=turn_id)
    return redirect(f"{turn.dialogue.get_absolute_url()}?turn={turn.pk}")


@member_view(Role.ANNOTATOR)
def question_choices(request: MemberRequest) -> HttpResponse:
    return JsonResponse({"questions": _questions(request.character)})


@member_view(Role.ANNOTATOR)
def response_choices(request: MemberRequest) -> HttpResponse:
    question = get_object_or_404(request.character.questions, pk=number(request.GET.get("question")))
    responses = request.character.responses.filter(response_class=question.response_class_id)
    facts = Facts(request.character)
    return JsonResponse({"responses": [{"id": each.pk, "text": facts.filled(each.text)} for each in responses]})


@member_view(Role.ANNOTATOR, "POST")
def decide(request: MemberRequest) -> HttpResponse:
    """Sending one decision twice changes nothing more, so the page may retry freely."""
    character, by, decision = request.character, request.user, json_body(request, Decision)
    answer: dict[str, Any] = {}
    if decision.skip:
        inbox.skip(character, decision.turns)
        action = None
    elif decision.kept_out is not None:
        action = annotating.keep_out(character, decision.turns, decision.kept_out, by=by)
    elif decision.new_question:
        # Two actions, so that the decision can be undone while other turns go on using its question.
        with locked(character):
            question, made = annotating.question_from(character, decision.turns, decision.new_question, by=by)
            verdict = Verdict(tuple(dict.fromkeys([*decision.questions, question.pk])))
            action = annotating.annotate(character, dict.fromkeys(decision.turns, verdict), by=by)
        answer = {"question": {"id": question.pk, "text": question.text}, "undo_question": made and made.undo_url}
    else:
        verdict = Verdict(tuple(dict.fromkeys(decision.questions)), decision.response)
        action = annotating.annotate(character, dict.fromkeys(decision.turns, verdict), by=by)
    disputed = None in verdicts(Annotation.objects.of(character).filter(turn__in=decision.turns)).values()
    return JsonResponse(answer | {"undo": action and action.undo_url, "disputed": disputed})
