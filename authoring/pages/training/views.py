from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django_htmx.http import trigger_client_event

from authoring.accounts.access import MemberRequest, member_view
from authoring.accounts.models import Role
from authoring.base.errors import Refusal
from authoring.pages.http import done, page_of
from authoring.training.jobs import cancel_job, request_job
from authoring.training.models import Job
from authoring.training.publishing import objections, publish
from authoring.training.status import character_status


@member_view(Role.ANNOTATOR)
def status(request: MemberRequest) -> HttpResponse:
    """`seen` is the `Status.version` that the page knows."""
    current = character_status(request.character)
    response = render(request, "training/status.html", {"status": current})
    if current.newest and current.version != request.GET.get("seen"):
        trigger_client_event(response, "trained")
    return response


@member_view(Role.AUTHOR, "POST")
def retrain(request: MemberRequest) -> HttpResponse:
    job = request_job(request.character, by=request.user)
    current = character_status(request.character)
    response = render(request, "training/status.html", {"status": current})
    return response if current.job == job else trigger_client_event(response, "trained")


@member_view(Role.AUTHOR, "POST")
def cancel(request: MemberRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(Job.objects.light(), character=request.character, pk=job_id)
    return done(request, "Cancelled." if cancel_job(job) else "That job had already ended.")


@member_view(Role.AUTHOR)
def models(request: MemberRequest) -> HttpResponse:
    page = page_of(
        request, request.character.models.select_related("publisher", "job__author").defer("job__snapshot"), 20
    )
    listed = list(page)
    oldest = request.character.models.filter(number__lt=listed[-1].number).first() if listed else None
    earlier = dict(zip(listed, [*listed[1:], oldest], strict=False))
    actions = list(
        request.character.actions.filter(revises=True, revision__gt=oldest.revision if oldest else 0).values_list(
            "revision", "summary"
        )
    )
    reported = set(request.character.models.exclude(report=None))
    rows = [
        {
            "model": model,
            "before": before,
            "can_compare": {model, before} <= reported,
            "changes": [
                text for revision, text in actions if (before.revision if before else 0) < revision <= model.revision
            ],
        }
        for model, before in earlier.items()
    ]
    published = request.character.models.filter(is_published=True).values_list("number", flat=True).first()
    return render(request, "training/models.html", {"page": page, "rows": rows, "published_number": published})


@member_view(Role.AUTHOR, "POST")
def publish_model(request: MemberRequest, number: int) -> HttpResponse:
    model = get_object_or_404(request.character.models, number=number)
    if not request.POST.get("anyway") and not model.published and (reasons := objections(model)):
        raise Refusal(" ".join([*reasons, "Fix that and retrain, or choose “Publish anyway”."]))
    publish(model, by=request.user)
    return done(request, f"{model} is published: learners talk to it from their next turn.")
