"""The JSON API. A token belongs to one character, so no address names one."""

from typing import Any

from django.conf import settings
from django.db import OperationalError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import File, Form, NinjaAPI, Swagger, UploadedFile
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.security import HttpBearer

from authoring.accounts.models import ApiToken
from authoring.accounts.tokens import find_token
from authoring.api import schemas
from authoring.assessment.assignments import unreleased_exams
from authoring.assessment.attempts import finish
from authoring.assessment.grading import grade_dialogue
from authoring.base.apart import run_apart
from authoring.base.downloads import download
from authoring.base.errors import Refusal, as_refusal
from authoring.chat.turns import find_chat, start_dialogue, take_turn
from authoring.dialogues.logs import described
from authoring.dialogues.models import Dialogue
from authoring.exchange import importing
from authoring.exchange.exporting import export_character
from authoring.exchange.formats.station import pasted
from authoring.exchange.uploads import uploaded_files
from authoring.language.consent import notice
from authoring.training.jobs import request_job
from authoring.training.models import Job


class TokenRequest(HttpRequest):
    auth: ApiToken


class Token(HttpBearer):
    """One class for both scopes, so that the reference page has one box for a token."""

    def __init__(self, *, full: bool) -> None:
        super().__init__()
        self.full = full

    def authenticate(self, request: HttpRequest, token: str) -> ApiToken | None:
        if (found := find_token(token)) and self.full and found.scope != ApiToken.Scope.FULL:
            raise HttpError(403, "This token is for chat only.")
        return found


class LocalSwagger(Swagger):
    # Ninja draws this template when it is no installed app. Its own would load scripts from another site.
    template_cdn = str(settings.NINJA / "templates" / Swagger.template)


api = NinjaAPI(
    title="Bedside API",
    version="1",
    description="Send `Authorization: Bearer TOKEN`. An owner makes tokens on a character’s People page.",
    auth=Token(full=False),
    docs=LocalSwagger(),
    urls_namespace="api",
)


def _or_error(schema: type) -> dict[Any, type]:
    return {200: schema, frozenset({401, 403, 404, 409, 422, 429, 503}): schemas.Error}


def _error(request: HttpRequest, message: str, status: int) -> HttpResponse:
    return api.create_response(request, {"message": message}, status=status)


