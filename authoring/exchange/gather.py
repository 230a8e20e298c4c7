"""Reads a character's rows into a `Package`."""

from dataclasses import replace
from typing import Any

from django.db.models import F, TextField, Value

from authoring.assessment.models import ChecklistItem
from authoring.base.grouping import grouped
from authoring.content.hierarchy import value_of
from authoring.content.models import Alternative, Character, FormerName, Merge, PinnedCheck, Variant
from authoring.content.values import as_tuple, gather_questions, gather_responses
from authoring.dialogues.logs import log_from_json
from authoring.dialogues.models import Annotation, Turn
from authoring.dialogues.verdicts import each_verdict
from authoring.exchange.package import ChecklistEntry, Label, LoggedDialogue, LoggedTurn, Package, ScriptPassage
from authoring.exchange.stage_merger import gather_stages
from authoring.reports.models import Dismissal
from authoring.stations.values import bank_extension, bank_name


def gather_content(character: Character, *, ids: bool = False) -> Package:
    """Everything but the dialogues. Other tools' formats have no room for the questions' lasting `ids`."""

    def by_question(table: Any, column: str, **which: bool) -> dict[str, list[str]]:
        rows = table.objects.filter(question__character=character, **which).order_by("pk")
        return grouped(rows.values_list("question__text", column))

    checklist = ChecklistItem.objects.filter(question__character=character)
    earning = Alternative.objects.filter(question__character=character).order_by("pk")
    alternatives = grouped(earning.values_list("counts_as__text", "question__text"))
    return Package(
        description=character.description,
        error_rate=character.error_rate,
        retrains_itself=character.retrains_itself,
        questions=[each if ids else replace(each, id="") for each in gather_questions(character)],
        responses=gather_responses(character),
        concepts=list(map(value_of, character.concepts.all())),
        replacements=dict(character.replacements.values_list("name", "value")),
        facts=dict(character.facts.values_list("name", "value")),
        pinned_checks=dict(by_question(PinnedCheck, "text")),
        former_names=dict(by_question(FormerName, "key")),
        merged_ids=dict(by_question(Merge, "uid")) if ids else {},
        accepted_overlaps=dict(by_question(Variant, "text", overlap_accepted=True)),
        bank=bank_name(character),
        bank_additions=list(bank_extension(character)) if bank_name(character) else [],
        passages=[
            ScriptPassage(
                row.kind,
                row.text,
                row.heading,
                row.label,
                row.words,
                row.flag,
                str(row.question or ""),
                row.weight,
                row.part,
            )
            for row in character.passages.select_related("question")
        ],
        kept_apart=dict(by_question(Dismissal, "other__text")),
        stages=gather_stages(character) if ids else [],
        checklist=[
            ChecklistEntry(text, section, weight, tuple(dict.fromkeys(alternatives[text])), critical, why)
            for text, section, weight, critical, why in checklist.values_list(
                "question__text", "section", "weight", "critical", "why"
            )
        ],
    )


def gather_dialogues(character: Character, *, logs: bool = True, **which: int) -> list[LoggedDialogue]:
    """What the character made of each turn is most of the work, and is left out with `logs=False`."""
    dialogues = character.dialogues.filter(**which)
    annotations = Annotation.objects.filter(turn__dialogue__in=dialogues)
    questions = dict(character.questions.values_list("pk", "text"))
    columns = ("turn", "response__name", "author__username", "created", "overruled")
    labels = grouped(
        (pk, Label(tuple(questions[each] for each in verdict.question_ids), response or "", author or "", *rest))
        for verdict, pk, response, author, *rest in each_verdict(annotations, *columns)
    )
    stored_log = F("log") if logs else Value(None, TextField())
    rows = Turn.objects.filter(dialogue__in=dialogues).values_list(
        "pk", "dialogue_id", "text", "focus", "known", "kept_out", stored_log
    )
    turns = grouped(
        (
            dialogue_id,
            LoggedTurn(
                text,
                tuple(labels[pk]),
                as_tuple(focus),
                as_tuple(known),
                kept_out,
                log and log_from_json(text, log),
                0 if logs else pk,
            ),
        )
        for pk, dialogue_id, text, focus, known, kept_out, log in rows
    )
    return [
        LoggedDialogue(
            row.name, tuple(turns[row.pk]), row.learner_name, row.started, row.finished, 0 if logs else row.pk
        )
        for row in dialogues.select_related("learner")
        if turns[row.pk] or row.finished
    ]
