"""Brings a package's dialogues into a character. A dialogue is known by its name and its texts together."""

import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from datetime import MAXYEAR, MINYEAR
from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone

from authoring.annotation.annotating import create_annotations
from authoring.base.errors import Refusal, at
from authoring.base.grouping import grouped
from authoring.base.rows import among
from authoring.base.wording import NAME_LIMIT, OUT_OF_SCOPE, TURN_LIMIT, checked, counted, key_of, one_line, quoted
from authoring.dialogues.logs import log_to_json
from authoring.dialogues.models import Annotation, Dialogue, Learner, Turn
from authoring.dialogues.privacy import PLACEHOLDER, without_name
from authoring.dialogues.verdicts import Verdict, verdict_of
from authoring.exchange.content_merger import ContentMerger
from authoring.exchange.package import Label, LoggedDialogue, LoggedTurn, Package, Reading


def merge_dialogues(content: ContentMerger, reading: Reading) -> None:
    entries = [entry for entry in reading.package.dialogues if entry.turns or entry.finished]
    if not entries:
        return
    for entry in entries:
        with at(f"{reading.source}, dialogue {quoted(entry.name)}"):
            _check_records(entry)
    asked = (text for entry in entries for turn in entry.turns for label in turn.labels for text in label.questions)
    if made := content.ensure_questions(asked):
        content.outcome.notices.append(
            f"{reading.source}: its annotations name {counted(len(made), 'question')} that the character lacked, "
            f"such as {quoted(made[0].text)}. They come in with no answer."
        )
    _merge_labels(content, reading, _merge_turns(content, entries, _local_ids(content, reading.package)))


def _local_ids(content: ContentMerger, package: Package) -> dict[str, str]:
    """This character's id for each of the package's. They differ where a question was found by its text."""
    named = {question.key: question.text for question in package.questions}
    named |= {uid: text for text, uids in package.merged_ids.items() for uid in uids}
    unknown = named.keys() - content.questions.by_uid.keys()
    return {uid: row.uid for uid in unknown if (row := content.questions.find(named[uid]))}


def _check_records(entry: LoggedDialogue) -> None:
    """Times and logs come only in Bedside's own JSON, which someone may have edited."""
    times = (entry.started, entry.finished, *(label.created for turn in entry.turns for label in turn.labels))
    for time in filter(None, times):
        if time.tzinfo is None or time.year in (MINYEAR, MAXYEAR):
            raise Refusal(f"{time.isoformat()} is not a real time with its zone, such as 2026-03-01T09:30:00Z.")
    if any(turn.log and not turn.log.exchange.guesses for turn in entry.turns):
        raise Refusal("a turn’s log has no guesses. Remove that log.")


def _bare_name(name: str) -> str:
    # An exported sheet numbers the dialogues that share a name.
    return re.sub(r" \(\d+\)$", "", key_of(name))


def _is_same(entry: LoggedDialogue, dialogue: Dialogue, turns: Sequence[Turn]) -> bool:
    """An export may have had the learner's name taken out, or have been made before a chat was over."""

    def says_the_same(text: str, stored: str) -> bool:
        return key_of(text) == key_of(without_name(stored, dialogue.learner_name) if PLACEHOLDER in text else stored)

    if entry.learner and dialogue.learner_name and key_of(entry.learner) != key_of(dialogue.learner_name):
        return False
    fits = len(entry.turns) == len(turns) or (dialogue.token is not None and 0 < len(entry.turns) < len(turns))
    pairs = zip(entry.turns, turns, strict=False)
    return fits and all(turn.text == row.text or says_the_same(turn.text, row.text) for turn, row in pairs)


def turn_columns(turn: LoggedTurn) -> dict[str, Any]:
    """Those that the file fills in."""
    lists = {"focus": turn.focus, "known": turn.known}
    given = {name: list(names) for name, names in lists.items() if names is not None}
    return given | ({"kept_out": True} if turn.kept_out else {})


