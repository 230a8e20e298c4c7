"""A new character from an existing one, or from the demo."""

from dataclasses import replace
from importlib.resources import files

from django.contrib.auth.models import User
from django.db import transaction

from authoring.content.characters import create_character
from authoring.content.models import Character
from authoring.content.wording import WORDING_LIMIT
from authoring.dialogues.privacy import PLACEHOLDER, anonymous
from authoring.exchange.files import File
from authoring.exchange.formats.sheet_writer import agreed_label
from authoring.exchange.gather import gather_content, gather_dialogues
from authoring.exchange.importing import import_readings, read_files
from authoring.exchange.package import Reading
from authoring.site.grouping import grouped

DEMO_NAME = "Maria Okafor (demo)"


@transaction.atomic
def copy_character(original: Character, name: str, *, by: User) -> Character:
    """Dialogues stay behind. Their annotated turns come along as variants, unless they name the learner."""
    package = gather_content(original)
    asked = grouped(
        (label.questions[0], turn.text)
        for dialogue in map(anonymous, gather_dialogues(original))
        for turn in dialogue.turns
        if (label := agreed_label(turn)) and len(label.questions) == 1
        if not turn.kept_out and len(turn.text) <= WORDING_LIMIT and PLACEHOLDER not in turn.text
    )
    package.questions = [replace(q, variants=(*q.variants, *asked[q.text])) for q in package.questions]
    package.former_names = {}
    character = create_character(name, owner=by)
    Character.objects.filter(pk=character.pk).update(copied_from=original)
    import_readings(character, [Reading(original.name, package)], by=by)
    return character


@transaction.atomic
def create_demo(name: str = DEMO_NAME, *, owner: User | None = None) -> Character:
    character = create_character(name, owner=owner)
    demo = File("demo.json", files("authoring.exchange").joinpath("demo.json").read_bytes())
    import_readings(character, read_files([demo]), by=owner)
    return character
