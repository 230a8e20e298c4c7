"""Reads a character's rows into a `Package`."""

from typing import Any, cast

from django.db.models import F, TextField, Value

from authoring.assessment.models import ChecklistItem
from authoring.content.hierarchy import value_of
from authoring.content.models import Alternative, Character, Condition, FormerName, PinnedCheck, Rejoinder, Variant
from authoring.dialogues.logs import log_from_json
from authoring.dialogues.models import Annotation, Turn
from authoring.dialogues.verdicts import question_ids
from authoring.exchange.package import ChecklistEntry, Label, LoggedDialogue, LoggedTurn, Package
from authoring.reports.models import Dismissal
from authoring.site.grouping import grouped
from ranking import corpus


def gather_content(character: Character) -> Package:
    """Everything but the dialogues."""

    def by_question(table: Any, column: str, **which: bool) -> dict[str, list[str]]:
        rows = table.objects.filter(question__character=character, **which).order_by("pk")
        return grouped(rows.values_list("question__text", column))

    variants, follows = by_question(Variant, "text"), by_question(Rejoinder, "previous__text")
    questions = character.questions.values_list("text", "topic__name", "response_class__name", "pattern")
    checklist = ChecklistItem.objects.filter(question__character=character)
    earning = Alternative.objects.filter(question__character=character).order_by("pk")
    alternatives = grouped(earning.values_list("counts_as__text", "question__text"))
    return Package(
        description=character.description,
        error_rate=character.error_rate,
        retrains_itself=character.retrains_itself,
        questions=[
            corpus.Question(
                text, tuple(variants[text]), topic or "", leads_to or "", pattern, tuple(dict.fromkeys(follows[text]))
            )
            for text, topic, leads_to, pattern in questions
        ],
        responses=gather_responses(character),
        concepts=list(map(value_of, character.concepts.all())),
        replacements=dict(character.replacements.values_list("name", "value")),
        facts=dict(character.facts.values_list("name", "value")),
        pinned_checks=dict(by_question(PinnedCheck, "text")),
        former_names=dict(by_question(FormerName, "key")),
        accepted_overlaps=dict(by_question(Variant, "text", overlap_accepted=True)),
        kept_apart=dict(by_question(Dismissal, "other__text")),
        checklist=[
            ChecklistEntry(text, section, weight, tuple(dict.fromkeys(alternatives[text])))
            for text, section, weight in checklist.values_list("question__text", "section", "weight")
        ],
    )


def gather_responses(character: Character) -> list[corpus.Response]:
    rows = Condition.objects.filter(response__character=character)
    conditions = grouped(
        (pk, corpus.Condition(cast(corpus.ConditionKind, kind), question or fact, value))
        for pk, kind, question, fact, value in rows.values_list(
            "response_id", "kind", "question__text", "fact", "value"
        )
    )
    return [
        corpus.Response(
            row.name,
            row.response_class.name,
            row.text,
            corpus.Intention(row.topic, tuple(row.focus), row.speech_act, row.grounding_act, tuple(row.attributes)),
            tuple(conditions[row.pk]),
            tuple(row.tags),
        )
        for row in character.responses.select_related("response_class")
    ]


def gather_dialogues(character: Character, *, logs: bool = True) -> list[LoggedDialogue]:
    """What the character made of each turn is most of the work, and is left out with `logs=False`."""
    questions = dict(character.questions.values_list("pk", "text"))
    columns = ("question_id", "second_question_id", "response__name", "author__username", "created", "overruled")
    labels = grouped(
        (pk, Label(tuple(questions[q] for q in question_ids(first, second)), response or "", author or "", *rest))
        for pk, first, second, response, author, *rest in Annotation.objects.of(character).values_list("turn", *columns)
    )
    stored_log = F("log") if logs else Value(None, TextField())
    rows = Turn.objects.of(character).values_list("pk", "dialogue_id", "text", "focus", "known", "kept_out", stored_log)
    turns = grouped(
        (
            dialogue_id,
            LoggedTurn(
                text, tuple(labels[pk]), as_tuple(focus), as_tuple(known), kept_out, log and log_from_json(text, log)
            ),
        )
        for pk, dialogue_id, text, focus, known, kept_out, log in rows
    )
    return [
        LoggedDialogue(row.name, tuple(turns[row.pk]), row.learner, row.started, row.finished)
        for row in character.dialogues.all()
        if turns[row.pk] or row.finished
    ]


def as_tuple(names: list[str] | None) -> tuple[str, ...] | None:
    return None if names is None else tuple(names)
