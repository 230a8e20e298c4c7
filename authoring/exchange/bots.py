"""Imports each bot of a ChatScript project as a character of its own."""

from collections.abc import Sequence
from contextlib import nullcontext

from django.contrib.auth.models import User

from authoring.accounts.models import Role
from authoring.content.models import Character
from authoring.editing.characters import namesakes, new_character
from authoring.exchange.files import File
from authoring.exchange.importing import import_readings, read_files


def name_for(character: Character, bot: str) -> str:
    return f"{character.name} ({bot})"


def import_other_bots(character: Character, files: Sequence[File], bots: Sequence[str], *, by: User) -> list[Character]:
    """Each is an import of its own. Doing this again updates the characters that it made before."""
    made = []
    for bot in bots:
        name = name_for(character, bot)
        existing = namesakes(name).filter(memberships__user=by, memberships__role__gte=Role.AUTHOR).first()
        readings = [each for each in read_files(files, bot=bot, character=existing) if each.bot_import]
        with nullcontext(existing) if existing else new_character(name, owner=by) as target:
            import_readings(target, readings, by=by)
        made.append(target)
    return made
