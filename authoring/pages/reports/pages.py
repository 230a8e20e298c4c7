"""The pages of the newest model's report."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render

from authoring.accounts.access import MemberRequest, View, member_view
from authoring.accounts.models import Role
from authoring.base.wording import key_of
from authoring.dialogues.models import Turn
from authoring.pages.http import page_of
from authoring.reports import figures
from authoring.reports.advice import failure_rows, next_steps, open_twins
from authoring.reports.models import Report
from ranking.evaluation.error_kinds import KINDS

Context = dict[str, Any]


def report_page(template: str) -> Callable[[Callable[[MemberRequest, Report], Context]], View]:
    """A page whose content is drawn only if there is a report with held-out texts in it."""

    def decorate(content: Callable[[MemberRequest, Report], Context]) -> View:
        @member_view(Role.AUTHOR)
        @wraps(content)
        def view(request: MemberRequest) -> HttpResponse:
            report = Report.objects.newest(request.character)
            texts = report.figures["metrics"]["turns"] if report else 0
            context = content(request, report) if report and texts else {}
            return render(request, f"reports/{template}.html", context | {"report": report, "texts": texts})

        return view

    return decorate


@report_page("overview")
def overview(request: MemberRequest, report: Report) -> Context:
    metrics = report.figures["metrics"]
    counts = {name: round(metrics[name] * metrics["turns"]) for name in ("accuracy", "top3", "answered")}
    counts["rare"] = round(metrics["rare_accuracy"] * metrics["rare_turns"])
    counts["wrong"] = round(metrics["wrong_answers"] * counts["answered"])
    return {
        "counts": counts,
        "steps": next_steps(request.character, report, report.questions_today()),
        "kinds": [(KINDS[kind], count) for kind, count in report.figures["kinds"]],
        "topics": report.figures["topics"],
        "unanswered": request.character.questions.unanswered().count(),
        "waiting": Turn.objects.of(request.character).waiting().count(),
    }


@report_page("questions")
def by_question(request: MemberRequest, report: Report) -> Context:
    questions, search = report.questions_today(), key_of(request.GET.get("q", ""))
    page = page_of(request, [row for row in report.figures["questions"] if search in key_of(row["question"])])
    return {"page": page, "rows": [row | {"current": questions.get(row["question"])} for row in page]}


@report_page("failures")
def failures(request: MemberRequest, report: Report) -> Context:
    questions, query, found = report.questions_today(), request.GET, report.failures.all()
    if "other" in query:
        pair = [query.get("question", ""), query["other"]]
        found = found.filter(question__in=pair, guess__in=pair)
    else:
        found = found.filter(Q(**{name: query[name] for name in ("question", "guess") if name in query}))
    if query.get("kind"):
        found = found.filter(kind=query["kind"])
    if "answered" in query:
        found = found.filter(decision="answer")
    for group, column in (("topic", "topic__name"), ("class", "response_class__name")):
        if group in query:
            members = set(request.character.questions.filter(**{column: query[group]}))
            found = found.filter(question__in=[text for text, question in questions.items() if question in members])
    page = page_of(request, found, 25)
    return {
        "page": page,
        "rows": failure_rows(list(page), questions),
        "kinds": KINDS,
        "kind": KINDS.get(query.get("kind", "")),
    }


@report_page("confusions")
def confusions(request: MemberRequest, report: Report) -> Context:
    pairs, twins = report.figures["confusions"], open_twins(report, report.questions_today())
    return {
        "page": page_of(request, pairs, 25),
        "most": max((pair["forth"] for pair in pairs), default=1),
        "twins": twins if "all" in request.GET else twins[:8],
        "twin_count": len(twins),
    }


@report_page("responses")
def responses(request: MemberRequest, report: Report) -> Context:
    context: Context = {"page": page_of(request, report.figures["classes"], 25)}
    if scored := report.figures["responses"]:
        texts = dict(request.character.responses.values_list("name", "text"))
        turns = Turn.objects.of(request.character).in_bulk([each["turn_id"] for each in scored["failures"]])
        context["scored"] = scored
        context["classes"] = [row | {"right": round(row["accuracy"] * row["turns"])} for row in scored["classes"]]
        context["misses"] = [
            {"turn": turns[each["turn_id"]], "wanted": texts.get(each["response"]), "chosen": texts.get(each["chosen"])}
            for each in scored["failures"]
            if each["turn_id"] in turns
        ]
    return context


@report_page("confidence")
def confidence(request: MemberRequest, report: Report) -> Context:
    found, texts = report.figures["confidence"], report.figures["metrics"]["turns"]
    # At the model's own setting there is no need to estimate: these are its held-out decisions, as on every other page.
    trained_at, mistakes = round(report.figures["error_rate"] * 100), report.failures.filter(decision="answer").count()
    answered, clarified = (round(report.figures["metrics"][name] * texts) for name in ("answered", "clarified"))
    actual = {"answered": answered, "wrong": mistakes, "clarified": clarified, "refused": texts - answered - clarified}
    settings = [row | actual if row["percent"] == trained_at else row for row in found["trade_off"]]
    return {
        "trained_at": trained_at,
        "charts": [
            figures.trade_off(settings, texts),
            figures.reliability(found["bins"]),
            figures.deciles(found["deciles"]),
            figures.histogram(found["bins"]),
        ],
        "settings": settings,
        "percent": round(request.character.error_rate * 100),
    }
