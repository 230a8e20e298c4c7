"""What a character's last training left for its next. Losing any of it only costs time."""

import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cachetools import LRUCache
from django.conf import settings

import ranking
from authoring.base.errors import Refusal, Unavailable
from authoring.base.files import replacing
from authoring.content.models import Character
from authoring.training.models import Model
from authoring.training.store import load

FOLDER = "workings"
FILES_KEPT = 8
FEWEST_POINTS = 1000
"""A smaller matrix is as quick to invert as to read."""

# By the digest of its file. Only one, since with its workings a model is several times its usual size.
_last_trained: "LRUCache[str, ranking.Model]" = LRUCache(1)


def starting_point(character: Character) -> "ranking.Model | None":
    """The newest model, with the workings that this computer has."""
    from ranking.questions import Workings

    if (newest := character.models.filter(damaged=False).first()) is None:
        return None
    with suppress(KeyError):
        return _last_trained[newest.digest]
    with suppress(Unavailable):
        model = load(newest)
        return replace(model, questions=replace(model.questions, workings=Workings.read(_file(character))))
    return None


def keep_workings(model: Model, trained: "ranking.Model", previous: "ranking.Model | None") -> None:
    _last_trained[model.digest] = trained
    workings, path = trained.questions.workings, _file(model.character)
    is_stored = previous and previous.questions.workings == workings and path.exists()
    if is_stored or len(trained.questions.ridge.prototypes) < FEWEST_POINTS:
        return
    # A full disk must not fail a training that is done.
    with suppress(OSError, Refusal):
        path.parent.mkdir(exist_ok=True)
        with replacing(path) as file:
            file.write(workings.to_bytes())
        for old in sorted(path.parent.iterdir(), key=lambda each: -each.stat().st_mtime)[FILES_KEPT:]:
            old.unlink()


def forget_workings() -> None:
    """They hold no text, but could confirm a guess at an erased one."""
    _last_trained.clear()
    shutil.rmtree(settings.HOME / FOLDER, ignore_errors=True)


def _file(character: Character) -> Path:
    return settings.HOME / FOLDER / f"{character.pk}.safetensors"
