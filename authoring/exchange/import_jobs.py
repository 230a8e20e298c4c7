"""An import from the page: a job that shows a preview, waits for its author, and then applies just that.

It runs in a process that the web server starts, and not in the worker, where it would wait behind a training.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection
from django.db.models import F
from django.utils import timezone
from pydantic import TypeAdapter

from authoring.base.apart import run_apart
from authoring.base.errors import Clash, Refusal
from authoring.content.models import Character
from authoring.exchange.bots import import_other_bots
from authoring.exchange.files import File
from authoring.exchange.importing import import_readings, preview_import, read_files
from authoring.exchange.outcome import Outcome
from authoring.exchange.package import BotImport
from authoring.exchange.uploads import keep_files, kept_files
from authoring.history.large import take_back_abandoned
from authoring.training.claims import Claim
from authoring.training.jobs import end_job
from authoring.training.models import Job

ENTRIES_KEPT = 500


@dataclass(frozen=True, slots=True)
class Choices:
    bot: str = ""
    settle: bool = False
    every_bot: bool = False
    previewed: str = ""
    """The digest of the preview that the author has accepted. Without it, the job only previews."""


@dataclass(frozen=True, slots=True)
class Preview:
    choices: Choices
    outcome: Outcome
    digest: str
    project: BotImport | None
    warning: str = ""


_PREVIEW = TypeAdapter(Preview)


def start_import(character: Character, files: Sequence[File], *, by: User) -> Job:
    job = character.jobs.create(
        kind=Job.Kind.IMPORT, state=Job.State.RUNNING, author=by, revision=character.revision, stage="Reading the files"
    )
    keep_files(job, files)
    return _run_in_background(job, Choices())


def resume_import(job: Job, choices: Choices) -> Job:
    waiting = Job.objects.filter(pk=job.pk, state=Job.State.PREVIEWED)
    if not waiting.update(state=Job.State.RUNNING, attempt=F("attempt") + 1, heartbeat=timezone.now(), progress=0):
        raise Refusal("These files are being imported, have been, or have waited too long. Choose them again.")
    return _run_in_background(job, choices)


def preview_of(job: Job) -> Preview:
    return _PREVIEW.validate_python(job.result)


def _run_in_background(job: Job, choices: Choices) -> Job:
    """Returns when the job stops, or after a moment if it goes on."""

    def watch() -> None:
        try:
            run_apart(_work, job.pk, choices)
        except Refusal as refusal:
            take_back_abandoned()
            end_job(job.pk, Job.State.FAILED, str(refusal))
        finally:
            connection.close()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    watcher.join(settings.IMPORT_WAIT_SECONDS)
    job.refresh_from_db()
    return job


def _work(job_id: int, choices: Choices) -> None:
    Claim(Job.objects.get(pk=job_id)).run(lambda claim: _preview_or_import(claim, choices))


def _preview_or_import(claim: Claim, choices: Choices) -> None:
    job, warning = claim.job, ""
    assert job.author
    claim.progress("Reading the files", 0.02)
    files = kept_files(job)
    readings = read_files(files, bot=choices.bot or None, character=job.character)
    project = next((replace(reading.bot_import, sources={}) for reading in readings if reading.bot_import), None)
    if choices.previewed:
        claim.progress("Saving", 0.15)
        try:
            outcome = import_readings(
                job.character,
                readings,
                by=job.author,
                settle=choices.settle,
                previewed=choices.previewed,
                progress=lambda share: claim.progress("Saving", 0.15 + 0.85 * share),
            )
        except Clash as clash:
            warning = str(clash)
        else:
            bots = project.other_bots if project and choices.every_bot else []
            others = [each.name for each in import_other_bots(job.character, files, bots, by=job.author)]
            result = {"action": outcome.action and outcome.action.pk, "others": others}
            # Even if it was cancelled at the last moment: what is saved must be said to be.
            Job.objects.filter(pk=job.pk).update(state=Job.State.DONE, progress=1, result=result)
            return
    claim.progress("Working out the changes", 0.4)
    outcome = preview_import(job.character, readings, by=job.author, settle=choices.settle)
    shortened = {name: getattr(outcome, name)[:ENTRIES_KEPT] for name in ("new_questions", "replaced")}
    preview = Preview(choices, replace(outcome, **shortened), outcome.digest, project, warning)
    with claim.finishing(Job.State.PREVIEWED):
        Job.objects.filter(pk=job.pk).update(result=_PREVIEW.dump_python(preview, mode="json"))
