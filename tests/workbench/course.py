"""A course with one assignment, and the people around it."""

from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from authoring.assessment.models import Attempt
from authoring.courses.models import Course


class Teacher:
    def __init__(self, member):
        self.member, self.client = member, member.client
        self.client.post(reverse("create-course"), {"name": "Clinical skills"})
        self.course = Course.objects.latest("pk")

    def on_course(self, view, *arguments, **form):
        address = reverse(view, args=[self.course.pk, *arguments])
        return self.client.post(address, form, headers={"HX-Request": "true"}) if form else self.client.get(address)

    def on(self, assignment, view, *arguments, **form):
        address = reverse(f"assignment:{view}", args=[assignment.pk, *arguments])
        return self.client.post(address, form, headers={"HX-Request": "true"}) if form else self.client.get(address)

    def set(self, kind="practice", **rules):
        self.on_course("course", character=self.member.character.pk, kind=kind)
        assignment = self.course.assignments.latest("pk")
        assert self.rule(assignment, **{"opens": in_minutes(-5)} | rules).status_code == 200
        return assignment

    def rule(self, assignment, **rules):
        shown = {field.name: field.value() for field in self.on(assignment, "rules").context["form"]}
        response = self.on(
            assignment, "rules", **{name: value for name, value in (shown | rules).items() if value is not None}
        )
        assignment.refresh_from_db()
        return response

    def enrol(self, name):
        self.on_course("course-learners", pasted=name)
        return Student(f"/me/{self.course.enrolments.latest('pk').token}/")


class Student:
    def __init__(self, home):
        self.home, self.client, self.page = home, Client(enforce_csrf_checks=True), ""

    @property
    def attempt(self):
        return Attempt.objects.get(pk=self.page.split("/")[-2])

    def start(self, assignment):
        response = self.client.post(f"{self.home}assignments/{assignment.pk}/start/")
        self.page = response.get("Location", self.page)
        return response

    def send(self, path, **body):
        return self.client.post(self.page + path, body, content_type="application/json")

    def submit(self, path, **form):
        return self.client.post(self.page + path, form)

    def read(self):
        return self.client.get(self.page).text

    def sit(self, assignment, *texts):
        assert self.start(assignment).status_code == 302
        assert all(self.send("say/", text=text).status_code == 200 for text in texts)
        self.submit("finish/")
        return self.attempt


def in_minutes(minutes):
    return f"{timezone.now() + timedelta(minutes=minutes):%Y-%m-%dT%H:%M}"


@pytest.fixture
def teacher(published, author):
    """The patient's checklist has four items of one point each."""
    for text in ("Where does it hurt?", "When did it start?", "Do you smoke?", "Do you drink?"):
        author.post("add-checklist-items", question=text)
    return Teacher(author)
