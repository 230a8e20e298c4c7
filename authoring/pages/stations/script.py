"""The whole case on one page, and what it leaves unanswered."""

from django.http import HttpResponse
from django.shortcuts import render

from authoring.accounts.access import MemberRequest, member_view
from authoring.accounts.models import Role
from authoring.assessment.models import ChecklistItem
from authoring.base.errors import Refusal
from authoring.editing import script as editing
from authoring.editing.bank import default_replies
from authoring.exchange.scripts.voice import from_third_person
from authoring.pages.http import done, number, page_of, typed_and_was
from authoring.stations.gaps import gaps_of
from authoring.stations.models import KEPT_KINDS, Passage
from authoring.stations.values import bank_name
from ranking.bank import Gap

LINES_A_PAGE = 200


@member_view(Role.AUTHOR, "GET", "POST")
def script(request: MemberRequest) -> HttpResponse:
    character = request.character
    if request.method == "POST":
        return _save(request)
    lines = editing.script_lines(character)
    flagged = [line for line in lines if line.flag]
    page = page_of(request, lines, LINES_A_PAGE)
    has_bank = bool(bank_name(character))
    context = {
        "page": page,
        "rows": [(line, _suggestion(line.passage) if line.flag else "") for line in page],
        "flagged": flagged,
        "passages": character.passages.filter(kind__in=KEPT_KINDS),
        "kinds": [choice for choice in Passage.Kind.choices if choice[0] in KEPT_KINDS[1:]],
        "checklist": ChecklistItem.objects.filter(question__character=character).select_related("question"),
        "hand_marks": character.passages.filter(kind="mark", question=None),
        "has_bank": has_bank,
        "gaps": len(gaps_of(character)) if has_bank and lines else 0,
    }
    return render(request, "stations/script.html", context)


def _suggestion(passage: Passage | None) -> str:
    return from_third_person(passage.text) if passage and passage.flag == "third person" else ""


def _save(request: MemberRequest) -> HttpResponse:
    typed, was = typed_and_was(request, *(name for name in request.POST if f"was_{name}" in request.POST))
    adopted = request.character.passages.filter(pk=number(request.POST.get("adopt")) or 0).first()
    if adopted and not typed.get(field := f"answer-{adopted.question_id}", "").strip():
        typed[field], was[field] = _suggestion(adopted), was.get(field, "")
    settled = number(request.POST.get("settle"))
    return done(request, editing.edit_script(request.character, typed, was, settled=settled, by=request.user))


@member_view(Role.AUTHOR, "POST")
def add_line(request: MemberRequest) -> HttpResponse:
    heading, label, words = (request.POST.get(name, "") for name in ("heading", "label", "words"))
    return done(request, editing.add_line(request.character, heading, label, words, by=request.user))


@member_view(Role.AUTHOR, "POST")
def add_passage(request: MemberRequest) -> HttpResponse:
    kind, text = request.POST.get("kind", ""), request.POST.get("text", "")
    return done(request, editing.add_passage(request.character, kind, text, by=request.user))


@member_view(Role.AUTHOR, "GET", "POST")
def unanswered(request: MemberRequest) -> HttpResponse:
    character, form = request.character, request.POST
    if request.method == "POST":
        # The page names each gap in full, since answering one may take others off the list.
        answers = [
            (
                Gap(
                    form.get(f"subject-{key}", ""),
                    form.get(f"aspect-{key}", ""),
                    form.get(f"question-{key}", ""),
                    False,
                ),
                words,
            )
            for name in form
            if (key := name.removeprefix("answer-")) != name and (words := form.get(name, "").strip())
        ]
        if not answers:
            raise Refusal("Write what the patient says in at least one box.")
        return done(request, editing.answer_gaps(character, answers, by=request.user))
    replies = default_replies(character)
    gaps = [(gap, replies["(deny)" if gap.denied else "(not-sure)"]) for gap in gaps_of(character)]
    return render(request, "stations/unanswered.html", {"gaps": gaps, "has_bank": bool(bank_name(character))})
