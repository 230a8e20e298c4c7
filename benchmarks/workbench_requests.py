"""The part of `benchmarks.workbench` that runs inside Django: every page, and the writes whose cost can grow.

A request goes through all the middleware, but not a socket. Its memory is what Python and numpy allocate for it.
"""

import json
import os
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from itertools import chain
from statistics import median
from typing import Any

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "authoring.site.settings"
django.setup()

from django.contrib.auth.models import User  # noqa: E402
from django.core.files.uploadedfile import SimpleUploadedFile  # noqa: E402
from django.db import transaction  # noqa: E402
from django.test import Client  # noqa: E402
from django.urls import reverse  # noqa: E402
from django.utils import timezone  # noqa: E402

from authoring.annotation.inbox import refresh_predictions  # noqa: E402
from authoring.assessment.attempts import start_practice  # noqa: E402
from authoring.assessment.checklists import add_items, share  # noqa: E402
from authoring.assessment.models import Attempt  # noqa: E402
from authoring.assessment.regrading import regrade  # noqa: E402
from authoring.chat.turns import take_turn  # noqa: E402
from authoring.content.models import Character  # noqa: E402
from authoring.dialogues.models import Dialogue, Learner, Turn  # noqa: E402
from authoring.editing.characters import create_character  # noqa: E402
from authoring.editing.concepts import add_to_concept  # noqa: E402
from authoring.language.models import Suggestion  # noqa: E402
from authoring.worker.tasks import run_job  # noqa: E402
from benchmarks.data import DATA  # noqa: E402
from tests.routes import routes  # noqa: E402

Request = tuple[str, Callable[[], Any]]
JSON = "application/json"


def measured(request: Callable[[], Any], *, apart: bool) -> tuple[float, float] | None:
    """None if the address takes no such request. Writes are rolled back, unless made in a process `apart`."""

    def once() -> tuple[float, int]:
        with nullcontext() if apart else transaction.atomic():
            started = time.perf_counter()
            status = request().status_code
            seconds = time.perf_counter() - started
            if not apart:
                transaction.set_rollback(True)
        return seconds, status

    first, status = once()
    if status == 405:
        return None
    if status >= 400:
        raise SystemExit(f"{request} gave status {status}.")
    seconds = median(once()[0] for _ in range(5 if first < 1 else 1))
    tracemalloc.start()
    once()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 2**20


def hold_a_class(character: Character, owner: User) -> Dialogue:
    """Make every dialogue a learner's finished interview, and return a live one of 40 turns."""
    add_items(character, list(character.questions.all()[:40]), by=owner)
    share(character, by=owner)
    live = start_practice(character, "Sam").dialogue
    for text in Turn.objects.values_list("text", flat=True)[:40]:
        take_turn(live, text)
    Turn.objects.exclude(dialogue=live).update(log=live.turns.values_list("log", flat=True)[5])
    others = character.dialogues.exclude(pk=live.pk)
    others.update(learner=Learner.objects.create(name="Jo"), finished=timezone.now())
    Attempt.objects.bulk_create(Attempt(dialogue=each) for each in others)
    regrade(character)
    return live


def pages(client: Client, character: Character, live: Dialogue) -> Iterator[Request]:
    question = character.questions.get(text="any other problems")
    known = {
        "character_id": character.pk,
        "question_id": question.pk,
        "class_id": question.response_class_id,
        "concept_id": character.concepts.get().pk,
        "dialogue_id": live.pk,
        "turn_id": live.turns.all()[0].pk,
        "link": character.share_token,
        "token": live.token,
    }
    for name, parameters in routes():
        if (
            known.keys() >= set(parameters)
            and not name.startswith(("api:", "lti-"))
            and name not in ("join", "first-account")
        ):
            address = reverse(name, kwargs={each: known[each] for each in parameters})
            query = {"question": question.pk} if name == "response-choices" else {}
            yield f"Page: {name}", partial(client.get, address, query)


