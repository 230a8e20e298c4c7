"""Errors whose message is written for the user. Pages, the API and the command line show it as it is."""

from collections.abc import Iterator
from contextlib import contextmanager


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
