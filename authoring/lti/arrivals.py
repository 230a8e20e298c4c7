"""What a checked launch does to a course: who is on it, in which role, and where its scores go."""

import secrets
from dataclasses import asdict
from datetime import timedelta

from django.contrib.auth.models import User
from django.core import signing
from django.db import transaction

from authoring.base.errors import Refusal
from authoring.courses.enrolling import Person, create_course, enrol
from authoring.courses.models import Assignment, Course, Enrolment
from authoring.lti.calls import ROSTER_SCOPE, PlatformFault, authorisation, call, json_of, origin_of
from authoring.lti.keys import signed
from authoring.lti.launches import CLAIM, BadLaunch, Launch, name_in, role_of
from authoring.lti.models import Identity, LineItem, Platform, SiteCourse

TICKET_LIFE = timedelta(hours=1)
ROSTER_PAGES = 200


def ticket_for(launch: Launch) -> str:
    """Carries an instructor's launch from page to page."""
    return signing.dumps(asdict(launch), salt=__name__, compress=True)


def launch_in(ticket: str) -> Launch:
    try:
        return Launch(**signing.loads(ticket, salt=__name__, max_age=TICKET_LIFE))
    except signing.BadSignature:
        raise BadLaunch("it has expired") from None


def site_of(launch: Launch) -> SiteCourse | None:
    return (
        SiteCourse.objects.filter(platform=launch.platform_id, context_id=launch.context_id)
        .select_related("course")
        .first()
    )


def account_of(launch: Launch) -> User | None:
    identity = (
        Identity.objects.filter(platform=launch.platform_id, subject=launch.subject).select_related("user").first()
    )
    return identity.user if identity else None


def assignment_of(launch: Launch, site: SiteCourse) -> Assignment | None:
    return site.course.assignments.filter(pk=launch.assignment[:15]).first() if launch.assignment.isdecimal() else None


@transaction.atomic
def arrive(launch: Launch, site: SiteCourse) -> Enrolment | None:
    """The role is the one in this launch, whatever it was before. Gives a learner's enrolment."""
    course, user = site.course, account_of(launch)
    if launch.roster_url and launch.roster_url != site.roster_url:
        SiteCourse.objects.filter(pk=site.pk).update(roster_url=launch.roster_url)
    if launch.line_item and (assignment := assignment_of(launch, site)):
        line_item, _ = LineItem.objects.get_or_create(
            site=site, url=launch.line_item, defaults={"assignment": assignment}
        )
        if line_item.assignment != assignment:
            # The activity has been pointed at another assignment.
            line_item.delete()
            LineItem.objects.create(site=site, url=launch.line_item, assignment=assignment)
    if user:
        (course.staff.add if launch.role == "instructor" else course.staff.remove)(user)
    if launch.role == "learner":
        return enrol(course, [launch.person])[0]
    course.enrolments.filter(site_id=launch.subject).update(active=False)
    return None


@transaction.atomic
def connect(launch: Launch, user: User, course: Course | None) -> SiteCourse:
    """Say that this instructor is this account and, if nobody has yet, which course the platform's is."""
    if account_of(launch) not in (None, user):
        raise Refusal(
            "Your account on the course site is already connected to another Bedside account. Sign in with that."
        )
    Identity.objects.get_or_create(platform_id=launch.platform_id, subject=launch.subject, user=user)
    site = site_of(launch) or SiteCourse.objects.create(
        course=course or create_course(launch.context_title, by=user),
        platform_id=launch.platform_id,
        context_id=launch.context_id,
    )
    arrive(launch, site)
    return site


def deep_link_reply(launch: Launch, assignment: Assignment, launch_url: str) -> str:
    platform, asked = Platform.objects.get(pk=launch.platform_id), launch.deep_linking or {}
    link = {
        "type": "ltiResourceLink",
        "title": assignment.title,
        "url": launch_url,
        "custom": {"assignment": str(assignment.pk)},
        "lineItem": {"scoreMaximum": 100, "label": assignment.title, "resourceId": str(assignment.pk)},
    }
    claims = {
        "iss": platform.client_id,
        "aud": platform.issuer,
        "nonce": secrets.token_hex(16),
        f"{CLAIM}message_type": "LtiDeepLinkingResponse",
        f"{CLAIM}version": "1.3.0",
        f"{CLAIM}deployment_id": asked["deployment"],
        "https://purl.imsglobal.org/spec/lti-dl/claim/content_items": [link],
    }
    return signed(
        claims | ({"https://purl.imsglobal.org/spec/lti-dl/claim/data": asked["data"]} if asked["data"] else {})
    )


def fetch_roster(site: SiteCourse) -> tuple[int, int]:
    """How many learners the course site lists, and how many have left since the last time."""
    if not site.roster_url:
        raise Refusal("The course site has not offered its roster. Its administrator can allow that service.")
    headers = authorisation(site.platform, ROSTER_SCOPE) | {
        "Accept": "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
    }
    members, url = [], site.roster_url
    for _ in range(ROSTER_PAGES):
        response = call("GET", url, headers=headers)
        if not isinstance(page := json_of(response).get("members"), list):
            raise PlatformFault("The course site’s roster lists no members.")
        members += [each for each in page if isinstance(each, dict) and each.get("status", "Active") == "Active"]
        if not (url := response.links.get("next", {}).get("url", "")):
            break
        if origin_of(url) != origin_of(site.roster_url):
            raise PlatformFault("The course site’s roster goes on at another site.")
    else:
        raise PlatformFault(f"The course site’s roster has more than {ROSTER_PAGES} pages.")
    learners = [
        (str(each["user_id"]), each)
        for each in members
        if each.get("user_id") and role_of(each.get("roles")) == "learner"
    ]
    with transaction.atomic():
        listed = enrol(
            site.course, [Person(name_in(each, pk), str(each.get("email") or ""), site_id=pk) for pk, each in learners]
        )
        gone = (
            site.course.enrolments.filter(active=True).exclude(site_id="").exclude(pk__in=[each.pk for each in listed])
        )
        return len(listed), gone.update(active=False)
