"""Reads a report against today's content: what is still wrong, and what to do next."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count
from django.urls import reverse
from django.utils.http import urlencode

from authoring.base.wording import counted, key_of, quoted
from authoring.content.models import Character, Question, Variant
from authoring.dialogues.models import Annotation
from authoring.dialogues.verdicts import verdicts
from authoring.reports.models import Dismissal, Failure, Report
from ranking.evaluation.error_kinds import KINDS

STEPS_SHOWN = 10
MAIN_FIXES = {"label": "relabel", "scope": "relabel", "twins": "merge", "word": "concept"}
"""The fix that comes first for a kind of error, where that is not a new variant."""


@dataclass(frozen=True, slots=True)
class NextStep:
    errors: int
    """The most held-out errors that it could remove."""
    advice: str
    address: str


def open_twins(report: Report, questions: dict[str, Question]) -> list[dict[str, Any]]:
    """The likely duplicates that nobody has merged or dismissed since."""
    dismissals = Dismissal.objects.filter(question__character=report.model.character_id)
    dismissed = {frozenset(pair) for pair in dismissals.values_list("question", "other")}
    pairs = []
    for twins in report.figures["twins"]:
        kept, merged = questions.get(twins["kept"]), questions.get(twins["merged"])
        if kept and merged and kept != merged and frozenset((kept.pk, merged.pk)) not in dismissed:
            pairs.append(twins | {"kept": kept, "merged": merged})
    return pairs


def next_steps(character: Character, report: Report, questions: dict[str, Question]) -> list[NextStep]:
    def failures(**query: str) -> str:
        return f"{reverse('report-failures', args=[character.pk])}?{urlencode(query)}"

    kinds = dict(report.figures["kinds"])
    sweeping = {
        "label": "Check the labels of texts that the model is sure belong elsewhere",
        "few": "Add variants to the questions that have fewer than four examples",
        "word": "Add unknown words to concepts or variants",
        "context": "Annotate more whole dialogues, for texts that depend on what came before",
        "scope": "Mark more turns as out of scope",
    }
    steps = [NextStep(kinds[kind], advice, failures(kind=kind)) for kind, advice in sweeping.items() if kind in kinds]
    if twins := open_twins(report, questions):
        advice = f"Merge or tell apart {counted(len(twins), 'pair')} of questions that may be one"
        address = reverse("report-confusions", args=[character.pk])
        steps.append(NextStep(sum(pair["errors"] for pair in twins), advice, address))
    wording = report.failures.filter(kind__in=["overlap", "world"]).values_list("question").annotate(errors=Count("pk"))
    for name, errors in wording.order_by("-errors", "question")[:STEPS_SHOWN]:
        if question := questions.get(name):
            steps.append(NextStep(errors, f"Add variants to {quoted(question.text)}", failures(question=name)))
    return sorted((step for step in steps if step.errors), key=lambda step: -step.errors)[:STEPS_SHOWN]


def failure_rows(failures: Sequence[Failure], questions: dict[str, Question]) -> list[dict[str, Any]]:
    """Each failure with today's questions, and what has been done about it since."""
    settled = verdicts(Annotation.objects.filter(turn__in=[each.turn_id for each in failures if each.turn_id]))
    variants = Variant.objects.filter(key__in=[key_of(each.text) for each in failures])
    wordings = set(variants.values_list("question", "key"))

    def outcome(failure: Failure, truth: Question | None, guess: Question | None) -> str:
        if failure.question and truth is None:
            return "Question deleted"
        if truth and truth == guess:
            return "Merged"
        if failure.turn_id is None:
            return "" if truth and (truth.pk, key_of(failure.text)) in wordings else "Moved or changed"
        verdict = settled.get(failure.turn_id)
        return "" if verdict and verdict.question_ids[:1] == ((truth.pk,) if truth else ()) else "Relabelled"

    by_id = {question.pk: question for question in questions.values()}

    def also_asked(failure: Failure) -> list[Question]:
        verdict = settled.get(failure.turn_id or 0)
        return [by_id[pk] for pk in verdict.question_ids[1:] if pk in by_id] if verdict else []

    pairs = [(each, questions.get(each.question), questions.get(each.guess)) for each in failures]
    return [
        {
            "failure": each,
            "truth": truth,
            "guess": guess,
            "kind": KINDS[each.kind],
            "fix": MAIN_FIXES.get(each.kind, "variant"),
            "done": outcome(each, truth, guess),
            "also": also_asked(each),
        }
        for each, truth, guess in pairs
    ]
