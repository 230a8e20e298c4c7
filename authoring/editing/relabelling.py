"""Keeps annotations true when a question is deleted or merged, or its turns move to another."""

from collections.abc import Mapping

from django.db.models import QuerySet

from authoring.content.models import Question
from authoring.dialogues.models import AlsoAsked, Annotation
from authoring.dialogues.verdicts import verdict_of
from authoring.history.recorder import Recorder


def replace_questions(
    changes: Recorder, annotations: QuerySet[Annotation], successors: Mapping[int, int | None]
) -> None:
    """`successors` has what takes each question's place, if anything. An annotation left with none is not changed.

    A response that was picked stays for as long as one of the annotation's questions leads to it.
    """
    leads_to = dict(changes.character.questions.values_list("pk", "response_class"))
    classes = dict(changes.character.responses.values_list("pk", "response_class"))
    updates, fresh = [], []
    stale: list[AlsoAsked] = []
    for row in annotations.distinct().prefetch_related("also_asked"):
        before = verdict_of(row).question_ids
        asked = tuple(dict.fromkeys(now for pk in before if (now := successors.get(pk, pk))))
        if asked and asked != before:
            fits = row.response_id and classes[row.response_id] in {leads_to[pk] for pk in asked}
            updates.append((row, {"question_id": asked[0], "response_id": row.response_id if fits else None}))
            stale += row.also_asked.all()
            fresh += [AlsoAsked(annotation=row, question_id=pk) for pk in asked[1:]]
    changes.delete(stale)
    changes.update_each(updates)
    changes.create(fresh)


def drop_repeats(changes: Recorder, question: Question) -> None:
    """After a merge, an annotation may name this question twice."""
    named, repeats = set(question.annotations.values_list("pk", flat=True)), []
    for row in question.also_asked.all():
        repeats += [row] if row.annotation_id in named else []
        named.add(row.annotation_id)
    changes.delete(repeats)
