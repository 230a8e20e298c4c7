from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from authoring.accounts.access import MemberRequest, member_view
from authoring.accounts.models import Role
from authoring.exchange.exporting import FORMATS, export_character
from authoring.exchange.importing import ACCEPTED, import_readings, preview_import, read_files
from authoring.exchange.uploads import keep_files, kept_files, uploaded_files
from authoring.site.http import done, download


@member_view(Role.AUTHOR)
def exchange(request: MemberRequest) -> HttpResponse:
    return render(request, "exchange/exchange.html", {"formats": FORMATS, "accepted": ACCEPTED})


@member_view(Role.AUTHOR, "POST")
def preview(request: MemberRequest) -> HttpResponse:
    files = uploaded_files(request.FILES.getlist("files"))
    outcome = preview_import(request.character, read_files(files), by=request.user)
    upload = None if outcome.is_empty else keep_files(request.character, files, by=request.user)
    return render(request, "exchange/exchange.html#preview", {"outcome": outcome, "upload": upload})


@member_view(Role.AUTHOR, "POST")
def confirm(request: MemberRequest, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(request.character.uploads, pk=upload_id, author=request.user)
    outcome = import_readings(request.character, read_files(kept_files(upload)), by=request.user)
    upload.delete()
    return done(request, outcome.action, request.character.get_absolute_url())


@member_view(Role.AUTHOR)
def export(request: MemberRequest) -> HttpResponse:
    filename = request.character.name + request.GET.get("format", ".xlsx")
    return download(export_character(request.character, filename, names="without_names" not in request.GET), filename)
