"""Merging and deleting questions, which ask first if a reply would go or a grade would move."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpResponse

from authoring.assessment.regrading import grades_that_would_move
from authoring.base.errors import NeedsConsent
from authoring.base.wording import counted, quoted
from authoring.content.models import Question
from authoring.editing.answers import responses_of
from authoring.editing.questions import delete_questions
from authoring.editing.regrouping import merge_questions
from authoring.pages.assessment.scope import done_and_regraded
from authoring.pages.http import number

CHOICES_SHOWN = 12


def merge(request: Any, sources: Sequence[Question], into: Question | None, to: str = "") -> HttpResponse:
    """With no `into`, the author picks one of the sources. With one, she picks whose replies stay, if they differ."""
    everyone = [into, *sources] if into else list(sources)
    chosen = next((each for each in everyone if each.pk == number(request.POST.get("confirmed"))), None)
    if chosen is None and len(set(everyone)) > 1:
        _ask(request, everyone, into)
    kept = into or chosen or everyone[0]
    replies_of = chosen if into else None
    return done_and_regraded(
        request, lambda: merge_questions(sources, into=kept, replies_of=replies_of, by=request.user), to
    )


def _ask(request: Any, everyone: list[Question], into: Question | None) -> None:
    shown = everyone[:CHOICES_SHOWN]
    replies = {question: tuple(each.text for each in responses_of(question)) for question in shown}
    differ = len(set(filter(None, replies.values()))) > 1
    moved = grades_that_would_move(request.character, everyone[1:], everyone[0])
    if into and not (differ or moved):
        return
    lines = [
        "Only one question’s replies can stay. The others’ are deleted."
        if differ
        else ""
        if into
        else "Which question stays?"
    ]
    lines += [
        f"{question}: {' / '.join(map(quoted, texts))}" for question, texts in replies.items() if differ and texts
    ]
    lines += [f"This changes {counted(moved, 'finished grade')}."] if moved else []
    if into and not differ:
        choices = {str(next((each for each in shown if replies[each]), into).pk): "Merge"}
    else:
        verb = "Keep the replies of" if into else "Merge into"
        choices = {str(each.pk): f"{verb} {quoted(each.text)}" for each in shown if replies[each] or not into}
    raise NeedsConsent("\n".join(filter(None, lines)), choices)


def delete(request: Any, questions: Sequence[Question], to: str = "") -> HttpResponse:
    if "confirmed" not in request.POST and (moved := grades_that_would_move(request.character, questions, None)):
        raise NeedsConsent(
            f"This takes an item off a checklist, and changes {counted(moved, 'finished grade')}.", {"yes": "Delete"}
        )
    return done_and_regraded(request, lambda: delete_questions(request.character, questions, by=request.user), to)
