"""The only way for a model's words into a character: as an author saw them, or edited them."""

from collections.abc import Mapping

from django.contrib.auth.models import User

from authoring.base.errors import Refusal
from authoring.base.wording import checked_prose, counted
from authoring.content.models import Character
from authoring.editing.script import OTHER_HEADING, write_lines
from authoring.editing.variants import create_variants
from authoring.history.models import Action
from authoring.history.recorder import recording
from ranking.bank import Line


def accept(character: Character, edited: Mapping[int, tuple[str, str]], *, by: User) -> Action | None:
    """`edited` gives the question and the words of each suggestion, by its id. Undo brings the suggestions back."""
    with recording(character, by) as changes:
        if not (suggestions := list(character.suggestions.filter(pk__in=edited).select_related("variant_of"))):
            raise Refusal("Someone has already dealt with that. Reload the page.")
        for each in suggestions:
            if each.variant_of:
                create_variants(changes, each.variant_of, [edited[each.pk][1]])
        if lines := [
            Line(each.heading or OTHER_HEADING, *edited[each.pk]) for each in suggestions if not each.variant_of
        ]:
            write_lines(changes, lines)
        changes.delete(suggestions)
        changes.summary = f"Accepted {counted(len(suggestions), 'model-written draft')}"
    return changes.action


def keep_edits(character: Character, typed: Mapping[str, str], was: Mapping[str, str]) -> None:
    """Deciding one draft must not lose what has been typed into the others. Fields are named like `words-7`."""
    for name, text in typed.items():
        column, _, pk = name.partition("-")
        if text != was[name] and column in ("question", "words") and pk.isdecimal():
            character.suggestions.filter(pk=pk[:15]).update(**{column: checked_prose(text, "draft")})
