from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from authoring.accounts.access import MemberRequest, member_view
from authoring.accounts.models import Role
from authoring.content.names import QuestionIndex
from authoring.pages.http import done
from authoring.reports import fixes
from authoring.reports.models import Failure


@member_view(Role.AUTHOR, "POST")
def relabel(request: MemberRequest, failure_id: int) -> HttpResponse:
    failure = get_object_or_404(Failure, report__model__character=request.character, pk=failure_id)
    return done(request, fixes.relabel(request.character, failure, request.POST.get("question", ""), by=request.user))


@member_view(Role.AUTHOR, "POST")
def keep_apart(request: MemberRequest, question_id: int) -> HttpResponse:
    question = get_object_or_404(request.character.questions, pk=question_id)
    other = QuestionIndex(request.character)[request.POST.get("other", "")]
    return done(request, fixes.keep_apart(question, other, by=request.user))
