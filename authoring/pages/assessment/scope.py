"""What the pages of an assignment and those of a character's open link have in common."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from authoring.accounts.models import Role
from authoring.assessment.regrading import watching_grades
from authoring.base.wording import counted
from authoring.courses.access import StaffRequest
from authoring.dialogues.models import Dialogue
from authoring.history.models import Action
from authoring.pages.http import back, done


def address(request: StaffRequest, view: str, *arguments: Any) -> str:
    if assignment := getattr(request, "assignment", None):
        return reverse(f"assignment:{view}", args=[assignment.pk, *arguments])
    return reverse(view, args=[request.character.pk, *arguments])


def dialogues_of(request: StaffRequest) -> QuerySet[Dialogue]:
    """A course's attempts are for its staff, and not for every author of the character."""
    return request.character.dialogues.filter(attempt__assignment=request.assignment)


def done_and_regraded(request: StaffRequest, change: Callable[[], Action | None], to: str = "") -> HttpResponse:
    """Make a change, and say how many finished grades it has moved."""
    with watching_grades(request.character) as moved:
        if (action := change()) is None:
            return done(request, None, to)
        count = moved()
    summary = action.summary + (f". That changed {counted(count, 'finished grade')}" if count else "")
    may_undo = request.character.memberships.filter(user=request.user, role__gte=Role.AUTHOR).exists()
    messages.success(request, summary, extra_tags=action.undo_url if may_undo else "")
    return redirect(to) if to else back(request)
