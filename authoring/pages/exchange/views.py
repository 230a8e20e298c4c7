from collections.abc import Sequence

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from authoring.accounts.access import MemberRequest, member_view
from authoring.accounts.models import Role
from authoring.base.downloads import download
from authoring.base.grouping import grouped
from authoring.exchange.bots import import_every_bot, name_for
from authoring.exchange.exporting import FORMATS, export_character
from authoring.exchange.files import File
from authoring.exchange.importing import ACCEPTED, import_readings, preview_import, read_files
from authoring.exchange.models import Upload
from authoring.exchange.uploads import keep_files, kept_files, uploaded_files
from authoring.pages.http import done
from ranking.chatscript.notices import Notice

NOTICE_KINDS = {
    "syntax": "Script that could not be read",
    "answer": "Answers that changed or are missing",
    "rule": "Rules that changed or are left out",
    "pattern": "Patterns",
    "sample": "Samples",
    "concept": "Concepts",
    "table": "Tables",
    "script": "Script that Bedside does not run",
    "file": "Files outside the build",
}


@member_view(Role.AUTHOR)
def exchange(request: MemberRequest) -> HttpResponse:
    context = {"formats": FORMATS, "accepted": ACCEPTED, "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES}
    return render(request, "exchange/exchange.html", context)


@member_view(Role.AUTHOR, "POST")
def preview(request: MemberRequest) -> HttpResponse:
    return _preview(request, uploaded_files(request.FILES.getlist("files"), request.POST.getlist("paths")), None)


@member_view(Role.AUTHOR, "POST")
def preview_bot(request: MemberRequest, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(request.character.uploads, pk=upload_id, author=request.user)
    return _preview(request, kept_files(upload), upload)


def _preview(request: MemberRequest, files: Sequence[File], upload: Upload | None) -> HttpResponse:
    character = request.character
    readings = read_files(files, bot=request.POST.get("bot"), character=character)
    outcome = preview_import(character, readings, by=request.user)
    script = next((reading.script for reading in readings if reading.script), None)
    others = [name_for(character, bot) for bot in script.other_bots] if script else []
    if upload is None and (others or not outcome.is_empty):
        upload = keep_files(character, files, by=request.user)
    context: dict[str, object] = {"outcome": outcome, "upload": upload, "script": script, "others": others}
    if script:
        context["located"] = _by_kind_and_file(script.notices)
        context["rules"] = [script.counts["labelled rules with an answer"], script.counts["labelled rules"]]
    return render(request, "exchange/preview.html", context)


def _by_kind_and_file(notices: Sequence[Notice]) -> list[tuple[str, int, list[tuple[str, list[Notice]]]]]:
    kinds = grouped((notice.kind, (notice.file, notice)) for notice in notices)
    return [
        (title, len(kinds[kind]), list(grouped(kinds[kind]).items()))
        for kind, title in NOTICE_KINDS.items()
        if kind in kinds
    ]


@member_view(Role.AUTHOR, "POST")
def confirm(request: MemberRequest, upload_id: int) -> HttpResponse:
    character, bot = request.character, request.POST.get("bot")
    upload = get_object_or_404(character.uploads, pk=upload_id, author=request.user)
    if "every_bot" in request.POST:
        made = import_every_bot(character, kept_files(upload), bot, by=request.user)
        upload.delete()
        return done(request, f"Imported {', '.join(each.name for each in made)}.", reverse("home"))
    outcome = import_readings(character, read_files(kept_files(upload), bot=bot, character=character), by=request.user)
    upload.delete()
    return done(request, outcome.action, character.get_absolute_url())


@member_view(Role.AUTHOR)
def export(request: MemberRequest) -> HttpResponse:
    filename = request.character.name + request.GET.get("format", ".xlsx")
    return download(export_character(request.character, filename, names="without_names" not in request.GET), filename)
