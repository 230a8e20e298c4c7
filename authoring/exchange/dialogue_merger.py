"""Brings a package's dialogues into a character. A dialogue is known by its name and its texts together."""

import re
from collections.abc import Sequence

from django.contrib.auth.models import User
from django.utils import timezone

from authoring.content.wording import NAME_LIMIT, OUT_OF_SCOPE, TURN_LIMIT, checked, counted, key_of, one_line, quoted
from authoring.dialogues.logs import log_to_json
from authoring.dialogues.models import Annotation, Dialogue, Turn
from authoring.dialogues.verdicts import question_ids
from authoring.exchange.content_merger import ContentMerger
from authoring.exchange.gather import grouped
from authoring.exchange.package import Label, LoggedDialogue, LoggedTurn, Reading
from authoring.history.rows import among
from authoring.site.errors import Refusal

Identity = tuple[str, tuple[str, ...]]


def merge_dialogues(content: ContentMerger, reading: Reading) -> None:
    entries = [entry for entry in reading.package.dialogues if entry.turns]
    if not entries:
        return
    asked = (text for entry in entries for turn in entry.turns for label in turn.labels for text in label.questions)
    if made := content.ensure_questions(asked):
        content.outcome.notices.append(
            f"{reading.source}: its annotations name {counted(len(made), 'question')} that the character lacked, "
            f"such as {quoted(made[0].text)}. They come in with no answer."
        )
    _merge_labels(content, reading, _merge_turns(content, entries))


def _identity(name: str, texts: Sequence[str]) -> Identity:
    # An exported sheet numbers the dialogues that share a name.
    return re.sub(r" \(\d+\)$", "", key_of(name)), tuple(map(key_of, texts))


def _merge_turns(content: ContentMerger, entries: list[LoggedDialogue]) -> list[tuple[int, LoggedTurn]]:
    """Create the dialogues that are new, and pair every turn of the package with its row's id."""
    character = content.character
    stored = grouped((row[0], row[1:]) for row in Turn.objects.of(character).values_list("dialogue_id", "pk", "text"))
    known = grouped(
        (_identity(name, [text for _, text in stored[pk]]), [turn_id for turn_id, _ in stored[pk]])
        for pk, name in character.dialogues.values_list("pk", "name")
    )
    paired: list[tuple[int, LoggedTurn]] = []
    new = []
    for entry in entries:
        if twins := known[_identity(entry.name, [turn.text for turn in entry.turns])]:
            paired += zip(twins.pop(0), entry.turns, strict=True)
        else:
            new.append(entry)
    dialogues = content.changes.create(
        Dialogue(
            character=character,
            name=checked(entry.name, "dialogue’s name", NAME_LIMIT),
            learner=one_line(entry.learner),
            started=entry.started or timezone.now(),
            finished=entry.finished,
        )
        for entry in new
    )
    turns = content.changes.create(
        Turn(
            dialogue_id=dialogue.pk,
            position=position,
            text=checked(turn.text, "turn’s text", TURN_LIMIT),
            focus=None if turn.focus is None else list(turn.focus),
            known=None if turn.known is None else list(turn.known),
            kept_out=turn.kept_out,
            log=turn.log and log_to_json(turn.log),
        )
        for dialogue, entry in zip(dialogues, new, strict=True)
        for position, turn in enumerate(entry.turns)
    )
    content.outcome.added.update({"dialogue": len(dialogues), "turn": len(turns)})
    return paired + list(zip((row.pk for row in turns), (turn for entry in new for turn in entry.turns), strict=True))


def _merge_labels(content: ContentMerger, reading: Reading, turns: list[tuple[int, LoggedTurn]]) -> None:
    """A changed label replaces an imported one. Against a person's, it is a disagreement for them to settle."""
    character = content.character
    responses = dict(character.responses.values_list("key", "pk"))
    members = dict(User.objects.filter(memberships__character=character).values_list("username", "pk"))
    earlier = among(Annotation.objects.all(), "turn_id", [pk for pk, turn in turns if turn.labels])
    existing = grouped((row.turn_id, row) for row in earlier)

    def annotation(turn_id: int, label: Label) -> Annotation:
        if len(label.questions) > 2:
            raise Refusal(f"{reading.source}: a turn can ask at most two questions, not {len(label.questions)}.")
        if label.response and key_of(label.response) not in responses:
            raise Refusal(
                f"{reading.places.get(label.response, reading.source)}: there is no response {quoted(label.response)}. "
                "Import the response sheet with this one, or rename the column if it holds the replies themselves."
            )
        first, second, *_ = [*dict.fromkeys(content.questions[text].pk for text in label.questions), None, None]
        return Annotation(
            turn_id=turn_id,
            question_id=first,
            second_question_id=second,
            response_id=responses.get(key_of(label.response)),
            author_id=members.get(label.author),
            created=label.created or timezone.now(),
            overruled=label.overruled,
        )

    def shown(row: Annotation) -> str:
        ids = question_ids(row.question_id, row.second_question_id)
        return " + ".join(content.questions.by_id[pk].text for pk in ids) or OUT_OF_SCOPE

    new, stale = [], []
    for turn_id, turn in turns:
        for row in (annotation(turn_id, label) for label in turn.labels):
            if any(
                shown(old) == shown(row) and row.response_id in (None, old.response_id) for old in existing[turn_id]
            ):
                continue
            new.append(row)
            for old in existing[turn_id]:
                if not (old.author_id or old.overruled or row.overruled):
                    content.outcome.replace("annotation", turn.text, shown(old), shown(row))
                    stale.append(old)
    content.changes.delete(stale)
    content.outcome.added["annotation"] += len(content.changes.create(new)) - len(stale)
