"""The Celery app. A message only wakes a worker: the job's row is the truth."""

from celery import Celery

RUN_JOB = "run_job"

app = Celery("bedside")
app.config_from_object("django.conf:settings", namespace="CELERY")
