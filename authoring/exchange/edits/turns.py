"""Edits in an exported dialogue sheet."""

import re
from collections.abc import Sequence
from dataclasses import replace

from authoring.annotation.annotating import create_annotations
from authoring.base.errors import at
from authoring.base.grouping import grouped
from authoring.base.wording import NAME_LIMIT, TURN_LIMIT, checked, quoted
from authoring.dialogues.models import Annotation, Dialogue, Turn
from authoring.dialogues.privacy import PLACEHOLDER, names_in, without_name
from authoring.dialogues.verdicts import Verdict, verdict_of
from authoring.exchange.dialogue_merger import label_reader, turn_columns
from authoring.exchange.edits.merge import ThreeWay
from authoring.exchange.formats.sheet_writer import turn_cells
from authoring.exchange.formats.sheets import turn_in
from authoring.exchange.gather import gather_dialogues
from authoring.exchange.package import Label, LoggedTurn
from authoring.exchange.stamps import ExportedRow

LABEL = ("question", "second_question", "response")


def edit_turns(merge: ThreeWay, rows: Sequence[ExportedRow], settle: bool) -> None:
    by_dialogue = grouped((int(row.reference.partition(".")[0]), row) for row in rows)
    for pk, group in by_dialogue.items():
        if not (edited := [row for row in group if row.edits or row.added_after]):
            continue
        if (dialogue := merge.character.dialogues.filter(pk=pk).first()) is None:
            merge.leave(edited[0], "its dialogue has been deleted here")
            continue
        _rename(merge, dialogue, group)
        [logged] = gather_dialogues(merge.character, logs=False, pk=pk)
        turns = {turn.pk: (turn, entry) for turn, entry in zip(dialogue.turns.all(), logged.turns, strict=True)}
        for row in edited:
            with at(row.place):
                if found := turns.get(int(row.reference.partition(".")[2])):
                    _edit_turn(merge, row, *found, settle)
                    _add_turns(merge, row, found[0])
                else:
                    merge.leave(row, "its turn has been deleted here")


def _rename(merge: ThreeWay, dialogue: Dialogue, group: Sequence[ExportedRow]) -> None:
    names = {row.edits.get("dialogue") for row in group}
    if len(names) > 1 or names == {""}:
        first = next(row for row in group if "dialogue" in row.edits)
        merge.leave(first, "a turn cannot leave its dialogue. To rename a dialogue, change all of its rows")
    elif (name := names.pop()) and name != dialogue.name:
        merge.outcome.replace("dialogue", dialogue.name, dialogue.name, name)
        merge.changes.update([dialogue], name=checked(name, "dialogue’s name", NAME_LIMIT))


def _edit_turn(merge: ThreeWay, row: ExportedRow, turn: Turn, entry: LoggedTurn, settle: bool) -> None:
    learner = turn.dialogue.learner_name
    ours = turn_cells(replace(entry, text=without_name(entry.text, learner)) if row.masked else entry)
    if row.edits.get("text") == "":
        merge.leave(row, "a turn needs a text. Write “yes” under “kept_out” to keep it out of training")
    elif merge.takes(row, "text", ours["text"], "turn", ours["text"]):
        names = iter(turn.text[start:end] for start, end in names_in(turn.text, learner) if row.masked)
        text = re.sub(re.escape(PLACEHOLDER), lambda _: next(names, PLACEHOLDER), row.edits["text"])
        merge.changes.update([turn], text=checked(text, "turn’s text", TURN_LIMIT))
    for column in ("focus", "known", "kept_out"):
        if merge.is_due(row, column, ours[column]):
            wanted = turn_in(ours | {column: row.edits[column]})
            if (cell := turn_cells(wanted)[column]) != ours[column]:
                merge.outcome.replace("turn", f"{ours['text']}, {column}", ours[column], cell)
                merge.changes.update(
                    [turn], **{column: turn_columns(wanted).get(column, False if column == "kept_out" else None)}
                )
    if (ours["question"], row.held["question"]) in merge.renamed:
        row.held["question"] = merge.digest(ours["question"])
    if due := {column: row.edits[column] for column in LABEL if merge.is_due(row, column, ours[column])}:
        # The old response cannot answer another question, or none.
        cleared = {"response": ""} if "question" in due else {}
        _relabel(merge, row, turn, ours, turn_in(ours | cleared | due), settle)


def _relabel(
    merge: ThreeWay, row: ExportedRow, turn: Turn, ours: dict[str, str], wanted: LoggedTurn, settle: bool
) -> None:
    verdict = next((_verdict(merge, label) for label in wanted.labels), None)
    standing = list(turn.annotations.standing().whole())
    differing = [each for each in standing if verdict_of(each) != verdict]
    people = [each for each in differing if each.author_id]
    if not differing and (standing or verdict is None):
        return
    merge.outcome.disputes += bool(people)
    if people and not settle:
        merge.leave(
            row,
            f"{people[0].author} annotated this turn as {quoted(ours['question'])}",
        )
        return
    before, after = (" + ".join(filter(None, map(cells.get, LABEL))) for cells in (ours, turn_cells(wanted)))
    merge.outcome.replace("annotation", ours["text"], before, after)
    merge.changes.delete(each for each in differing if not each.author_id)
    merge.changes.update(people, overruled=True)
    if verdict and len(differing) == len(standing):
        author = merge.changes.by if people else None
        create_annotations(merge.changes, [(Annotation(turn=turn, author=author, settles=bool(author)), verdict)])


def _verdict(merge: ThreeWay, label: Label) -> Verdict:
    if made := merge.content.ensure_questions(label.questions):
        merge.outcome.notices.append(f"The new label {quoted(made[0].text)} comes in as a question with no answer.")
    return label_reader(merge.content)(label)


def _add_turns(merge: ThreeWay, row: ExportedRow, after: Turn) -> None:
    if not (new := list(map(turn_in, row.added_after or ()))):
        return
    after.refresh_from_db()
    later = list(after.dialogue.turns.filter(position__gt=after.position))
    if [turn.text for turn in later[: len(new)]] == [entry.text for entry in new]:
        return
    if after.dialogue.token:
        merge.leave(
            row,
            "no turn can be added below it, in a learner’s own interview. Give the new rows another dialogue’s name",
        )
        return
    # One at a time and last first, since no two may share a position.
    for turn in reversed(later):
        merge.changes.update([turn], position=turn.position + len(new))
    for position, entry in enumerate(new, after.position + 1):
        turn = merge.changes.add(
            Turn(dialogue=after.dialogue, position=position, text=entry.text, **turn_columns(entry))
        )
        create_annotations(merge.changes, [(Annotation(turn=turn), _verdict(merge, label)) for label in entry.labels])
    merge.outcome.added["turn"] += len(new)