def _merge_turns(
    content: ContentMerger, entries: list[LoggedDialogue], ids: dict[str, str]
) -> list[tuple[int, LoggedTurn]]:
    """Create the dialogues that are new, and pair every turn of the package with its row's id."""
    character, names = content.character, {_bare_name(entry.name) for entry in entries}
    namesakes = [
        dialogue for dialogue in character.dialogues.select_related("learner") if _bare_name(dialogue.name) in names
    ]
    rows = among(Turn.objects.defer("log", "created"), "dialogue", [dialogue.pk for dialogue in namesakes])
    stored = grouped((row.dialogue_id, row) for row in rows)
    known = grouped((_bare_name(dialogue.name), dialogue) for dialogue in namesakes)
    matched: list[tuple[Turn, LoggedTurn]] = []
    new = []
    for entry in entries:
        candidates = known[_bare_name(entry.name)]
        if twin := next((each for each in candidates if _is_same(entry, each, stored[each.pk])), None):
            candidates.remove(twin)
            matched += zip(stored[twin.pk], entry.turns, strict=False)
        else:
            new.append(entry)
    updates = [(row, {name: value for name, value in turn_columns(turn).items() if value}) for row, turn in matched]
    updates = [(row, values) for row, values in updates if any(getattr(row, n) != v for n, v in values.items())]
    content.changes.update_each(updates)
    content.outcome.changed["turn"] += len(updates)
    paired = [(row.pk, turn) for row, turn in matched]
    learners = [Learner(name=name) if (name := one_line(entry.learner)) else None for entry in new]
    content.changes.create(filter(None, learners))
    dialogues = content.changes.create(
        Dialogue(
            character=character,
            name=checked(entry.name, "dialogue’s name", NAME_LIMIT),
            learner=learner,
            started=entry.started or timezone.now(),
            finished=entry.finished,
        )
        for entry, learner in zip(new, learners, strict=True)
    )
    turns = content.changes.create(
        Turn(
            dialogue_id=dialogue.pk,
            position=position,
            text=checked(turn.text, "turn’s text", TURN_LIMIT),
            log=turn.log and log_to_json(turn.log.with_ids(lambda uid: ids.get(uid, uid))),
            **turn_columns(turn),
        )
        for dialogue, entry in zip(dialogues, new, strict=True)
        for position, turn in enumerate(entry.turns)
    )
    content.outcome.added.update({"dialogue": len(dialogues), "turn": len(turns)})
    return paired + list(zip((row.pk for row in turns), (turn for entry in new for turn in entry.turns), strict=True))


def label_reader(content: ContentMerger) -> Callable[[Label], Verdict]:
    responses = dict(content.character.responses.values_list("key", "pk"))

    def verdict(label: Label) -> Verdict:
        key = label.response and key_of(label.response)
        if key and key not in responses and key not in content.responses_merged_away:
            raise Refusal(
                f"there is no response {quoted(label.response)}. "
                "Import the response sheet with this one, or rename the column if it holds the replies themselves."
            )
        return Verdict(tuple(dict.fromkeys(content.questions[text].pk for text in label.questions)), responses.get(key))

    return verdict


def _merge_labels(content: ContentMerger, reading: Reading, turns: list[tuple[int, LoggedTurn]]) -> None:
    """A changed label replaces an imported one. Against a person's, it is a disagreement for them to settle."""
    character = content.character
    members = dict(User.objects.filter(memberships__character=character).values_list("username", "pk"))
    earlier = among(Annotation.objects.whole(), "turn_id", [pk for pk, turn in turns if turn.labels])
    existing = grouped((row.turn_id, row) for row in earlier)

    read_label = label_reader(content)

    def verdict(label: Label) -> Verdict:
        with at(reading.places.get(label.response, reading.source)) if label.response else nullcontext():
            return read_label(label)

    def shown(said: Verdict) -> str:
        return " + ".join(content.questions.by_id[pk].text for pk in said.question_ids) or OUT_OF_SCOPE

    def says_the_same(old: Annotation, said: Verdict) -> bool:
        return verdict_of(old).question_ids == said.question_ids and said.response_id in (None, old.response_id)

    new, stale, now = [], [], timezone.now()
    for turn_id, turn in turns:
        before, given = existing[turn_id], [(label, verdict(label)) for label in turn.labels]
        # Whatever a person has said here is newer than what a file has them say.
        authors = {old.author_id for old in before} - {None}
        for label, said in sorted(given, key=lambda pair: not pair[0].overruled):
            author = members.get(label.author)
            if author not in authors and not any(says_the_same(old, said) for old in before):
                row = Annotation(
                    turn_id=turn_id, author_id=author, created=label.created or now, overruled=label.overruled
                )
                new.append((row, said))
                if rivals := [old for old in before if old.author_id and not old.overruled and not label.overruled]:
                    content.outcome.kept.append(
                        f"{quoted(turn.text)} is annotated here as {quoted(shown(verdict_of(rivals[0])))}, "
                        f"and in the file as {quoted(shown(said))}. It trains nothing until you settle it, "
                        "under Annotate → Disagreements."
                    )
                if author and not label.overruled:
                    authors.add(author)
        for old in before:
            if given and not (old.author_id or old.overruled or any(says_the_same(old, said) for _, said in given)):
                content.outcome.replace("annotation", turn.text, shown(verdict_of(old)), shown(given[-1][1]))
                stale.append(old)
    content.changes.delete(stale)
    create_annotations(content.changes, new)
    content.outcome.added["annotation"] += len(new) - len(stale)
