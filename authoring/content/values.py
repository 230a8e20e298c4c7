"""A character's rows as the frozen values of `ranking.corpus`."""

from typing import cast

from authoring.base.grouping import grouped
from authoring.content.models import Character, Condition, Rejoinder, Variant
from ranking import corpus


def gather_questions(character: Character, by: str = "text") -> list[corpus.Question]:
    """`by` is the column by which one question refers to another: `text` for files, and `uid` for models."""
    variants = grouped(Variant.objects.filter(question__character=character).values_list("question", "text"))
    rejoinders = Rejoinder.objects.filter(question__character=character).order_by("pk")
    follows = grouped(rejoinders.values_list("question", f"previous__{by}"))
    rows = character.questions.values_list("pk", "uid", "text", "topic__name", "response_class__name", "pattern")
    return [
        corpus.Question(
            text, tuple(variants[pk]), topic or "", leads_to or "", pattern, tuple(dict.fromkeys(follows[pk])), uid
        )
        for pk, uid, text, topic, leads_to, pattern in rows
    ]


def gather_responses(character: Character, by: str = "text", **which: int) -> list[corpus.Response]:
    responses = character.responses.filter(**which)
    rows = Condition.objects.filter(response__in=responses)
    conditions = grouped(
        (pk, corpus.Condition(cast(corpus.ConditionKind, kind), question or fact, value))
        for pk, kind, question, fact, value in rows.values_list(
            "response_id", "kind", f"question__{by}", "fact", "value"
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
        for row in responses.select_related("response_class")
    ]


def as_tuple(names: list[str] | None) -> tuple[str, ...] | None:
    return None if names is None else tuple(names)
