"""Imports each bot of a ChatScript project as a character of its own."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction

from authoring.accounts.models import Role
from authoring.content.models import Character
from authoring.editing.characters import create_character, namesakes
from authoring.exchange.files import File
from authoring.exchange.importing import import_readings, read_files


def name_for(character: Character, bot: str) -> str:
    return f"{character.name} ({bot})"


@transaction.atomic
def import_every_bot(character: Character, files: Sequence[File], bot: str | None, *, by: User) -> list[Character]:
    """`bot` goes into `character`, with any sheets. Doing this again updates the characters that it made before."""
    readings = read_files(files, bot=bot, character=character)
    import_readings(character, readings, by=by)
    made = [character]
    for other in (name for each in readings if each.script for name in each.script.other_bots):
        name = name_for(character, other)
        editable = namesakes(name).filter(memberships__user=by, memberships__role__gte=Role.AUTHOR)
        target = editable.first() or create_character(name, owner=by)
        readings = read_files(files, bot=other, character=target)
        import_readings(target, [each for each in readings if each.script], by=by)
        made.append(target)
    return made
