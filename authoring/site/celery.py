"""The Celery app. A message only wakes a worker: the job's row is the truth."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "authoring.site.settings")
app = Celery("bedside", include=["authoring.training.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
