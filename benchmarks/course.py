"""How long a course's pages take, with 500 learners who have each sat 12 assignments."""

import os
import random
import tempfile
import time
from statistics import median

import django

FOLDER = tempfile.TemporaryDirectory()
os.environ |= {"DJANGO_SETTINGS_MODULE": "authoring.site.settings", "BEDSIDE_HOME": FOLDER.name}
django.setup()

from django.contrib.auth.models import User  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.test import Client  # noqa: E402
from django.urls import reverse  # noqa: E402
from django.utils import timezone  # noqa: E402

from authoring.assessment.models import Attempt  # noqa: E402
from authoring.courses.models import Course  # noqa: E402
from authoring.dialogues.models import Dialogue  # noqa: E402
from authoring.exchange.samples import create_sample  # noqa: E402
from authoring.worker.retraining import train_now  # noqa: E402

LEARNERS, ASSIGNMENTS = 500, 12


def build_course(client: Client, teacher: User) -> Course:
    """The attempts are stored as marking leaves them, with random marks and no turns."""
    patient, chance = create_sample("abdominal-pain", owner=teacher), random.Random(1)
    train_now(patient)
    client.post(reverse("create-course"), {"name": "Clinical skills"})
    course = Course.objects.get()
    roster = "\n".join(f"Learner {number}, learner{number}@example.edu" for number in range(LEARNERS))
    client.post(reverse("course-learners", args=[course.pk]), {"pasted": f"name,email\n{roster}"})
    for _ in range(ASSIGNMENTS):
        client.post(reverse("course", args=[course.pk]), {"character": patient.pk, "kind": "practice"})
    client.get(reverse("gradebook", args=[course.pk]))
    for assignment in course.assignments.all():
        keys = [item.key for item in assignment.items.all()]
        dialogues = Dialogue.objects.bulk_create(
            Dialogue(character=patient, learner_id=each.learner_id, finished=timezone.now())
            for each in course.enrolments.all()
        )
        missed = [chance.sample(keys, chance.randrange(len(keys))) for _ in dialogues]
        Attempt.objects.bulk_create(
            Attempt(dialogue=each, assignment=assignment, is_marked=True, missed=lost, score=1 - len(lost) / len(keys))
            for each, lost in zip(dialogues, missed, strict=True)
        )
    return course


def main() -> None:
    call_command("migrate", verbosity=0)
    teacher, client = User.objects.create_user("ada"), Client(headers={"Host": "127.0.0.1"})
    client.force_login(teacher)
    course = build_course(client, teacher)
    print(f"{Attempt.objects.exclude(assignment=None).count():,} attempts")
    gradebook = reverse("gradebook", args=[course.pk])
    pages = {
        "The gradebook": gradebook,
        "Its export": f"{gradebook}?format=xlsx",
        "The course": course.get_absolute_url(),
        "An assignment": course.assignments.all()[0].get_absolute_url(),
        "A learner's home": f"/me/{course.enrolments.all()[0].token}/",
    }
    for name, address in pages.items():
        times = []
        for _ in range(5):
            started = time.perf_counter()
            assert client.get(address).status_code == 200
            times.append(time.perf_counter() - started)
        print(f"{name}: {1000 * median(times):.0f} ms")


if __name__ == "__main__":
    main()
