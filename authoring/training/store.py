"""Loads models. Only the most recently used models stay in memory."""

import threading
from contextlib import suppress

from cachetools import LRUCache, cached
from django.conf import settings

import ranking
from authoring.base.errors import Refusal, Unavailable
from authoring.base.wording import quoted
from authoring.content.models import Character
from authoring.training.encoders import needing_encoder
from authoring.training.files import digest_of, read_file, replace_file
from authoring.training.models import Model


def published_model(character_id: int) -> Model:
    query = "SELECT id, number, digest FROM training_model WHERE character_id = %s AND is_published"
    for model in Model.objects.raw(query, [character_id]):
        return model
    raise Unavailable(
        f"{quoted(Character.objects.get(pk=character_id).name)} has no published model yet. Train and publish it first."
    )


def answering_model(character_id: int, pinned: int | None) -> Model:
    if pinned is None:
        return published_model(character_id)
    return Model.objects.only("number", "digest").get(character=character_id, number=pinned)


def model_to_read_with(character: Character) -> Model:
    """For turns that wait for annotation: the newest, draft or published."""
    if newest := character.models.filter(damaged=False).first():
        return newest
    raise Refusal("There is no model to read the turns yet. Train one first.")


def load(model: Model) -> "ranking.Model":
    return _load(model.pk, model.digest, model.number)


# The condition makes a class that starts together load its model once, and keeps no other model waiting.
@cached(LRUCache(settings.MODELS_IN_MEMORY), condition=threading.Condition())
def _load(pk: int, _digest: str, number: int) -> "ranking.Model":
    data, digest = read_file(pk)
    if digest_of(data) != digest:
        Model.objects.filter(pk=pk).update(damaged=True)
        raise Unavailable(f"The file of model {number} is damaged. An author can retrain, or publish an earlier model.")
    try:
        if ranking.is_current(data):
            return ranking.Model.from_bytes(data)
        # An earlier release made it. It is rebuilt from the content that it holds, and never from today's draft.
        with needing_encoder():
            rebuilt = ranking.Model.from_bytes(
                data, Model.objects.values_list("report__question_ids", flat=True).get(pk=pk)
            )
    except ranking.UnreadableModel as error:
        raise Unavailable(f"Model {number} cannot be opened. {error}") from None
    replace_file(pk, digest, rebuilt.to_bytes())
    return rebuilt


def rebuild_published_models() -> None:
    """After an upgrade, so that no learner waits for it. One that fails now is tried again at its first use."""
    for model in Model.objects.filter(is_published=True, damaged=False, character__deleted=False):
        with suppress(Unavailable):
            load(model)
