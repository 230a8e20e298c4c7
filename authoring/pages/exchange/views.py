from collections.abc import Sequence

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from authoring.accounts.access import MemberRequest, member_view
from authoring.accounts.models import Role
from authoring.base.downloads import download
from authoring.base.grouping import grouped
from authoring.exchange.bots import name_for
from authoring.exchange.exporting import FORMATS, export_character
from authoring.exchange.formats.station import is_station
from authoring.exchange.import_jobs import Choices, preview_of, resume_import, start_import
from authoring.exchange.importing import ACCEPTED
from authoring.exchange.uploads import uploaded_files
from authoring.pages.http import done
from authoring.pages.stations.importing import start_preview
from authoring.training.models import Job, JobQuerySet
from ranking.chatscript.notices import Notice

NOTICE_KINDS = {
    "syntax": "ChatScript that could not be read",
    "answer": "Answers that changed or are missing",
    "rule": "Rules that changed or are left out",
    "pattern": "Patterns",
    "sample": "Samples",
    "concept": "Concepts",
    "table": "Tables",
    "script": "ChatScript that Bedside does not run",
    "file": "Files outside the build",
}


@member_view(Role.AUTHOR)
def exchange(request: MemberRequest) -> HttpResponse:
    context = {"formats": FORMATS, "accepted": ACCEPTED, "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES}
    return render(request, "exchange/exchange.html", context | {"job": _imports(request).active().first()})


@member_view(Role.AUTHOR, "POST")
def preview(request: MemberRequest) -> HttpResponse:
    files = uploaded_files(request.FILES.getlist("files"), request.POST.getlist("paths"))
    if len(files) == 1 and is_station(files[0]):
        return start_preview(request, files[0])
    return _state_of(request, start_import(request.character, files, by=request.user))


@member_view(Role.AUTHOR, "GET", "POST")
def import_job(request: MemberRequest, job_id: int) -> HttpResponse:
    """A POST previews again with other choices or, given the digest of a preview, applies it."""
    job, form = get_object_or_404(_imports(request), pk=job_id), request.POST
    if request.method == "POST":
        previewed = form.get("digest", "") if "apply" in form else ""
        job = resume_import(job, Choices(form.get("bot", ""), "settle" in form, form.get("apply") == "all", previewed))
    return _state_of(request, job)


def _imports(request: MemberRequest) -> JobQuerySet:
    return request.character.jobs.filter(kind=Job.Kind.IMPORT, author=request.user)


def _state_of(request: MemberRequest, job: Job) -> HttpResponse:
    character = request.character
    if job.state == Job.State.DONE and job.result:
        if others := job.result["others"]:
            return done(request, f"Imported {', '.join([character.name, *others])}.", reverse("home"))
        return done(request, character.actions.filter(pk=job.result["action"]).first(), character.get_absolute_url())
    context: dict[str, object] = {"job": job}
    if job.state == Job.State.PREVIEWED:
        found = preview_of(job)
        context |= {"preview": found, "outcome": found.outcome}
        if project := found.project:
            context["script"], context["located"] = project, _by_kind_and_file(project.notices)
            context["others"] = [name_for(character, bot) for bot in project.other_bots]
            context["rules"] = [
                project.counts.get(name, 0) for name in ("labelled rules with an answer", "labelled rules")
            ]
    return render(request, "exchange/preview.html", context)


def _by_kind_and_file(notices: Sequence[Notice]) -> list[tuple[str, int, list[tuple[str, list[Notice]]]]]:
    kinds = grouped((notice.kind, (notice.file, notice)) for notice in notices)
    return [
        (title, len(kinds[kind]), list(grouped(kinds[kind]).items()))
        for kind, title in NOTICE_KINDS.items()
        if kind in kinds
    ]


@member_view(Role.AUTHOR)
def export(request: MemberRequest) -> HttpResponse:
    filename = request.character.name + request.GET.get("format", ".xlsx")
    return download(export_character(request.character, filename, names="without_names" not in request.GET), filename)
