"""Changes to one character take turns."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from django.db import transaction

from authoring.base.errors import Unavailable
from authoring.content.models import Character

Value = TypeVar("Value")


@contextmanager
def locked(character: Character) -> Iterator[None]:
    """One transaction, in which rows that are read stay true. It brings `revision` and `saving` up to date."""
    with transaction.atomic():
        row = Character.objects.filter(pk=character.pk).select_for_update(no_key=True)
        character.revision, character.saving = row.values_list("revision", "saving").get()
        yield


def refuse_while_saving(character: Character) -> None:
    if character.saving:
        raise Unavailable("A large import or undo is being saved to this character. Try again in a minute.")


def read_consistently(character: Character, read: Callable[[], Value]) -> Value:
    """What `read` gives while no edit is under way. It takes the lock, which chat waits for, only as a last resort."""
    for _ in range(2):
        character.refresh_from_db()
        refuse_while_saving(character)
        # A row that goes between two queries shows up as a missing key.
        with suppress(KeyError):
            value = read()
            if Character.objects.filter(pk=character.pk, revision=character.revision, saving=False).exists():
                return value
    with locked(character):
        refuse_while_saving(character)
        return read()