def _invalid(request: HttpRequest, error: Any) -> HttpResponse:
    return _error(request, "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors), 422)


def _refused(request: HttpRequest, error: Any) -> HttpResponse:
    refusal = as_refusal(error)
    return _error(request, str(refusal or error), refusal.status if refusal else error.status_code)


api.add_exception_handler(ValidationError, _invalid)
api.add_exception_handler(Refusal, _refused)
api.add_exception_handler(OperationalError, _refused)
api.add_exception_handler(HttpError, _refused)
api.add_exception_handler(
    AuthenticationError, lambda request, _: _error(request, "The token is missing, or has been revoked.", 401)
)
api.add_exception_handler(Http404, lambda request, _: _error(request, "This character has nothing with that id.", 404))


def _dialogue(request: TokenRequest, dialogue_id: str) -> Dialogue:
    if dialogue := find_chat(dialogue_id, request.auth.character_id):
        return dialogue
    raise Http404


@api.post("/dialogues", response=_or_error(schemas.Dialogue), tags=["Chat"])
def start_a_dialogue(request: TokenRequest, body: schemas.NewDialogue | None = None) -> dict[str, Any]:
    character = request.auth.character
    dialogue = start_dialogue(character, body.learner if body else "")
    told = notice() if dialogue.told else ""
    return {"id": dialogue.token, "character": character.name, "briefing": character.description, "notice": told}


@api.post("/dialogues/{dialogue_id}/turns", response=_or_error(schemas.Turn), tags=["Chat"])
def send_a_turn(request: TokenRequest, dialogue_id: str, body: schemas.NewTurn) -> dict[str, Any]:
    log = take_turn(_dialogue(request, dialogue_id), body.text, body.request_id)
    hidden = (
        {"question": "", "questions": [], "question_ids": [], "alternatives": []} if _is_under_embargo(request) else {}
    )
    return described(log.exchange, log.texts) | hidden | {"model": log.model, "read_by": log.read_by}


def _is_under_embargo(request: TokenRequest) -> bool:
    """A chat token may be in a learner's hands. A full one can export the checklist anyway."""
    return request.auth.scope == ApiToken.Scope.CHAT and bool(unreleased_exams(request.auth.character_id))


@api.post("/dialogues/{dialogue_id}/finish", response=_or_error(schemas.Score), tags=["Chat"])
def finish_and_score(request: TokenRequest, dialogue_id: str) -> dict[str, Any]:
    """Call it again for the score after any corrections."""
    dialogue = _dialogue(request, dialogue_id)
    finish(dialogue)
    if _is_under_embargo(request):
        return {"score": None, "earned": 0, "possible": 0, "items": [], "withheld": True}
    grade = grade_dialogue(dialogue)
    items = [
        {"question": mark.item.name, "section": section, "weight": mark.item.weight, "covered": mark.earned}
        for section, marks in grade.sections
        for mark in marks
    ]
    return {
        "score": grade.score,
        "earned": grade.earned,
        "possible": grade.possible,
        "items": items,
        "flag": grade.suspicion,
    }


@api.post("/import", response=_or_error(schemas.Imported), auth=Token(full=True), tags=["Content"], url_name="import")
def import_files(
    request: TokenRequest,
    files: File[list[UploadedFile] | None] = None,
    script: Form[str] = "",
    bot: str = "",
    bank: str = "",
) -> dict[str, Any]:
    """All of the files, or nothing. Send a ChatScript project as a zip; `bot` picks one of its bots.

    A station script is a file, or the text `script`. `bank=history` turns the bank on for any other import.
    """
    character = request.auth.character
    bot = bot or request.POST.get("bot", "")
    bank = bank or request.POST.get("bank", "")
    sent = [*(uploaded_files(files or []) if files or not script else []), *([pasted(script)] if script else [])]
    outcome, bots = run_apart(importing.import_files, character, sent, bot or None, request.auth.author, bank)
    return {
        "summary": outcome.summary,
        "added": +outcome.added,
        "changed": +outcome.changed,
        "removed": +outcome.removed,
        "notices": outcome.every_notice,
        "bots": bots,
    }


@api.get("/export", auth=Token(full=True), tags=["Content"])
def export(request: TokenRequest, format: str = "json", names: bool = True) -> HttpResponse:
    """`format` is a file's ending, such as `json`, `xlsx`, `csv`, `top` or `dialogues.csv`."""
    filename = f"{request.auth.character}.{format.lstrip('.')}"
    return download(export_character(request.auth.character, filename, names=names), filename)


@api.post("/train", response=_or_error(schemas.Job), auth=Token(full=True), tags=["Training"])
def train(request: TokenRequest, body: schemas.NewTraining | None = None) -> dict[str, Any]:
    """Asking again while the job waits or runs gives the same job."""
    return _job(request_job(request.auth.character, by=request.auth.author, publish=bool(body and body.publish)))


@api.get("/jobs/{int:job_id}", response=_or_error(schemas.Job), auth=Token(full=True), tags=["Training"])
def job_status(request: TokenRequest, job_id: int) -> dict[str, Any]:
    return _job(get_object_or_404(request.auth.character.jobs.light(), kind=Job.Kind.TRAIN, pk=job_id))


def _job(job: Job) -> dict[str, Any]:
    model = getattr(job, "model", None)
    state = {name: getattr(job, name) for name in ("id", "state", "stage", "progress", "message")}
    return state | {"model": model and model.number, "published": bool(model and model.is_published)}
