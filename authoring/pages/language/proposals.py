"""What the language model has proposed, for a person to accept, edit or reject."""

from django.http import HttpResponse
from django.shortcuts import render

from authoring.accounts.access import MemberRequest, member_view
from authoring.accounts.models import Role
from authoring.annotation.annotating import annotate
from authoring.assisting import jobs
from authoring.assisting.accepting import accept, keep_edits
from authoring.assisting.drafts import request_drafts
from authoring.assisting.labels import TURNS_A_JOB, open_labels, turns_to_label
from authoring.base.errors import Refusal
from authoring.base.wording import counted
from authoring.content.names import QuestionIndex
from authoring.dialogues.verdicts import Verdict
from authoring.language.consent import consent_of
from authoring.pages.http import back, done, number, page_of, ticked, typed_and_was
from authoring.training.models import Job


@member_view(Role.AUTHOR, "GET", "POST")
def drafts(request: MemberRequest) -> HttpResponse:
    character = request.character
    if request.method == "POST":
        request_drafts(character, request.POST.get("task", ""), request.POST.get("source", ""), by=request.user)
        return back(request)
    context = {
        "consent": consent_of(character.pk),
        "work": character.jobs.filter(kind=Job.Kind.DRAFT).first(),
        "page": page_of(request, character.suggestions.select_related("variant_of"), 100),
    }
    return render(request, "language/drafts.html", context)


@member_view(Role.AUTHOR, "POST")
def decide(request: MemberRequest) -> HttpResponse:
    """A row's own button names it. The buttons at the foot take the ticked rows."""
    form, suggestions = request.POST, request.character.suggestions
    one = number(form.get("accept") or form.get("reject"))
    ids = [one] if one else [each.pk for each in ticked(request, "ticked", suggestions.all())]
    keep_edits(request.character, *typed_and_was(request, *(name for name in form if f"was_{name}" in form)))
    if "reject" in form:
        return done(request, f"Rejected {counted(suggestions.filter(pk__in=ids).delete()[0], 'draft')}.")
    edited = {pk: (form.get(f"question-{pk}", ""), form.get(f"words-{pk}", "")) for pk in ids}
    return done(request, accept(request.character, edited, by=request.user))


@member_view(Role.ANNOTATOR, "GET", "POST")
def labels(request: MemberRequest) -> HttpResponse:
    character, by_uid = request.character, QuestionIndex(request.character).by_uid
    if request.method == "POST":
        chosen = ticked(request, "ticked", open_labels(character))
        if not all(uid in by_uid for label in chosen for uid in label.questions):
            raise Refusal("A question has been deleted since the model chose it. Label that turn in the inbox.")
        decided = {
            label.pk: Verdict(tuple(dict.fromkeys(by_uid[uid].pk for uid in label.questions))) for label in chosen
        }
        return done(request, annotate(character, decided, by=request.user))
    listed = open_labels(character).select_related("turn__dialogue__learner").order_by("-disagrees", "pk")
    page = page_of(request, listed, 100)
    context = {
        "consent": consent_of(character.pk),
        "work": character.jobs.light().filter(kind=Job.Kind.LABEL).first(),
        "next_batch": min(turns_to_label(character).count(), TURNS_A_JOB),
        "page": page,
        "rows": [
            (label, [by_uid[uid] for uid in label.questions])
            for label in page
            if all(uid in by_uid for uid in label.questions)
        ],
    }
    return render(request, "language/labels.html", context)


@member_view(Role.AUTHOR, "POST")
def start_labelling(request: MemberRequest) -> HttpResponse:
    jobs.start(request.character, Job.Kind.LABEL, by=request.user)
    return back(request)
