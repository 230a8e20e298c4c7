"""A new character from an existing one."""

from dataclasses import replace

from django.contrib.auth.models import User

from authoring.base.grouping import grouped
from authoring.base.wording import WORDING_LIMIT
from authoring.content.locking import read_consistently
from authoring.content.models import Character
from authoring.dialogues.privacy import PLACEHOLDER, without_name
from authoring.editing.characters import new_character
from authoring.exchange.gather import gather_content, gather_dialogues
from authoring.exchange.importing import import_readings
from authoring.exchange.package import Package, Reading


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
