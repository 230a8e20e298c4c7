"""Sends scores to the course site's gradebook: once they are released, again after a regrade, and until they arrive."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from authoring.assessment.assignments import unreleased_exams
from authoring.assessment.gradebook import results
from authoring.base.errors import Refusal
from authoring.base.grouping import grouped
from authoring.content.models import Character
from authoring.lti.calls import SCORE_SCOPE, authorisation, call
from authoring.lti.models import Delivery, LineItem, Platform
from authoring.training.claims import Claim
from authoring.training.jobs import request_job
from authoring.training.models import Job

FIRST_PAUSE = timedelta(seconds=5)
LONGEST_PAUSE = timedelta(hours=1)
SENT_IN_A_JOB = 200


def queue_scores() -> None:
    for item in LineItem.objects.exclude(marks_version=F("assignment__marks_version")).select_related("assignment"):
        if item.assignment.is_released and not unreleased_exams(item.assignment.character_id):
            _queue(item)
    for character in Character.objects.filter(pk__in=_due().values("line_item__assignment__character")):
        request_job(character, Job.Kind.SCORES, by=None)


def _queue(item: LineItem) -> None:
    assignment, found = item.assignment, results([item.assignment])
    queued = dict(item.deliveries.values_list("enrolment", "score"))
    with transaction.atomic():
        for pk, learner in assignment.course.enrolments.exclude(site_id="").values_list("pk", "learner"):
            result = found.get((assignment.pk, learner))
            if result and result.score is not None and not result.is_held and queued.get(pk) != result.score:
                fresh = {"score": result.score, "due": timezone.now(), "tries": 0, "fault": ""}
                item.deliveries.update_or_create(enrolment_id=pk, defaults=fresh)
        LineItem.objects.filter(pk=item.pk).update(marks_version=assignment.marks_version)


def _due() -> QuerySet[Delivery]:
    return Delivery.objects.filter(due__lte=timezone.now(), enrolment__active=True)


def send_scores(claim: Claim) -> None:
    due = _due().filter(line_item__assignment__character=claim.job.character).order_by("due")
    rows = due.select_related("enrolment", "line_item__site__platform")[:SENT_IN_A_JOB]
    for platform, deliveries in grouped((row.line_item.site.platform, row) for row in rows).items():
        _send_all(claim, platform, deliveries)
    # It has nothing to report, and a busy term would leave thousands.
    claim.row.delete()


def _send_all(claim: Claim, platform: Platform, deliveries: list[Delivery]) -> None:
    """Once a platform cannot be reached, the rest wait too, so that the worker is not held up by each in turn."""
    outage, headers = "", {}
    try:
        headers = authorisation(platform, SCORE_SCOPE) | {"Content-Type": "application/vnd.ims.lis.v1.score+json"}
    except Refusal as refusal:
        outage = str(refusal)
    for number, delivery in enumerate(deliveries):
        claim.progress("Sending scores", number / len(deliveries))
        fault = outage
        try:
            if not outage:
                _send(delivery, headers)
        except Refusal as refusal:
            fault, outage = str(refusal), "" if getattr(refusal, "answered", True) else str(refusal)
        pause = min(FIRST_PAUSE * 2 ** min(delivery.tries, 20), LONGEST_PAUSE)
        # A regrade may have queued a newer score meanwhile.
        unchanged = Delivery.objects.filter(pk=delivery.pk, score=delivery.score)
        unchanged.update(due=timezone.now() + pause if fault else None, tries=F("tries") + 1, fault=fault)


def _send(delivery: Delivery, headers: dict[str, str]) -> None:
    # A line item's address may have a query, which has to stay last.
    path, mark, query = delivery.line_item.url.partition("?")
    score = {
        "userId": delivery.enrolment.site_id,
        "scoreGiven": round(100 * delivery.score, 2),
        "scoreMaximum": 100,
        "activityProgress": "Completed",
        "gradingProgress": "FullyGraded",
        "timestamp": timezone.now().isoformat(timespec="milliseconds"),
    }
    call("POST", f"{path.rstrip('/')}/scores{mark}{query}", json=score, headers=headers)
