"""The sentence encoders that the settings name, and what users are told when one cannot be had."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from django.conf import settings

import ranking
from authoring.base.errors import Unavailable

NO_ENCODER = "none"


@contextmanager
def needing_encoder() -> Iterator[None]:
    """A model loads its encoders on first use. This turns a failure to do so into a message for the user."""
    try:
        yield
    except ranking.EncoderUnavailable as error:
        raise Unavailable(f"This model cannot answer without its sentence encoder. {error}") from None


def chosen_encoder() -> "tuple[ranking.encoder.Encoder | None, str]":
    """The encoder or, if it cannot be had, None and the reason."""
    if settings.ENCODER.lower() == NO_ENCODER:
        return None, ""
    try:
        return ranking.load_encoder(settings.ENCODER, settings.SECOND_ENCODER or None), ""
    except ranking.EncoderUnavailable as error:
        return None, f"{error} Bedside goes on with word features alone, which is less accurate."


def encoder_for(corpus: ranking.Corpus) -> "tuple[ranking.encoder.Encoder | None, str]":
    """As `chosen_encoder`. It keeps its second only if the corpus calls for that, and it can be had."""
    from ranking.questions import suited_to

    encoder, fault = chosen_encoder()
    encoder = suited_to(corpus, encoder)
    if not encoder or not encoder.second:
        return encoder, fault
    try:
        if encoder.second.lower() != NO_ENCODER:
            ranking.load_encoder(encoder.second)
            return encoder, ""
    except ranking.EncoderUnavailable as error:
        fault = f"{error} Bedside goes on with its first encoder alone, which is a little less accurate."
    return replace(encoder, second=None), fault


def describe_encoders(names: Iterable[str | None]) -> str:
    return " and ".join(filter(None, names))


def encoder_names() -> list[str]:
    """All that a training may need."""
    if settings.ENCODER.lower() == NO_ENCODER:
        return []
    first = ranking.load_encoder(settings.ENCODER, settings.SECOND_ENCODER or None)
    return [name for name in (first.name, first.second) if name and name.lower() != NO_ENCODER]


def can_load(described: str) -> bool:
    """Whether the encoders that `describe_encoders` named can be had."""
    try:
        return all(map(ranking.load_encoder, filter(None, described.split(" and "))))
    except ranking.EncoderUnavailable:
        return False
