"""A new character from an existing one, or from the demo."""

from dataclasses import replace
from importlib.resources import files

from django.contrib.auth.models import User
from django.db import transaction

from authoring.base.grouping import grouped
from authoring.base.wording import WORDING_LIMIT
from authoring.content.locking import read_consistently
from authoring.content.models import Character
from authoring.dialogues.privacy import PLACEHOLDER, without_name
from authoring.editing.characters import create_character, new_character
from authoring.exchange.files import File
from authoring.exchange.gather import gather_content, gather_dialogues
from authoring.exchange.importing import import_readings, read_files
from authoring.exchange.package import Package, Reading

DEMO_NAME = "Maria Okafor (demo)"


def copy_character(original: Character, name: str, *, by: User) -> Character:
    """Dialogues stay behind. Their annotated turns come along as variants, unless they name the learner."""
    package = read_consistently(original, lambda: _with_turns_as_variants(original))
    with new_character(name, owner=by) as character:
        Character.objects.filter(pk=character.pk).update(copied_from=original, inherits=True)
        import_readings(character, [Reading(original.name, package)], by=by)
    return character


def _with_turns_as_variants(character: Character) -> Package:
    asked = grouped(
        (label.questions[0], turn.text)
        for dialogue in gather_dialogues(character, logs=False)
        for turn in dialogue.turns
        if (label := turn.agreed_label) and len(label.questions) == 1
        if not turn.kept_out and len(turn.text) <= WORDING_LIMIT
        if PLACEHOLDER not in without_name(turn.text, dialogue.learner)
    )
    content = gather_content(character, ids=True)
    questions = [replace(q, variants=(*q.variants, *asked[q.text])) for q in content.questions]
    return replace(content, questions=questions, former_names={}, merged_ids={})


@transaction.atomic
def create_demo(name: str = DEMO_NAME, *, owner: User | None = None) -> Character:
    character = create_character(name, owner=owner)
    demo = File("demo.json", files("authoring.exchange").joinpath("demo.json").read_bytes())
    import_readings(character, read_files([demo]), by=owner)
    return character
