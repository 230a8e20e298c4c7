"""Pages that set trainings side by side: the full evaluation, and the comparison of two models."""

from django.db.models import Avg
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from authoring.accounts.access import MemberRequest, member_view
from authoring.accounts.models import Role
from authoring.pages.http import back, number
from authoring.reports import figures
from authoring.reports.comparison import compare
from authoring.reports.models import Report
from authoring.training.jobs import request_job
from authoring.training.models import Job


@member_view(Role.AUTHOR, "GET", "POST")
def evaluation(request: MemberRequest) -> HttpResponse:
    if request.method == "POST":
        request_job(request.character, Job.Kind.EVALUATE, by=request.user)
        return back(request)
    jobs = request.character.jobs.filter(kind=Job.Kind.EVALUATE).defer("snapshot")
    running, finished = jobs.active().first(), jobs.filter(state=Job.State.DONE).first()
    result = finished and finished.result
    context = {
        "running": running,
        "progress": (running and running.parts.aggregate(mean=Avg("progress"))["mean"]) or 0,
        "last": jobs.first(),
        "finished": finished,
        "result": result,
        "chart": result and result["texts"] and figures.learning_curve(result["curve"], result["texts"]),
    }
    return render(request, "reports/evaluation.html", context)


@member_view(Role.AUTHOR)
def comparison(request: MemberRequest) -> HttpResponse:
    numbers = list(request.character.models.exclude(report=None).values_list("number", flat=True))
    context: dict[str, object] = {"numbers": numbers}
    if len(numbers) > 1:
        reports = Report.objects.filter(model__character=request.character).select_related("model").defer("figures")
        before, after = (
            get_object_or_404(reports, model__number=number(request.GET.get(name)) or default)
            for name, default in (("before", numbers[1]), ("after", numbers[0]))
        )
        found = compare(before, after)
        sides = [("Fixed", found.fixed, before.model), ("Broken", found.broken, after.model)]
        context |= {"before": before.model, "after": after.model, "comparison": found, "sides": sides}
    return render(request, "reports/comparison.html", context)
