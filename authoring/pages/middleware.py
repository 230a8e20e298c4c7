"""Lets views stay plain: they redirect or raise a `Refusal`, and a live page keeps its place and its text."""

from collections.abc import Callable
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views import defaults
from django_htmx.http import HttpResponseClientRedirect

from authoring.base.errors import Clash, Refusal


class LivePageMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if "%00" in request.get_full_path():
            return HttpResponse("The address holds a null character.", status=400, content_type="text/plain")
        response = self.get_response(request)
        if response.status_code == 302 and "HX-Request" in request.headers:
            here = urlsplit(request.headers.get("HX-Current-URL", "")).path
            if urlsplit(response["Location"]).path != here:
                return HttpResponseClientRedirect(response["Location"])
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return _refused(request, error) if isinstance(error, Refusal) else None


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django's own limits on a request are refusals like any other."""
    limits = {
        RequestDataTooBig: f"{settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 2**20:g} MB of text",
        TooManyFieldsSent: f"{settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields",
        TooManyFilesSent: f"{settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files",
    }
    for fault, limit in limits.items():
        if isinstance(exception, fault):
            return _refused(request, Refusal(f"One request can hold at most {limit}. Send it in parts."))
    return defaults.bad_request(request, exception)


def _refused(request: HttpRequest, error: Refusal) -> HttpResponse:
    if (
        "HX-Request" in request.headers
        or request.content_type == "application/json"
        or request.path.startswith("/api/")
    ):
        current = error.current if isinstance(error, Clash) else {}
        return JsonResponse({"message": str(error), "current": current}, status=error.status)
    return render(request, "refused.html", {"message": str(error)}, status=error.status)
