"""The fixes that a report offers beside a failure."""

from django.contrib.auth.models import User

from authoring.annotation.annotating import annotate
from authoring.base.errors import Refusal
from authoring.base.wording import OUT_OF_SCOPE, key_of, quoted
from authoring.content.models import Character, Question
from authoring.content.names import QuestionIndex
from authoring.dialogues.models import Annotation
from authoring.dialogues.verdicts import Verdict, verdicts
from authoring.editing.regrouping import move_wordings
from authoring.editing.rows import current
from authoring.history.models import Action
from authoring.history.recorder import recording
from authoring.reports.models import Dismissal, Failure


def relabel(character: Character, failure: Failure, question: str, *, by: User) -> Action | None:
    questions = QuestionIndex(character)
    to = None if key_of(question) == OUT_OF_SCOPE else questions[question]
    if failure.turn_id:
        # A failure shows the first of a turn's questions. The others stay.
        before = verdicts(Annotation.objects.of(character).filter(turn=failure.turn_id)).get(failure.turn_id)
        asked = dict.fromkeys([to.pk, *(before.question_ids[1:] if before else ())] if to else ())
        return annotate(character, {failure.turn_id: Verdict(tuple(asked))}, by=by, settle=True)
    if to is None:
        raise Refusal("A variant cannot be out of scope. Delete it from its question instead.")
    if (source := failure.report.questions_today().get(failure.question)) is None:
        raise Refusal(f"{quoted(failure.question)} has been deleted, and its variants with it.")
    return move_wordings(source, [failure.text], to=to, by=by)


def keep_apart(question: Question, other: Question, *, by: User) -> Action | None:
    summary = f"Kept {quoted(question.text)} and {quoted(other.text)} apart"
    with recording(question.character, by, summary, revises=False) as changes:
        if question != other and not question.dismissals.filter(other=other).exists():
            changes.add(Dismissal(question=current(question), other=current(other)))
    return changes.action
