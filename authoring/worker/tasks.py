import threading
from collections.abc import Callable
from contextlib import closing

from django.db import connection

from authoring.annotation.predictions import predict_waiting_turns
from authoring.assisting.drafts import draft
from authoring.assisting.labels import label_turns
from authoring.assisting.trials import run_trial
from authoring.erasure.purging import purge_models
from authoring.lti.scores import send_scores
from authoring.reports.evaluation import run_part, split_evaluation
from authoring.training.celery import RUN_JOB, app
from authoring.training.claims import Claim, claim
from authoring.training.models import Job
from authoring.worker.retraining import retrain

WORK: dict[str, Callable[[Claim], None]] = {
    Job.Kind.TRAIN: retrain,
    Job.Kind.PREDICT: predict_waiting_turns,
    Job.Kind.EVALUATE: split_evaluation,
    Job.Kind.PURGE: purge_models,
    Job.Kind.SCORES: send_scores,
    Job.Kind.FOLD: run_part,
    Job.Kind.DRAFT: draft,
    Job.Kind.LABEL: label_turns,
    Job.Kind.TRIAL: run_trial,
}


MOSTLY_WAITING = (Job.Kind.DRAFT, Job.Kind.LABEL, Job.Kind.TRIAL)


@app.task(name=RUN_JOB)
def take_job(job_id: int) -> None:
    """A job that waits for a language model gets a thread, so that no training and no grade waits behind it."""
    if Job.objects.filter(pk=job_id, kind__in=MOSTLY_WAITING).exists():
        threading.Thread(target=_run_in_a_thread, args=[job_id], daemon=True).start()
    else:
        run_job(job_id)


def _run_in_a_thread(job_id: int) -> None:
    with closing(connection):
        run_job(job_id)


def run_job(job_id: int) -> None:
    """Running it twice is harmless: only one run can claim the job."""
    if held := claim(job_id):
        held.run(WORK[held.job.kind])
