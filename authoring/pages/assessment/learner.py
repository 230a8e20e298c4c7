"""The learner's pages. They need no account: the share link admits, and a dialogue's own address is its key."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST
from pydantic import BaseModel

from authoring.assessment.grading import grade_dialogue
from authoring.base.wording import NAME_LIMIT, checked
from authoring.chat.turns import find_chat, finish_dialogue, start_dialogue, take_turn
from authoring.content.models import Character
from authoring.dialogues.models import Dialogue
from authoring.pages.http import json_body


class Message(BaseModel):
    text: str
    request_id: str = ""


def _dialogue_or_404(link: str, token: str) -> Dialogue:
    if dialogue := find_chat(token, link=link):
        return dialogue
    raise Http404


@require_http_methods(["GET", "HEAD", "POST"])
def welcome(request: HttpRequest, link: str) -> HttpResponse:
    character = get_object_or_404(Character.objects.live(), share_token=link)
    if request.method == "POST":
        dialogue = start_dialogue(character, checked(request.POST.get("name", ""), "name", NAME_LIMIT))
        return redirect("interview", link, dialogue.token)
    return render(request, "assessment/welcome.html", {"character": character})


@never_cache
def interview(request: HttpRequest, link: str, token: str) -> HttpResponse:
    dialogue = _dialogue_or_404(link, token)
    context = {"character": dialogue.character, "dialogue": dialogue, "turns": dialogue.turns.all()}
    if dialogue.finished:
        return render(request, "assessment/feedback.html", context | {"grade": grade_dialogue(dialogue)})
    return render(request, "assessment/interview.html", context)


@require_POST
def say(request: HttpRequest, link: str, token: str) -> HttpResponse:
    """Only the reply goes back: the guesses would give away questions that the learner has not come near."""
    message = json_body(request, Message)
    return JsonResponse(
        {"reply": take_turn(_dialogue_or_404(link, token), message.text, message.request_id).exchange.reply}
    )


@require_POST
def finish(request: HttpRequest, link: str, token: str) -> HttpResponse:
    finish_dialogue(_dialogue_or_404(link, token))
    return redirect("interview", link, token)
