"""Asking for jobs, cancelling them, and rescuing those whose worker died. The row is the truth, not the message."""

import logging
from datetime import timedelta
from functools import partial

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from authoring.base.errors import Refusal
from authoring.content.models import Character, Question
from authoring.training.models import Job, Model

logger = logging.getLogger(__name__)

SILENCE = timedelta(seconds=12)
RESEND_AFTER = timedelta(seconds=15)
QUIET_BEFORE_RETRAINING = timedelta(seconds=10)
ATTEMPTS = 3
PREVIEW_LIFE = timedelta(days=1)


@transaction.atomic
def request_job(character: Character, kind: str = Job.Kind.TRAIN, *, by: User | None, publish: bool = False) -> Job:
    """Queue a job, or return the one that already waits, or that is at work on the same content."""
    if kind not in (Job.Kind.PURGE, Job.Kind.SCORES) and not character.questions.exists():
        raise Refusal("There are no questions to train on yet. Add or import some first.")
    character.refresh_from_db(fields=["revision"])
    at_work = character.jobs.light().active().filter(kind=kind, revision=character.revision).first()
    # Predictions also depend on the turns logged since, which no revision counts.
    if at_work and kind != Job.Kind.PREDICT:
        job = at_work
    else:
        # A unique constraint on queued jobs settles two clicks at once.
        defaults = {"author": by, "revision": character.revision}
        job, created = character.jobs.get_or_create(kind=kind, state=Job.State.QUEUED, defaults=defaults)
        if created:
            send_on_commit(job)
    if publish:
        job.publishes = True
        job.save(update_fields=["publishes"])
    return job


def send_on_commit(job: Job) -> None:
    transaction.on_commit(partial(_send, job.pk))


def _send(job_id: int) -> None:
    from kombu.exceptions import OperationalError

    from authoring.training.celery import RUN_JOB, app

    try:
        app.send_task(RUN_JOB, [job_id], ignore_result=True)
    except OperationalError as error:
        logger.warning("Job %s could not be sent, and will be sent again: %s", job_id, error)


def cancel_job(job: Job) -> bool:
    """A running job stops at its next report of progress. For one that has stored its model, it is too late."""
    return not Model.objects.filter(job=job).exists() and bool(end_job(job.pk, Job.State.CANCELLED))


def end_job(job_id: int, state: str, message: str = "") -> int:
    family = Job.objects.active().filter(Q(pk=job_id) | Q(parent=job_id))
    return family.update(state=state, message=message, snapshot=None)


def rescue_jobs() -> None:
    """Queue again the jobs whose worker has gone silent, and send again those that nobody has picked up."""
    now = timezone.now()
    silent = Job.objects.light().filter(state=Job.State.RUNNING, heartbeat__lt=now - SILENCE)
    imports = Job.objects.filter(kind=Job.Kind.IMPORT)
    expired = imports.filter(state=Job.State.PREVIEWED, heartbeat__lt=now - PREVIEW_LIFE)
    for job_id in expired.values_list("pk", flat=True):
        expired.filter(pk=job_id).update(state=Job.State.CANCELLED, result=None)
    for job in silent.filter(kind=Job.Kind.IMPORT):
        end_job(job.pk, Job.State.FAILED, "The server stopped during this import, so nothing of it was kept.")
    for job in silent.exclude(kind=Job.Kind.IMPORT):
        logger.warning("Job %s lost its worker in attempt %s", job.pk, job.attempt)
        if job.attempt >= ATTEMPTS:
            message = f"The worker stopped {ATTEMPTS} times during this job. It may have run out of memory."
            end_job(job.parent_id or job.pk, Job.State.FAILED, message)
            continue
        try:
            with transaction.atomic():
                if silent.filter(pk=job.pk).update(state=Job.State.QUEUED, stage="Starting again", heartbeat=now):
                    send_on_commit(job)
        except IntegrityError:
            waiting = Job.objects.filter(character=job.character_id, kind=job.kind, state=Job.State.QUEUED)
            if job.publishes:
                waiting.update(publishes=True)
            end_job(job.pk, Job.State.CANCELLED, "Its worker stopped, and a newer job took its place.")
    unclaimed = Job.objects.filter(state=Job.State.QUEUED, heartbeat__lt=now - RESEND_AFTER)
    for job_id in list(unclaimed.values_list("pk", flat=True)):
        if unclaimed.filter(pk=job_id).update(heartbeat=now):
            _send(job_id)


def retrain_edited_characters() -> None:
    """Retrain the characters that ask for it, once their authors pause. A revision is tried only once."""
    tried = Job.objects.filter(character=OuterRef("pk"), kind=Job.Kind.TRAIN, revision=OuterRef("revision"))
    paused = Character.objects.live().filter(retrains_itself=True, revised__lt=timezone.now() - QUIET_BEFORE_RETRAINING)
    for character in paused.filter(~Exists(tried), Exists(Question.objects.filter(character=OuterRef("pk")))):
        request_job(character, by=None)
