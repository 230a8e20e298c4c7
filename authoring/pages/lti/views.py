"""What a course site calls, and the pages that it shows in a frame."""

from typing import Any

from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from authoring.base.errors import Refusal
from authoring.courses.enrolling import visit_key
from authoring.lti import arrivals, launches, registration
from authoring.lti.calls import origin_of
from authoring.lti.keys import public_keys
from authoring.lti.launches import Launch
from authoring.lti.models import Platform
from authoring.pages.accounts.views import BACKEND
from authoring.pages.framing import framed
from authoring.pages.http import done, number, public_link
from authoring.pages.middleware import refused


@require_GET
def keys(request: HttpRequest) -> HttpResponse:
    return JsonResponse(public_keys())


@csrf_exempt
@require_http_methods(["GET", "POST"])
def begin_login(request: HttpRequest) -> HttpResponse:
    return redirect(launches.login_address(request.POST or request.GET, public_link(request, reverse("lti-launch"))))


@csrf_exempt
@require_POST
def launch(request: HttpRequest) -> HttpResponse:
    platform, nonce = launches.platform_of(request.POST.get("state", ""))
    try:
        response = _admit(launches.checked_launch(platform, nonce, request.POST.get("id_token", "")))
    except Refusal as refusal:
        response = refused(request, refusal)
    return framed(response, platform.origins)


def _admit(arrived: Launch) -> HttpResponse:
    site = arrivals.site_of(arrived)
    enrolment = arrivals.arrive(arrived, site) if site else None
    if arrived.role == "instructor":
        return redirect("lti-instructor", arrivals.ticket_for(arrived))
    if not site:
        raise Refusal("Your instructor has not set this activity up yet.")
    if not enrolment or arrived.deep_linking:
        raise launches.BadLaunch("your role in this course does not allow it")
    if assignment := arrivals.assignment_of(arrived, site):
        return redirect("my-assignment", visit_key(enrolment), assignment.pk)
    return redirect("my-course", visit_key(enrolment))


@csrf_exempt
@require_http_methods(["GET", "POST"])
def instructor(request: HttpRequest, ticket: str) -> HttpResponse:
    """In the frame: pick an assignment, or go on to Bedside in a tab of its own. Posting answers the course site."""
    arrived = arrivals.launch_in(ticket)
    platform, site, user = (
        get_object_or_404(Platform, pk=arrived.platform_id),
        arrivals.site_of(arrived),
        arrivals.account_of(arrived),
    )
    course = site.course if site and user and site.course.staff.filter(pk=user.pk).exists() else None
    context: dict[str, Any] = {"launch": arrived, "course": course, "ticket": ticket}
    if site and course and request.method == "POST" and arrived.deep_linking:
        chosen = get_object_or_404(course.assignments, pk=number(request.POST.get("assignment")))
        origin_of(arrived.deep_linking["url"])
        context["reply"] = arrivals.deep_link_reply(arrived, chosen, public_link(request, reverse("lti-launch")))
    elif site and course:
        context["assignment"] = arrivals.assignment_of(arrived, site)
    return framed(render(request, "lti/instructor.html", context), platform.origins)


@require_http_methods(["GET", "POST"])
def connect(request: HttpRequest, ticket: str) -> HttpResponse:
    """In a tab of its own. The course site vouches for an instructor, so one who has no account may make one."""
    arrived = arrivals.launch_in(ticket)
    platform = get_object_or_404(Platform, pk=arrived.platform_id)
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    if request.method == "POST" and (request.user.is_authenticated or form.is_valid()):
        with transaction.atomic():
            user = request.user if request.user.is_authenticated else form.save()
            chosen = user.courses.filter(site=None, pk=number(request.POST.get("course")) or 0).first()
            site = arrivals.connect(arrived, user, chosen)
        login(request, user, BACKEND)
        return done(
            request,
            "Connected. Set a patient here, and then pick it on your course site.",
            site.course.get_absolute_url(),
        )
    courses = request.user.courses.filter(site=None) if request.user.is_authenticated else ()
    context = {
        "launch": arrived,
        "platform": platform,
        "site": arrivals.site_of(arrived),
        "courses": courses,
        "form": form,
    }
    return render(request, "lti/connect.html", context)


@require_GET
def register(request: HttpRequest, token: str) -> HttpResponse:
    link, configuration = (
        get_object_or_404(registration.open_links(), token=token),
        request.GET.get("openid_configuration"),
    )
    if not configuration:
        raise Refusal(
            "Do not open this link yourself. Paste it into your course site, where it asks for a tool’s address."
        )
    origins = [origin_of(configuration)]
    try:
        secret = request.GET.get("registration_token", "")
        platform = registration.register(link, configuration, secret, lambda view: public_link(request, reverse(view)))
    except Refusal as refusal:
        return framed(refused(request, refusal), origins)
    return framed(render(request, "lti/registered.html", {"platform": platform}), origins)
