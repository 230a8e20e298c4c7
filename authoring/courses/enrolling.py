"""Who is on a course, and how a learner shows that they are."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.contrib.auth.models import User
from django.core import signing
from django.db import transaction

from authoring.base.errors import Refusal
from authoring.base.grouping import grouped
from authoring.base.wording import NAME_LIMIT, checked, key_of, quoted
from authoring.courses.models import Course, Enrolment
from authoring.dialogues.models import Learner

MOST_LEARNERS = 5_000
VISIT = timedelta(hours=12)

_VISITS = "a learner’s visit"


@dataclass(frozen=True, slots=True)
class Person:
    name: str
    email: str = ""
    number: str = ""
    site_id: str = ""


@transaction.atomic
def create_course(name: str, *, by: User) -> Course:
    course = Course.objects.create(name=checked(name, "course’s name", NAME_LIMIT))
    course.staff.add(by)
    return course


def add_staff(course: Course, username: str) -> User:
    if (user := User.objects.filter(username__iexact=username.strip()).first()) is None:
        raise Refusal(f"Nobody has the account {quoted(username)}. Invite them from a character’s People page first.")
    course.staff.add(user)
    return user


@transaction.atomic
def remove_staff(course: Course, user: User) -> None:
    if not course.staff.exclude(pk=user.pk).exists():
        raise Refusal("A course needs an instructor. Add another first.")
    course.staff.remove(user)


@transaction.atomic
def enrol(course: Course, people: Sequence[Person]) -> list[Enrolment]:
    """Each person's enrolment, made if it is new. A name identifies someone only where nothing better does."""
    Course.objects.select_for_update(no_key=True).get(pk=course.pk)
    rows = list(course.enrolments.select_related("learner"))
    known = {(field, key_of(getattr(row, field))): row for row in rows for field in ("email", "number")}
    by_site = {row.site_id: row for row in rows}
    by_name = grouped((key_of(row.learner.name), row) for row in rows if not (row.email or row.number or row.site_id))
    found, total = [], len(rows)
    for person in people:
        name = checked(person.name, "learner’s name", NAME_LIMIT)
        details = {field: value for field in ("number", "email") if (value := getattr(person, field))}
        same = [known.get((field, key_of(value))) for field, value in details.items()]
        # Two accounts on the course site are two people, whatever address they share.
        same = [row for row in same if row and not (person.site_id and row.site_id)]
        row = next(filter(None, [person.site_id and by_site.get(person.site_id), *same]), None)
        if not row and by_name[key_of(name)] and not person.site_id:
            row = by_name[key_of(name)].pop(0)
        if not row:
            if (total := total + 1) > MOST_LEARNERS:
                raise Refusal(f"A course can have at most {MOST_LEARNERS:,} learners.")
            row = course.enrolments.create(learner=Learner.objects.create(name=name))
        _update(row, name, details | {"active": True, "site_id": person.site_id or row.site_id})
        known |= {(field, key_of(value)): row for field, value in details.items()}
        by_site[row.site_id] = row
        found.append(row)
    return found


def _update(row: Enrolment, name: str, values: dict[str, object]) -> None:
    if changed := {field: value for field, value in values.items() if getattr(row, field) != value}:
        Enrolment.objects.filter(pk=row.pk).update(**changed)
        vars(row).update(changed)
    if row.learner.name != name:
        row.learner.name = name
        row.learner.save()


def visit_key(enrolment: Enrolment) -> str:
    """Stands in for the personal link, for one day's work from the course site. It needs no cookie, so frames work."""
    return signing.dumps(enrolment.pk, salt=_VISITS)


def find_enrolment(key: str) -> Enrolment | None:
    enrolled = Enrolment.objects.filter(active=True).select_related("learner", "course")
    try:
        return enrolled.filter(pk=signing.loads(key, salt=_VISITS, max_age=VISIT)).first()
    except signing.BadSignature:
        return enrolled.filter(token=key).first()
