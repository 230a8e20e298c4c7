from django.http import HttpResponse
from django.shortcuts import render

from authoring.accounts.access import MemberRequest, member_view
from authoring.accounts.models import Role
from authoring.content.names import QuestionIndex
from authoring.editing import patterns
from authoring.pages.content.question_editor import question_or_404
from authoring.pages.http import done, typed_and_was
from ranking.chatscript.patterns import PatternError

TEXTS_SHOWN = 30


@member_view(Role.AUTHOR, "POST")
def save(request: MemberRequest, question_id: int) -> HttpResponse:
    question = question_or_404(request, question_id)
    return done(request, patterns.set_pattern(question, *typed_and_was(request, "pattern"), by=request.user))


@member_view(Role.AUTHOR, "POST")
def check(request: MemberRequest, question_id: int) -> HttpResponse:
    """Tries the pattern while the author types."""
    question, source = question_or_404(request, question_id), request.POST.get("pattern", "")
    try:
        trial = patterns.try_pattern(question, source) if source.strip() else None
    except PatternError as error:
        before, at = source[: error.offset], source[error.offset :]
        return render(request, "content/pattern_trial.html", {"error": error, "before": before[-60:], "at": at[:60]})
    if trial is None:
        return render(request, "content/pattern_trial.html")
    groups = [
        ("Matched wrongly", "bad", trial.wrong),
        ("Missed", "warn", trial.missed),
        ("Matched rightly", "good", trial.right),
        ("Matched, not annotated", "", trial.unannotated),
    ]
    context = {
        "trial": trial,
        "matched_wordings": sum(trial.wordings.values()),
        "missed_wordings": [text for text, matched in trial.wordings.items() if not matched][:TEXTS_SHOWN],
        "groups": [
            (title, state, found.total(), found.most_common(TEXTS_SHOWN), max(len(found) - TEXTS_SHOWN, 0))
            for title, state, found in groups
        ],
    }
    return render(request, "content/pattern_trial.html", context)


@member_view(Role.AUTHOR, "POST")
def relate(request: MemberRequest, question_id: int) -> HttpResponse:
    question, other = question_or_404(request, question_id), request.POST.get("other", "")
    verbs = {"unfollow": patterns.stop_following, "uncount": patterns.stop_counting}
    service = verbs.get(request.GET.get("do", ""), patterns.follow)
    return done(request, service(question, QuestionIndex(request.character)[other], by=request.user))
