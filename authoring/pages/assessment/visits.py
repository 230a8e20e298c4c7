"""How a learner's address says who they are. It needs no account and no cookie, so no form can be forged without it."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from authoring.accounts.access import View
from authoring.assessment.models import Attempt
from authoring.base.errors import Refusal, Unavailable, as_refusal
from authoring.courses.enrolling import find_enrolment
from authoring.courses.models import Enrolment
from authoring.dialogues.models import Dialogue
from authoring.lti.models import Platform
from authoring.pages.framing import framed
from authoring.pages.middleware import refused

logger = logging.getLogger(__name__)


class LearnerRequest(HttpRequest):
    enrolment: Enrolment | None
    attempt: Attempt
    home: str
    """The learner's own page, or the open link's, or "" if that has been withdrawn."""


def learner_view(*methods: str) -> Callable[[View], View]:
    """The address has a course's `key` for the learner or an open `link`, and may go on to name an attempt."""

    def guard(view: View) -> View:
        @csrf_exempt
        @require_http_methods(methods or ["GET", "HEAD"])
        @wraps(view)
        def guarded(
            request: LearnerRequest, key: str = "", attempt_id: int = 0, token: str = "", **arguments: Any
        ) -> HttpResponse:
            request.enrolment = None
            if key:
                _find_in_course(request, key, attempt_id)
            elif token:
                _find_under_link(request, arguments.pop("link"), token)
            try:
                response = view(request, **arguments)
            except Exception as error:
                if (refusal := as_refusal(error)) is None:
                    raise
                response = refused(request, _for_a_learner(refusal))
            sites = Platform.objects.filter(courses__course=request.enrolment.course_id if request.enrolment else 0)
            is_page = response.get("Content-Type", "").startswith("text/html")
            return framed(
                response, [origin for site in sites for origin in site.origins] if is_page and request.enrolment else ()
            )

        return guarded

    return guard


def _find_in_course(request: LearnerRequest, key: str, attempt_id: int) -> None:
    if (enrolment := find_enrolment(key)) is None:
        raise Http404
    request.enrolment, request.home = enrolment, reverse("my-course", args=[key])
    if attempt_id:
        theirs = Attempt.objects.filter(dialogue__learner=enrolment.learner_id).select_related("dialogue")
        request.attempt = get_object_or_404(theirs, pk=attempt_id)


def _find_under_link(request: LearnerRequest, link: str, token: str) -> None:
    """Feedback outlasts its link. An interview that is under way ends with it, and no later link revives it."""
    held = Dialogue.objects.filter(character__deleted=False, attempt__assignment=None).select_related(
        "character", "attempt"
    )
    dialogue = get_object_or_404(held, token=token)
    is_live = link == dialogue.link == dialogue.character.share_token
    if not (is_live or dialogue.finished):
        raise Http404
    request.home = reverse("welcome", args=[link]) if is_live else ""
    request.attempt = getattr(dialogue, "attempt", None) or Attempt.objects.get_or_create(dialogue=dialogue)[0]


def _for_a_learner(refusal: Refusal) -> Refusal:
    if not isinstance(refusal, Unavailable):
        return refusal
    logger.error("A learner could not be served: %s", refusal)
    return Unavailable(
        "The patient cannot answer just now, through no fault of yours. If this lasts, tell your instructor."
    )
