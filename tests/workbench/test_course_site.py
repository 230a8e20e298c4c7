import re
import time
from urllib.parse import parse_qsl, urlsplit

import httpx
import pytest
from cryptography.hazmat.primitives import serialization
from django.test import Client
from django.utils import timezone
from jwt import PyJWK

from authoring.accounts.models import Role
from authoring.lti.models import Delivery, RegistrationLink
from authoring.worker.upkeep import keep_up
from tests.course_site import KEY, new_key
from tests.workbench.conftest import run_waiting_jobs
from tests.workbench.course import Student

BEDSIDE = "127.0.0.1:8000"


def browser():
    return Client(enforce_csrf_checks=True, headers={"Host": BEDSIDE})


def registering(site):
    address = f"/lti/register/{RegistrationLink.objects.get().token}/"
    return address, {"openid_configuration": f"{site.address}/configuration", "registration_token": "secret"}


def launch_form(site, person, picking=False, key=KEY):
    asked = dict(parse_qsl(urlsplit(browser().get(site.login_url(person, picking))["Location"]).query))
    return site.launch_form(asked, key)


def launch(site, person, **options):
    return browser().post("/lti/launch/", launch_form(site, person, **options))


def sent(site):
    keep_up()
    run_waiting_jobs()
    return site.scores


@pytest.fixture
def site(course_site, teacher):
    """Registered, and connected to the teacher's course."""
    teacher.member.user.memberships.update(role=Role.OWNER)
    teacher.client.post("/course-sites/", {"link": ""})
    assert browser().get(*registering(course_site)).status_code == 200
    public = PyJWK(browser().get("/lti/keys/").json()["keys"][0]).key
    course_site.tool_key = public.public_bytes(
        serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
    )
    teacher.client.post(
        launch(course_site, "t1")["Location"].replace("instructor", "connect"), {"course": teacher.course.pk}
    )
    return course_site


@pytest.fixture
def exam(site, teacher):
    """Picked on the course site."""
    assignment = teacher.set("exam")
    page = browser().post(launch(site, "t1", picking=True)["Location"], {"assignment": assignment.pk}).text
    httpx.post(
        f"{site.address}/picked", data={"JWT": re.search(r'name="JWT"\s+value="([^"]+)"', page)[1]}
    ).raise_for_status()
    return assignment


def student(site, person="s1"):
    return Student(launch(site, person)["Location"].partition("assignments/")[0])


def test_a_registration_link_works_once(course_site, owner):
    owner.client.post("/course-sites/", {"link": ""})
    request = registering(course_site)

    assert [browser().get(*request).status_code for _ in range(2)] == [200, 404]
    assert course_site.tool["redirect_uris"] == [f"http://{BEDSIDE}/lti/launch/"]


def test_a_registration_is_not_fetched_from_a_plain_http_address(owner):
    owner.client.post("/course-sites/", {"link": ""})

    response = browser().get(
        f"/lti/register/{RegistrationLink.objects.get().token}/", {"openid_configuration": "http://lms.invalid/"}
    )

    assert "is not an https address" in response.text


def test_a_score_is_held_until_release_retried_until_it_arrives_and_sent_again_after_a_regrade(site, exam, teacher):
    attempt = student(site).sit(exam, "are you a smoker")
    assert sent(site) == []

    site.score_statuses = [409]
    teacher.on(exam, "release", confirmed="yes")
    assert sent(site) == []
    assert "answered 409" in teacher.on_course("gradebook").text

    Delivery.objects.update(due=timezone.now())
    assert sent(site) == sent(site) == [("s1", 25)]
    teacher.on(exam, "judge", attempt.pk, points="1", reason="Kind")
    assert sent(site) == [("s1", 25), ("s1", 50)]
    assert "could not be sent" not in teacher.on_course("gradebook").text


def test_a_replayed_launch_is_refused(site):
    form = launch_form(site, "s1")

    assert [browser().post("/lti/launch/", form).status_code for _ in range(2)] == [302, 403]


def test_an_expired_launch_is_refused(site, monkeypatch):
    asked = dict(parse_qsl(urlsplit(browser().get(site.login_url("s1"))["Location"]).query))
    with monkeypatch.context() as earlier:
        earlier.setattr("lti_consumer.lti_1p3.key_handlers.math.floor", lambda now: int(now) - 7_200)
        form = site.launch_form(asked)

    assert "has expired" in browser().post("/lti/launch/", form).text


def test_a_launch_that_is_wrongly_signed_or_belongs_to_another_login_is_refused(site):
    swapped = launch_form(site, "s1") | {"state": launch_form(site, "s2")["state"]}

    assert "not signed by the course site" in launch(site, "s1", key=new_key()).text
    assert "another login" in browser().post("/lti/launch/", swapped).text


def test_roles_follow_each_launch(site, teacher):
    site.people["t1"] = ("Tess Teacher", "student")
    assert launch(site, "t1")["Location"].startswith("/me/")
    assert teacher.on_course("gradebook").status_code == 404
    assert launch(site, "t1", picking=True).status_code == 403

    site.people["t1"] = ("Tess Teacher", "instructor")
    launch(site, "t1")
    assert (teacher.on_course("gradebook").status_code, teacher.course.enrolments.get().active) == (200, False)


def test_only_the_courses_own_platform_may_frame_its_pages(site, teacher):
    page, workbench = browser().get(student(site).home), teacher.on_course("gradebook")

    assert f"frame-ancestors {site.address}" in page["Content-Security-Policy"]
    assert "X-Frame-Options" not in page
    assert "frame-ancestors 'none'" in workbench["Content-Security-Policy"]


def test_the_roster_is_fetched_page_by_page_and_those_who_left_are_marked(site, teacher):
    teacher.on_course("course-learners", site="yes")
    del site.people["s1"]
    teacher.on_course("course-learners", site="yes")

    assert [(str(each), each.active) for each in teacher.course.enrolments.all()] == [
        ("Jo Park", True),
        ("Sam Rivera", False),
    ]


def test_a_visit_from_the_course_site_lasts_a_day_at_most(site, monkeypatch):
    home, now = student(site).home, time.time()
    monkeypatch.setattr("django.core.signing.time.time", lambda: now + 24 * 3600)

    assert browser().get(home).status_code == 404
