"""Errors whose message is written for the user. Pages, the API and the command line show it as it is."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import OperationalError


class Refusal(Exception):
    """The request cannot be done, and nothing was changed."""

    status = 422


class Clash(Refusal):
    """Someone else changed the same thing first. `current` holds their values, by form field."""

    status = 409

    def __init__(self, message: str, current: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.current = current or {}


class TooFast(Refusal):
    status = 429


class Unavailable(Refusal):
    status = 503


@contextmanager
def at(place: str) -> Iterator[None]:
    """Put the place in front of any refusal."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{place}: {refusal}") from None


class NeedsConsent(Refusal):
    """The change has a cost that its author has not seen. `choices` has a label for each answer that lets it go on."""

    status = 409

    def __init__(self, message: str, choices: dict[str, str]) -> None:
        super().__init__(message)
        self.choices = choices


def as_refusal(error: Exception) -> Refusal | None:
    """What to tell the user, if this is a refusal or an outage, and no bug."""
    if isinstance(error, OperationalError):
        logging.getLogger(__name__).error("The database cannot be used: %s", error)
        return Unavailable("Bedside cannot save anything just now: its disk is full, or its database is away.")
    return error if isinstance(error, Refusal) else None
