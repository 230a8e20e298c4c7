"""Lets views stay plain: they redirect or raise a `Refusal`, and a live page keeps its place and its text."""

from collections.abc import Callable
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.views import defaults
from django_htmx.http import HttpResponseClientRedirect

from authoring.base.errors import Clash, NeedsConsent, Refusal, as_refusal
from authoring.pages import health


class LivePageMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if "%00" in request.get_full_path():
            return HttpResponse("The address holds a null character.", status=400, content_type="text/plain")
        response = self.get_response(request)
        # Or Back would show a page as it was before the last save.
        response.headers.setdefault("Cache-Control", "no-store")
        if response.status_code != 302:
            return response
        target = urlsplit(response["Location"])
        if target.path == reverse("sign-in") and target.query and "HX-Request" in request.headers:
            message = "You have been signed out, so this was not saved. Your text is still here."
            return JsonResponse({"message": message, "sign_in": target.path}, status=401)
        if target.path == reverse("sign-in") and target.query and request.method == "POST":
            # Signing in ends with a GET, which the address of a form does not take.
            return redirect_to_login(urlsplit(request.headers.get("Referer", "/")).path)
        if "HX-Request" in request.headers and target.path != urlsplit(request.headers.get("HX-Current-URL", "")).path:
            return HttpResponseClientRedirect(response["Location"])
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        refusal = as_refusal(error)
        return refused(request, refusal) if refusal else None


def health_first(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """A load balancer asks by address, and not by the name that people use."""
    checks = {reverse("health"): health.health, reverse("job-health"): health.job_health}
    return lambda request: checks.get(request.path, get_response)(request)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django's own limits on a request are refusals like any other."""
    limits = {
        RequestDataTooBig: f"{settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 2**20:g} MB of text",
        TooManyFieldsSent: f"{settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields",
        TooManyFilesSent: f"{settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files",
    }
    for fault, limit in limits.items():
        if isinstance(exception, fault):
            return refused(request, Refusal(f"One request can hold at most {limit}. Send it in parts."))
    return defaults.bad_request(request, exception)


def refused(request: HttpRequest, error: Refusal) -> HttpResponse:
    if (
        "HX-Request" in request.headers
        or request.content_type == "application/json"
        or request.path.startswith("/api/")
    ):
        current = error.current if isinstance(error, Clash) else {}
        choices = error.choices if isinstance(error, NeedsConsent) else {}
        return JsonResponse({"message": str(error), "current": current, "choices": choices}, status=error.status)
    return render(request, "refused.html", {"message": str(error)}, status=error.status)