def writes(client: Client, character: Character, live: Dialogue) -> Iterator[Request]:
    question = character.questions.get(text="any other problems")
    turn = Turn.objects.waiting()[0]

    def post(name: str, /, *arguments: Any, body: Any = None, **form: Any) -> Request:
        address = reverse(name, args=[character.pk, *arguments])
        return f"Action: {name}", partial(client.post, address, *((form,) if body is None else (body, JSON)))

    yield post("try-it", text="does it hurt at night")
    yield post("add-question", question="Any rash?", answer="No.")
    yield post("add-variants", question.pk, variants="anything more")
    yield post("merge-question", question.pk, into="what brings you in today", confirmed=question.pk)
    yield post("check-pattern", question.pk, pattern="([other else] * problem)")
    yield post("bulk-questions", do="topic", topic="All", everything="")
    yield post("next-cards", body={})
    yield post("decide", body={"turns": [turn.pk], "questions": [question.pk]})
    yield post("undo", character.actions.all()[1].pk)
    yield post("publish", 1)
    yield post("copy-character", name="Copy")
    yield post("erase-learner", live.pk)
    say = reverse("say", args=[character.share_token, live.token])
    yield "Action: a learner's 41st turn", lambda: client.post(say, {"text": f"pain {time.time()}"}, JSON)


def endpoints(client: Client, character: Character, live: Dialogue) -> Iterator[Request]:
    sheet, dialogue = b"question,variant\nhello,hiya", f"/api/dialogues/{live.token}"
    yield "API: start a dialogue", partial(client.post, "/api/dialogues", {}, JSON)
    yield "API: a 41st turn", lambda: client.post(f"{dialogue}/turns", {"text": f"pain {time.time()}"}, JSON)
    yield "API: finish and score", partial(client.post, f"{dialogue}/finish")
    yield (
        "API: import one row, apart",
        lambda: client.post("/api/import", {"files": SimpleUploadedFile("a.csv", sheet)}),
    )
    yield "API: export everything", partial(client.get, "/api/export")
    yield "API: train", partial(client.post, "/api/train", {}, JSON)
    yield "API: job status", partial(client.get, f"/api/jobs/{character.models.all()[0].job_id}")


def scripts(client: Client, owner: User, scale: int) -> Iterator[Request]:
    """A larger script is several stations in one."""
    text = "\n".join(each.read_text(encoding="utf-8") for each in sorted(DATA.glob("stations/*/script.md"))[:scale])
    patient = create_character("Scripted", owner=owner)

    def address(name: str) -> str:
        return reverse(name, args=[patient.pk])

    yield "Script: read a pasted one, apart", partial(client.post, address("bring-script"), {"text": text})
    preview = client.post(address("bring-script"), {"text": text})["Location"]
    yield "Script: preview", partial(client.get, preview)
    yield "Script: import", partial(client.post, preview)
    client.post(preview)
    for name in ("script", "unanswered", "default-replies", "bank", "checklist", "stages"):
        yield f"Script: the page {name}", partial(client.get, address(name))
    line = {"heading": "Social", "label": "Hobbies", "words": "I keep bees."}
    yield "Script: add a line", partial(client.post, address("add-line"), line)
    drafts = [Suggestion.objects.create(character=patient, words="Yes.").pk for _ in range(40)]
    form = {f"{field}-{pk}": f"Do you own {pk} hives?" for pk in drafts for field in ("question", "words")}
    yield "Script: accept 40 drafts", partial(client.post, address("decide-drafts"), form | {"ticked": drafts})


def main() -> None:
    character, owner = Character.objects.get(), User.objects.get()
    client = Client(headers={"Host": "127.0.0.1", "Authorization": f"Bearer {sys.argv[1]}"})
    client.force_login(owner)
    add_to_concept(character, "pain", "pain, ache", by=owner)
    live = hold_a_class(character, owner)
    started = time.perf_counter()
    if job := refresh_predictions(character):
        run_job(job.pk)
    results: list[Any] = [("Job: read and order the waiting turns", time.perf_counter() - started, None)]
    groups = (group(client, character, live) for group in (pages, writes, endpoints))
    for label, request in chain(*groups, scripts(client, owner, int(sys.argv[2]))):
        if found := measured(request, apart=label.endswith("apart")):
            results.append((label, *found))
    print(json.dumps(results))
