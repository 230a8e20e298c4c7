"""Checks for a load balancer and a monitor. They say nothing about any character."""

from datetime import timedelta

from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone

from authoring.training.jobs import SILENCE
from authoring.training.models import Job

STUCK_AFTER = timedelta(minutes=1)


def health(request: HttpRequest) -> HttpResponse:
    """200 while this server can answer learners, which needs the database alone."""
    try:
        Job.objects.exists()
    except DatabaseError:
        return JsonResponse({"database": "unreachable"}, status=503)
    return JsonResponse({"database": "ok"})


def job_health(request: HttpRequest) -> HttpResponse:
    """503 if a job has waited a minute while no worker is busy: the broker or the workers are down."""
    now = timezone.now()
    queued = Job.objects.filter(state=Job.State.QUEUED)
    running = Job.objects.filter(state=Job.State.RUNNING, heartbeat__gt=now - SILENCE).count()
    stuck = not running and queued.filter(created__lt=now - STUCK_AFTER).exists()
    return JsonResponse({"queued": queued.count(), "running": running, "stuck": stuck}, status=503 if stuck else 200)
