"""Takes an erased learner's words out of a model that learners use. Its content stays as it was published."""

import hashlib
import time
from collections.abc import Collection
from dataclasses import replace

from django.db import connection

import ranking
from authoring.erasure.traces import wording
from authoring.training.claims import Claim
from authoring.training.encoders import needing_encoder
from authoring.training.files import replace_file, sweep_files
from authoring.training.models import Model
from authoring.training.store import load
from authoring.training.workings import forget_workings

CHECKPOINT_TRIES = 50


def digest(text: str) -> str:
    return hashlib.sha256(wording(text).encode()).hexdigest()[:16]


def purge_models(claim: Claim) -> None:
    flagged = claim.job.character.models.filter(holds_erased_text=True).exclude(erased=[])
    while model := flagged.first():
        claim.progress("Taking an erased learner out of the model", 0.1)
        old = load(model)
        with needing_encoder():
            rebuilt = old.retrained_on(_without(old.corpus, set(model.erased)))
        model.refresh_from_db(fields=["digest"])
        replace_file(model.pk, model.digest, rebuilt.to_bytes())
        # Another erasure may have added to the list meanwhile.
        Model.objects.filter(pk=model.pk, erased=model.erased).update(holds_erased_text=False, erased=[])
    leave_nothing_on_disk()
    with claim.finishing():
        pass


def _without(corpus: ranking.Corpus, erased: Collection[str]) -> ranking.Corpus:
    def kept(texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(text for text in texts if digest(text) not in erased)

    return replace(
        corpus,
        questions=tuple(replace(question, variants=kept(question.variants)) for question in corpus.questions),
        bank_extension=tuple(replace(entry, wordings=kept(entry.wordings)) for entry in corpus.bank_extension),
        dialogues=tuple(
            each for each in corpus.dialogues if not any(digest(turn.text) in erased for turn in each.turns)
        ),
    )


def leave_nothing_on_disk() -> None:
    """SQLite overwrites deleted rows, but keeps their old pages until a checkpoint, which a reader can hold up."""
    sweep_files()
    forget_workings()
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    with connection.cursor() as cursor:
        # A checkpoint that waits keeps writers out, so each try is short.
        [(patience,)] = cursor.execute("PRAGMA busy_timeout").fetchall()
        cursor.execute("PRAGMA busy_timeout = 200")
        try:
            for _ in range(CHECKPOINT_TRIES):
                if not cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                    break
                time.sleep(0.2)
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {patience:d}")
