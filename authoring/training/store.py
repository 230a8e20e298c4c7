"""Loads models. Only the most recently used models stay in memory."""

import hashlib
import threading
from contextlib import suppress
from functools import lru_cache

from django.conf import settings

import ranking
from authoring.base.errors import Unavailable
from authoring.base.wording import quoted
from authoring.content.models import Character
from authoring.training.files import read_file
from authoring.training.models import Model

_loading = threading.Lock()


def published_model(character_id: int) -> Model:
    query = "SELECT id, number, digest FROM training_model WHERE character_id = %s AND is_published"
    for model in Model.objects.raw(query, [character_id]):
        return model
    raise Unavailable(
        f"{quoted(Character.objects.get(pk=character_id).name)} has no published model yet. Train and publish it first."
    )


def load(model: Model) -> "ranking.Model":
    # A class that starts together must not load one model thirty times.
    with _loading:
        return _load(model.pk, model.digest, model.number)


@lru_cache(settings.MODELS_IN_MEMORY)
def _load(pk: int, digest: str, number: int) -> "ranking.Model":
    data = read_file(pk)
    if hashlib.sha256(data).hexdigest() != digest:
        Model.objects.filter(pk=pk).update(damaged=True)
        raise Unavailable(f"The file of model {number} is damaged. An author can retrain, or publish an earlier model.")
    return ranking.Model.from_bytes(data)


def newest_usable(character: Character) -> "ranking.Model | None":
    """A model whose work the next training can reuse."""
    if model := character.models.filter(damaged=False).first():
        with suppress(Unavailable):
            return load(model)
    return None
