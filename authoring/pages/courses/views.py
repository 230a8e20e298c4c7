"""A course, for its staff."""

from django.contrib.auth.decorators import login_required
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_POST

from authoring.accounts.access import UserRequest
from authoring.accounts.models import Role, new_token
from authoring.assessment.assignments import create_assignment
from authoring.assessment.gradebook import Result, difficulties, gradebook_sheets, results, up_to_date_assignments
from authoring.base.apart import run_apart
from authoring.base.downloads import download
from authoring.base.wording import NAME_LIMIT, checked, counted
from authoring.content.models import Character
from authoring.courses import enrolling
from authoring.courses.access import StaffRequest, staff_view
from authoring.erasure.erasing import erase_enrolled
from authoring.exchange.files import File
from authoring.exchange.roster import read_roster
from authoring.exchange.tables import write_workbook
from authoring.exchange.uploads import uploaded_files
from authoring.lti.arrivals import fetch_roster
from authoring.lti.models import Delivery, SiteCourse
from authoring.pages.http import done, number, page_of, public_link

MOST_MISSED = 3


@login_required
@require_POST
def create(request: UserRequest) -> HttpResponse:
    return redirect(enrolling.create_course(request.POST.get("name", ""), by=request.user))


@staff_view("GET", "POST")
def course(request: StaffRequest) -> HttpResponse:
    """Posting sets a patient. Only its authors may do that."""
    authored = Character.objects.live().filter(memberships__user=request.user, memberships__role__gte=Role.AUTHOR)
    if request.method == "POST":
        character, form = get_object_or_404(authored, pk=number(request.POST.get("character"))), request.POST
        assignment = create_assignment(
            request.course, character, form.get("title", ""), is_exam=form.get("kind") == "exam"
        )
        return done(
            request, f"Set {assignment}. Now check its rules.", reverse("assignment:rules", args=[assignment.pk])
        )
    finished = Count("attempts__dialogue__learner", Q(attempts__is_marked=True), distinct=True)
    context = {
        "assignments": request.course.assignments.select_related("character")
        .annotate(finished=finished)
        .order_by("pk"),
        "characters": authored,
        "learners": request.course.enrolments.filter(active=True).count(),
    }
    return render(request, "courses/course.html", context)


@staff_view("GET", "POST")
def learners(request: StaffRequest) -> HttpResponse:
    course = request.course
    if "site" in request.POST:
        listed, left = fetch_roster(get_object_or_404(SiteCourse, course=course))
        return done(
            request, f"The course site lists {counted(listed, 'learner')}." + (f" {left} have left." if left else "")
        )
    if request.method == "POST":
        pasted = File("The pasted list", request.POST.get("pasted", "").encode())
        files = uploaded_files(request.FILES.getlist("roster")) if request.FILES else [pasted]
        before, people = course.enrolments.count(), [each for file in files for each in run_apart(read_roster, file)]
        enrolling.enrol(course, people)
        added = course.enrolments.count() - before
        return done(
            request,
            f"Added {counted(added, 'learner')}."
            + (f" {len(people) - added} were here already." if len(people) > added else ""),
        )
    enrolled = course.enrolments.select_related("learner")
    if request.GET.get("format"):
        rows = [
            [str(each), each.email, each.number, _link(request, each.token)] for each in enrolled.filter(active=True)
        ]
        return download(write_workbook({"Links": [["name", "email", "id", "link"], *rows]}), f"{course} links.xlsx")
    page = page_of(request, enrolled.filter(learner__name__icontains=request.GET.get("q", "")), 100)
    return render(
        request, "courses/learners.html", {"page": page, "rows": [(each, _link(request, each.token)) for each in page]}
    )


def _link(request: StaffRequest, token: str) -> str:
    return public_link(request, reverse("my-course", args=[token]))


@staff_view("POST")
def change_learner(request: StaffRequest, enrolment_id: int) -> HttpResponse:
    enrolment, verb = get_object_or_404(request.course.enrolments, pk=enrolment_id), request.POST.get("do")
    if verb == "erase":
        erase_enrolled(enrolment, by=request.user)
        return done(request, "The learner’s attempts are erased. Any model that learned from them is being rebuilt.")
    if verb == "renew":
        request.course.enrolments.filter(pk=enrolment.pk).update(token=new_token())
        return done(request, f"{enrolment} has a new link. The old one no longer works.")
    request.course.enrolments.filter(pk=enrolment.pk).update(active=verb == "restore")
    return done(
        request,
        f"{enrolment} is back on the course." if verb == "restore" else f"{enrolment} has left. Their marks stay.",
    )


@staff_view()
def gradebook(request: StaffRequest) -> HttpResponse:
    course = request.course
    if request.GET.get("format"):
        return download(write_workbook(gradebook_sheets(course)), f"{course} gradebook.xlsx")
    assignments = up_to_date_assignments(course)
    found, addresses = results(assignments), {each.pk: each.get_absolute_url() for each in assignments}
    page = page_of(
        request,
        course.enrolments.filter(learner__name__icontains=request.GET.get("q", "")).select_related("learner"),
        200,
    )
    scores = {
        each.pk: [r.score for (pk, _), r in found.items() if pk == each.pk and r.score is not None and not r.is_held]
        for each in assignments
    }
    context = {
        "page": page,
        "assignments": [
            (each, sum(scores[each.pk]) / len(scores[each.pk]) if scores[each.pk] else None) for each in assignments
        ],
        "rows": [
            (
                row,
                mark_safe(
                    "".join(_cell(address, found.get((pk, row.learner_id))) for pk, address in addresses.items())
                ),
            )
            for row in page
        ],
        "hardest": [(each, [row for row in difficulties(each, found)[:MOST_MISSED] if row[1]]) for each in assignments],
        "undelivered": Delivery.objects.filter(line_item__site__course=course)
        .exclude(fault="")
        .select_related("enrolment__learner"),
    }
    return render(request, "courses/gradebook.html", context)


def _cell(address: str, result: Result | None) -> SafeString:
    """Drawn here, since a template takes a second over thousands of them."""
    if result is None:
        return mark_safe("<td></td>")
    score = "Done" if result.score is None else f"{result.score:.0%}"
    badge = (
        format_html(' <span class="badge {}">{}</span>', "bad" if result.state == "Fail" else "warn", result.state)
        if result.state
        else ""
    )
    return format_html('<td class="number"><a href="{}{}/">{}</a>{}</td>', address, result.attempt_id, score, badge)


@staff_view("GET", "POST")
def settings(request: StaffRequest) -> HttpResponse:
    course, form = request.course, request.POST
    if "username" in form:
        return done(request, f"{enrolling.add_staff(course, form['username'])} now teaches this course.")
    if "remove" in form:
        enrolling.remove_staff(course, user := get_object_or_404(course.staff, pk=number(form["remove"])))
        return done(request, f"{user} no longer teaches this course.", reverse("home") if user == request.user else "")
    if "name" in form:
        course.name = checked(form["name"], "course’s name", NAME_LIMIT)
        course.save(update_fields=["name"])
        return done(request, "The course is renamed.")
    return render(request, "courses/settings.html")
