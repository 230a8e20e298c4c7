"""Keeps annotations true when a question is deleted, or its turns move to another."""

from collections.abc import Iterable, Mapping

from authoring.dialogues.models import Annotation
from authoring.dialogues.verdicts import question_columns, verdict_of
from authoring.history.recorder import Recorder


def replace_questions(
    changes: Recorder, annotations: Iterable[Annotation], successors: Mapping[int, int | None]
) -> None:
    """`successors` has what takes each question's place, if anything. An annotation left with none is not changed.

    A response that was picked stays for as long as one of the annotation's questions leads to it.
    """
    leads_to = dict(changes.character.questions.values_list("pk", "response_class"))
    classes = dict(changes.character.responses.values_list("pk", "response_class"))
    updates = []
    for row in annotations:
        if asked := [now for pk in verdict_of(row).question_ids if (now := successors.get(pk, pk))]:
            fits = row.response_id and classes[row.response_id] in {leads_to[pk] for pk in asked}
            updates.append((row, question_columns(asked) | {"response_id": row.response_id if fits else None}))
    changes.update_each(updates)
