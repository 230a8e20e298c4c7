"""Erases a learner: the one thing that cannot be undone."""

import re
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import F

from authoring.content.models import Character, Variant
from authoring.content.wording import key_of
from authoring.dialogues.cards import suggested_question
from authoring.dialogues.models import Annotation, Dialogue, Turn
from authoring.dialogues.privacy import without_name
from authoring.history.models import Step
from authoring.history.recorder import recording
from authoring.history.rows import among, batches
from authoring.reports.models import Failure
from authoring.training.jobs import end_job, request_job
from authoring.training.models import Job

_QUOTATION = re.compile("“(.*?)…?”")


def dialogues_of_learner(dialogue: Dialogue) -> list[Dialogue]:
    """All of this character's dialogues under that learner's name, or just this one if it has no name."""
    named = dialogue.character.dialogues.exclude(learner="")
    return [each for each in named if key_of(each.learner) == key_of(dialogue.learner)] or [dialogue]


def erase_learner(character: Character, dialogues: Sequence[Dialogue], *, by: User) -> None:
    """Remove the dialogues, the variants made from them (in copies too), and their traces in history and models."""
    with recording(character, by):
        turns = list(Turn.objects.filter(dialogue__in=dialogues).select_related("dialogue"))
        said = {key_of(text) for turn in turns for text in _spellings(turn)}
        own = said - _said_by_others(character, dialogues, turns)
        erased = {
            "dialogues.dialogue": {dialogue.pk for dialogue in dialogues},
            "dialogues.turn": {turn.pk for turn in turns},
            "dialogues.annotation": set(Annotation.objects.filter(turn__in=turns).values_list("pk", flat=True)),
        }
        taught = bool(erased["dialogues.annotation"])
        since = min(dialogue.started for dialogue in dialogues)
        Dialogue.objects.filter(pk__in=erased["dialogues.dialogue"]).delete()
        character.uploads.all().delete()
        for each in _with_copies(character):
            variants = among(Variant.objects.filter(question__character=each), "key", own)
            for batch in batches(Variant.objects.all(), "pk", [variant.pk for variant in variants]):
                batch.delete()
            once_taught = _scrub_history(each, erased | {"content.variant": {v.pk for v in variants}}, own)
            _scrub_summaries(each, own)
            if variants or once_taught or (taught and each == character):
                _replace_models(each, since, by)
    transaction.on_commit(_empty_write_ahead_log)


def _spellings(turn: Turn) -> tuple[str, ...]:
    return turn.text, without_name(turn.text, turn.dialogue.learner), suggested_question(turn)


def _said_by_others(character: Character, dialogues: Sequence[Dialogue], turns: Sequence[Turn]) -> set[str]:
    """A wording that someone else typed too, or that an author wrote first, is not this learner's to take away."""
    others = Turn.objects.of(character).exclude(dialogue__in=dialogues).values_list("text", flat=True)
    first_said = {key_of(turn.text): turn.created for turn in reversed(turns)}
    variants = among(Variant.objects.filter(question__character=character), "key", first_said)
    authored = {variant.key for variant in variants if variant.created < first_said[variant.key]}
    return authored | set(map(key_of, others)) | set(character.questions.values_list("key", flat=True))


def _with_copies(character: Character) -> list[Character]:
    return [character, *(descendant for copy in character.copies.all() for descendant in _with_copies(copy))]


def _scrub_history(character: Character, erased: dict[str, set[int]], own: Collection[str]) -> bool:
    """Drop the erased rows from every step, and say whether any was once something that a model could learn from."""

    def is_theirs(table: str, pk: str, noted: Any) -> bool:
        states = [state for state in (noted if isinstance(noted, list) else [noted]) if isinstance(state, dict)]
        return int(pk) in erased[table] or any(
            state.get("turn_id") in erased["dialogues.turn"] or state.get("key") in own for state in states
        )

    taught = False
    for step in Step.objects.filter(action__character=character, table__in=erased):
        kept = {pk: noted for pk, noted in step.rows.items() if not is_theirs(step.table, pk, noted)}
        if len(kept) < len(step.rows):
            taught |= step.table in ("dialogues.annotation", "content.variant")
            step.rows = kept
            step.save(update_fields=["rows"])
    return taught


def _scrub_summaries(character: Character, own: Collection[str]) -> None:
    def scrubbed(quotation: re.Match[str]) -> str:
        key, is_cut = key_of(quotation[1]), quotation[0].endswith("…”")
        return "“(erased)”" if key in own or (is_cut and any(text.startswith(key) for text in own)) else quotation[0]

    for action in character.actions.all():
        if (summary := _QUOTATION.sub(scrubbed, action.summary)) != action.summary:
            character.actions.filter(pk=action.pk).update(summary=summary)


def _replace_models(character: Character, since: datetime, by: User) -> None:
    """The published model goes on answering until its replacement, trained on today's content, takes over."""
    for job in character.jobs.light().active().filter(parent=None):
        end_job(job.pk, Job.State.CANCELLED)
    Character.objects.filter(pk=character.pk).update(revision=F("revision") + 1)
    holding = character.models.filter(created__gte=since)
    had_any, had_published = holding.exists(), holding.filter(is_published=True).exists()
    holding.filter(is_published=False).delete()
    holding.update(holds_erased_text=True)
    Failure.objects.filter(report__model__in=holding).delete()
    if had_any and character.questions.exists():
        request_job(character, by=by, publish=had_published)


def _empty_write_ahead_log() -> None:
    """SQLite overwrites deleted rows, but keeps their old pages in its log until a checkpoint."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
