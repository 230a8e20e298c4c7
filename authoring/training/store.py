"""Loads models and the sentence encoder. Only the most recently used models stay in memory."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache

from django.conf import settings

import ranking
from authoring.content.models import Character
from authoring.content.wording import quoted
from authoring.site.errors import Unavailable
from authoring.training.files import read_file
from authoring.training.models import Model

NO_ENCODER = "none"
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


@contextmanager
def needing_encoder() -> Iterator[None]:
    """A model loads its encoder on first use. This turns a failure to do so into a message for the user."""
    try:
        yield
    except ranking.EncoderUnavailable as error:
        raise Unavailable(f"This model cannot answer without its sentence encoder. {error}") from None


def chosen_encoder() -> "tuple[ranking.encoder.Encoder | None, str]":
    """The encoder to train with or, if it cannot be had, None and the reason."""
    if settings.ENCODER.lower() == NO_ENCODER:
        return None, ""
    try:
        return ranking.load_encoder(settings.ENCODER or None), ""
    except ranking.EncoderUnavailable as error:
        return None, f"{error} Bedside goes on with word features alone, which is less accurate."
