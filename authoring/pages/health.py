"""Checks for a load balancer and a monitor. They say nothing about any character."""

import shutil
from datetime import timedelta

from django.conf import settings
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone

from authoring.training.encoders import can_load
from authoring.training.jobs import SILENCE
from authoring.training.models import Job, Model

SPACE_NEEDED = 20 * 2**20
STUCK_AFTER = timedelta(minutes=1)


def health(request: HttpRequest) -> HttpResponse:
    """200 while this server can answer learners and log their turns."""
    try:
        used = set(Model.objects.filter(is_published=True, character__deleted=False).values_list("encoder", flat=True))
    except DatabaseError:
        return JsonResponse({"database": "unreachable"}, status=503)
    if connection.vendor == "sqlite" and shutil.disk_usage(settings.HOME).free < SPACE_NEEDED:
        return JsonResponse({"database": "disk full"}, status=503)
    if not all(map(can_load, used)):
        return JsonResponse({"database": "ok", "encoder": "missing"}, status=503)
    return JsonResponse({"database": "ok"})


def job_health(request: HttpRequest) -> HttpResponse:
    """503 if a job has waited a minute while no worker is busy: the broker or the workers are down."""
    now = timezone.now()
    queued = Job.objects.filter(state=Job.State.QUEUED)
    running = Job.objects.filter(state=Job.State.RUNNING, heartbeat__gt=now - SILENCE).count()
    stuck = not running and queued.filter(created__lt=now - STUCK_AFTER).exists()
    return JsonResponse({"queued": queued.count(), "running": running, "stuck": stuck}, status=503 if stuck else 200)
