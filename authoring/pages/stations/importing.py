"""Bringing a script: paste or upload it, correct the preview, import it."""

from dataclasses import replace

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from authoring.accounts.access import MemberRequest, member_view
from authoring.accounts.models import Role
from authoring.base.apart import run_apart
from authoring.base.errors import Refusal
from authoring.base.wording import checked_prose
from authoring.exchange.files import File
from authoring.exchange.formats.station import pasted, read_station, reading_of
from authoring.exchange.importing import import_readings
from authoring.exchange.scripts.describing import described
from authoring.exchange.scripts.documents import OTHER_DOCUMENTS, SUFFIXES
from authoring.exchange.scripts.drafts import Draft, corrected, drop_draft, find_draft, keep_draft
from authoring.exchange.scripts.planning import plan_import
from authoring.exchange.scripts.station import Entry
from authoring.exchange.scripts.voice import from_third_person
from authoring.exchange.uploads import uploaded_files
from authoring.pages.http import done
from authoring.stations.models import Passage
from authoring.stations.values import bank_for
from authoring.training.jobs import request_job

GONE = "That script has been imported, or has waited too long. Bring it again to change anything."


@member_view(Role.AUTHOR, "GET", "POST")
def bring(request: MemberRequest) -> HttpResponse:
    if request.method == "GET":
        return render(request, "stations/bring.html", {"has_script": request.character.passages.exists()})
    if not request.FILES:
        return start_preview(request, pasted(request.POST.get("text", "")))
    file = uploaded_files(request.FILES.getlist("file"))[0]
    if file.suffix not in SUFFIXES | OTHER_DOCUMENTS:
        raise Refusal(f"{file.path} is not Word, PDF, Markdown or plain text. Bring a sheet under Import & export.")
    return start_preview(request, file)


def start_preview(request: MemberRequest, file: File) -> HttpResponse:
    station = run_apart(read_station, file, request.character)
    station.notices += file.encoding_notices
    number = keep_draft(request.session, Draft(request.character.pk, file.path, station))
    return redirect("preview-script", request.character.pk, number)


@member_view(Role.AUTHOR, "GET", "POST")
def preview(request: MemberRequest, number: int) -> HttpResponse:
    character = request.character
    draft = find_draft(request.session, character.pk, number)
    if draft is None:
        if request.method == "POST":
            raise Refusal(GONE)
        return done(request, GONE, reverse("script", args=[character.pk]))
    if request.method == "POST":
        return _import(request, draft, number)
    plan = plan_import(character, draft.station.entries)
    rows = [
        (
            place,
            step,
            from_third_person(step.entry.text) if step.entry.flag == "third person" and not step.answer else "",
        )
        for place, step in enumerate(plan.steps)
    ]
    context = {
        "draft": draft,
        "plan": plan,
        "lines": [row for row in rows if row[1].entry.role == "line"],
        "marks": [row for row in rows if row[1].entry.role == "mark"],
        "briefing": [row for row in rows if row[1].entry.role == "briefing"],
        "kept": [row for row in rows if row[1].entry.role not in ("line", "mark", "briefing")],
        "flagged": sum(step.is_flagged for step in plan.lines),
        "suggestions": sum(bool(suggestion) for *_, suggestion in rows),
        "kinds": Passage.Kind.choices,
        "is_first": not character.passages.exists(),
    }
    return render(request, "stations/preview.html", context)


def _import(request: MemberRequest, draft: Draft, number: int) -> HttpResponse:
    character = request.character
    entries = [
        each for place, entry in enumerate(draft.station.entries) if (each := _as_corrected(request, place, entry))
    ]
    if not any(entry.role == "line" for entry in entries):
        raise Refusal("Nothing is left for the patient to say. Mark at least one passage as said by the patient.")
    station = replace(draft.station, entries=described(bank_for(character), entries))
    outcome = import_readings(character, [reading_of(draft.source, station)], by=request.user)
    drop_draft(request.session, number)
    if outcome.action:
        request_job(character, by=request.user)
    return done(request, outcome.action, reverse("script", args=[character.pk]))


def _as_corrected(request: MemberRequest, place: int, entry: Entry) -> Entry | None:
    form = request.POST
    edits = {
        part: form.get(name, "")
        for part in ("role", "question", "words")
        if (name := f"{part}-{place}") in form
        and checked_prose(form.get(name, ""), part) != checked_prose(form.get(f"shown-{name}", ""), part)
    }
    if str(place) in form.getlist("ticked"):
        edits.setdefault("words", from_third_person(entry.text))
    return corrected(entry, edits)
