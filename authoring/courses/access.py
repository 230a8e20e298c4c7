"""Who may open a course. Anyone who is not on its staff gets 404."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_http_methods

from authoring.accounts.access import MemberRequest, View, member_view
from authoring.accounts.models import Role
from authoring.courses.models import Assignment, Course


class StaffRequest(MemberRequest):
    course: Course
    assignment: Assignment | None


def staff_view(*methods: str) -> Callable[[View], View]:
    """Guard a view under a course's or an assignment's address. With no `methods`, it only reads."""

    def guard(view: View) -> View:
        @login_required
        @require_http_methods(methods or ["GET", "HEAD"])
        @wraps(view)
        def guarded(
            request: StaffRequest, course_id: int = 0, assignment_id: int = 0, **arguments: Any
        ) -> HttpResponse:
            request.assignment = None
            if assignment_id:
                taught = Assignment.objects.filter(course__staff=request.user).select_related("course", "character")
                request.assignment = get_object_or_404(taught, pk=assignment_id)
                request.course, request.character = request.assignment.course, request.assignment.character
            else:
                request.course = get_object_or_404(request.user.courses, pk=course_id)
            return view(request, **arguments)

        return guarded

    return guard


def instructor_view(*methods: str) -> Callable[[View], View]:
    """Guard a view that serves both an assignment, for its staff, and a character's open link, for its authors."""

    def guard(view: View) -> View:
        for_staff, for_authors = staff_view(*methods)(view), member_view(Role.AUTHOR, *methods)(view)

        @wraps(view)
        def either(request: StaffRequest, **arguments: Any) -> HttpResponse:
            request.assignment = None
            return (for_staff if "assignment_id" in arguments else for_authors)(request, **arguments)

        return either

    return guard
