"""Saving people's verdicts on turns. One annotator's verdict never replaces another's."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from django.contrib.auth.models import User

from authoring.base.errors import Refusal
from authoring.base.grouping import grouped
from authoring.base.rows import among
from authoring.base.wording import counted, quoted
from authoring.content.models import Character, Question
from authoring.dialogues.models import AlsoAsked, Annotation, Dialogue, Turn
from authoring.dialogues.privacy import names_learner, without_name
from authoring.dialogues.verdicts import Verdict, verdict_of
from authoring.editing.questions import create_question
from authoring.history.models import Action
from authoring.history.recorder import Recorder, recording


def annotate(character: Character, decided: Mapping[int, Verdict], *, by: User, settle: bool = False) -> Action | None:
    """Give turns, by id, their verdicts.

    A verdict replaces the same person's earlier one, and overrules an imported label. If it differs from another
    person's, both stand until an author comes to `settle` it.
    """
    with recording(character, by, annotating=True) as changes:
        _annotate(changes, _turns(character, decided), decided, settle)
    return changes.action


def settle_turn(changes: Recorder, turn: Turn, verdict: Verdict) -> None:
    _annotate(changes, [turn], {turn.pk: verdict}, settle=True)


def question_from(
    character: Character, turn_ids: Collection[int], text: str, *, by: User
) -> tuple[Question, Action | None]:
    """The question with this text, made from some turns if it is new."""
    with recording(character, by, f"Added the question {quoted(text)}", annotating=True) as changes:
        question = _question_from(changes, _turns(character, turn_ids), text)
    return question, changes.action


def annotate_with_new_question(
    character: Character, turn_ids: Collection[int], text: str, *, by: User
) -> Action | None:
    with recording(character, by, annotating=True) as changes:
        turns = _turns(character, turn_ids)
        verdict = Verdict((_question_from(changes, turns, text).pk,))
        _annotate(changes, turns, dict.fromkeys(turn_ids, verdict), settle=False)
    return changes.action


def _question_from(changes: Recorder, turns: Sequence[Turn], text: str) -> Question:
    # Other learners may hear a question's text, when the character asks "Do you mean…?".
    if any(names_learner(text, turn.dialogue.learner_name) for turn in turns):
        raise Refusal(f"{quoted(text)} has a learner’s name in it. Word the question without it.")
    return changes.character.questions.worded(text).first() or create_question(changes, text)


def delete_dialogue(dialogue: Dialogue, *, by: User) -> Action | None:
    """An imported log, with its annotations."""
    if dialogue.token:
        raise Refusal("A learner held this interview, and its grade depends on it. An owner can erase the learner.")
    with recording(dialogue.character, by, f"Deleted the dialogue {quoted(dialogue.name)}") as changes:
        changes.delete([dialogue.learner or dialogue])
    return changes.action


def keep_out(character: Character, turn_ids: Collection[int], kept_out: bool, *, by: User) -> Action | None:
    with recording(character, by, annotating=True) as changes:
        turns = _turns(character, turn_ids)
        changes.summary = f"Kept {_named(turns)} out of training" if kept_out else f"Let {_named(turns)} train again"
        changes.update(turns, kept_out=kept_out)
    return changes.action


def create_annotations(changes: Recorder, new: Sequence[tuple[Annotation, Verdict]]) -> None:
    for row, verdict in new:
        row.question_id, row.response_id = next(iter(verdict.question_ids), None), verdict.response_id
    changes.create(row for row, _ in new)
    changes.create(AlsoAsked(annotation=row, question_id=pk) for row, verdict in new for pk in verdict.question_ids[1:])


def _turns(character: Character, ids: Collection[int]) -> list[Turn]:
    if turns := among(Turn.objects.of(character).select_related("dialogue__learner").defer("log"), "pk", ids):
        return turns
    raise Refusal("That turn no longer exists.")


def _annotate(changes: Recorder, turns: Sequence[Turn], decided: Mapping[int, Verdict], settle: bool) -> None:
    questions = _check(changes.character, set(decided.values()), settle)
    standing = grouped((row.turn_id, row) for row in among(Annotation.objects.standing().whole(), "turn", decided))
    replaced: list[Annotation] = []
    overruled: list[Annotation] = []
    new = []
    for turn in turns:
        verdict, earlier = decided[turn.pk], standing[turn.pk]
        if not settle and any(
            row.settles and row.author_id != (changes.by and changes.by.pk) and not verdict_of(row).agrees_with(verdict)
            for row in earlier
        ):
            raise Refusal(f"An author has settled {_named([turn])}. Ask them, if you think that it is wrong.")
        mine = [row for row in earlier if row.author_id == (changes.by and changes.by.pk)]
        differing = [row for row in earlier if not verdict_of(row).agrees_with(verdict)]
        picked = [row for row in earlier if row.response_id and row not in differing]
        if settle and len({row.response_id for row in picked}) > 1:
            # A verdict with no response agrees with each of them, and would leave the turn in dispute.
            differing += picked
        # Accepting a question again keeps the response that was picked with it.
        if not any(verdict in (verdict_of(row), replace(verdict_of(row), response_id=None)) for row in mine):
            new.append((Annotation(turn=turn, author=changes.by, settles=settle), verdict))
            # A settled disagreement stays on record, for the agreement rate.
            (overruled if settle else replaced).extend(mine)
        elif settle:
            changes.update(mine, settles=True)
        overruled += [row for row in differing if row not in mine and (settle or row.author_id is None)]
    changes.delete(replaced)
    changes.update(overruled, overruled=True)
    create_annotations(changes, new)
    labels = {" and ".join(quoted(questions[pk].text) for pk in each.question_ids) for each in decided.values()}
    changes.summary = f"Annotated {_named(turns)}" + (
        f" as {labels.pop() or 'out of scope'}" if len(labels) == 1 else ""
    )


def _check(character: Character, verdicts: Collection[Verdict], settle: bool) -> dict[int, Question]:
    wanted = {pk for verdict in verdicts for pk in verdict.question_ids}
    questions = character.questions.in_bulk(wanted)
    if len(questions) < len(wanted):
        raise Refusal("That question has just been merged or deleted. Reload the page, and pick again.")
    for verdict in verdicts:
        classes = [questions[pk].response_class_id for pk in verdict.question_ids]
        # An earlier pick may win a disagreement although its question has since been led to another class.
        offered = character.responses.all() if settle else character.responses.filter(response_class__in=classes)
        if verdict.response_id and not offered.filter(pk=verdict.response_id).exists():
            raise Refusal("That response does not belong to this question. Reload the page, and pick again.")
    return questions


def _named(turns: Sequence[Turn]) -> str:
    return (
        quoted(without_name(turns[0].text, turns[0].dialogue.learner_name))
        if len(turns) == 1
        else counted(len(turns), "turn")
    )
