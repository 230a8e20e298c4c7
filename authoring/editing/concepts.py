"""Adding, editing, moving and deleting concepts."""

import re
from collections.abc import Iterable, Mapping, Sequence

from django.contrib.auth.models import User

from authoring.base.clashes import edited_fields
from authoring.base.errors import Refusal
from authoring.base.wording import NAME_LIMIT, checked, counted, key_of, less, quoted, split_list
from authoring.content.hierarchy import patterns_naming, value_of
from authoring.content.models import Character, Concept
from authoring.editing.references import Renaming, follow_rename
from authoring.editing.rows import current, ensure_named
from authoring.history.models import Action
from authoring.history.recorder import Recorder, recording
from ranking.chatscript.patternset import BUILT_IN_CONCEPTS
from ranking.concepts import concept_key, find_cycle, named_concepts
from ranking.wordforms import phrase_key


def cycle_path(cycle: Iterable[str]) -> str:
    return " → ".join(cycle)


def concept_named(character: Character, name: str) -> Concept:
    if found := character.concepts.filter(key__in=[key_of(concept_key(name)), key_of(_spelled(name))]).first():
        return found
    raise Refusal(f"There is no concept {quoted(name)}. Pick one from the list, or add it first.")


def add_to_concept(
    character: Character, name: str, words: str = "", *, under: Concept | None = None, by: User
) -> Action | None:
    """The concept is made if it is new."""
    with recording(character, by) as changes:
        concept = character.concepts.filter(key=key_of(concept_key(name))).first()
        concept = concept or next(iter(ensure_named(changes, Concept, [_checked_name(name)]).values()))
        added = split_list(words)
        what = quoted(added[0]) if len(added) == 1 else counted(len(added), "word")
        changes.summary = f"Added {what + ' to ' if added and not changes.steps else ''}the concept {_named(concept)}"
        _revise(changes, concept, "members", added)
        if under:
            changes.summary += f" under {_named(under)}"
            _revise(changes, current(under), "members", [f"~{concept.name}"])
    return changes.action


def edit_concept(concept: Concept, typed: Mapping[str, str], was: Mapping[str, str], *, by: User) -> Action | None:
    """The lists take just what this author added and removed, so that two authors' words never clash."""
    with recording(concept.character, by, f"Changed the concept {_named(concept)}") as changes:
        concept = current(concept)
        for field, column in (("words", "members"), ("exclusions", "exclusions")):
            before, after = split_list(was.get(field, "")), split_list(typed.get(field, ""))
            _revise(changes, concept, column, _without(after, before), _without(before, after))
        if "name" in typed and edited_fields({"name": typed["name"]}, was, {"name": concept.name}):
            _rename(changes, concept, _checked_name(typed["name"]))
    return changes.action


def move_concept(concept: Concept, *, out_of: Concept | None, under: Concept | None, by: User) -> Action | None:
    """With no `out_of`, it gains a parent and keeps its others."""
    places = [f"{word} {_named(parent)}" for word, parent in (("out of", out_of), ("under", under)) if parent]
    summary = f"{'Moved' if out_of else 'Put'} {_named(concept)} {' and '.join(places)}"
    with recording(concept.character, by, summary) as changes:
        member = f"~{current(concept).name}"
        if out_of and out_of != under:
            _revise(changes, current(out_of), "members", [], [member])
        if under:
            _revise(changes, current(under), "members", [member])
    return changes.action


def delete_concept(concept: Concept, *, by: User) -> Action | None:
    """The concepts inside it stay."""
    with recording(concept.character, by, f"Deleted the concept {_named(concept)}") as changes:
        concept = current(concept)
        member = f"~{concept.name}"
        changes.delete([concept])
        changes.update_each(
            (row, {column: list(less(getattr(row, column), [member])) for column in ("members", "exclusions")})
            for row in changes.character.concepts.all()
            if concept_key(member) in named_concepts([*row.members, *row.exclusions])
        )
        if patterns := patterns_naming(changes.character, member):
            changes.summary += f", which is still named in {counted(len(patterns), 'pattern')}"
    return changes.action


def _revise(
    changes: Recorder, concept: Concept, column: str, added: Sequence[str], removed: Sequence[str] = ()
) -> None:
    # ChatScript's authors write an exclusion as `!word`, among the members.
    if excluded := [item[1:].strip() for item in added if item.startswith("!")]:
        _revise(changes, concept, "exclusions", excluded)
    kept = less(getattr(concept, column), removed)
    new = {key_of(item): _member(changes.character, item) for item in added if not item.startswith("!")}
    changes.update([concept], **{column: [*kept, *less(new.values(), kept)]})
    if named_concepts(new) and (cycle := find_cycle(map(value_of, [concept, *changes.character.concepts.all()]))):
        raise Refusal(f"A concept cannot be inside itself, and this would go round: {cycle_path(cycle)}.")


def _member(character: Character, item: str) -> str:
    if item.startswith("~"):
        return item if concept_key(item) in BUILT_IN_CONCEPTS else f"~{concept_named(character, item).name}"
    if not phrase_key(item):
        raise Refusal(f"{quoted(item)} has no word in it, so it could never match. Remove it.")
    return checked(item, "word or phrase", NAME_LIMIT)


def _rename(changes: Recorder, concept: Concept, name: str) -> None:
    if changes.character.concepts.filter(key=key_of(name)).exclude(pk=concept.pk).exists():
        raise Refusal(f"There is already a concept {quoted(name)}. Choose another name, or put this one under it.")
    changes.summary = f"Renamed the concept {_named(concept)} to {quoted(name)}"
    renaming = Renaming(concepts={concept.name: name})
    changes.update([concept], name=name, key=key_of(name))
    follow_rename(changes, renaming)
    if cycle := find_cycle(map(value_of, changes.character.concepts.all())):
        raise Refusal(
            f"A concept inside this one already names {quoted(name)}, which would go round: {cycle_path(cycle)}."
        )


def _spelled(name: str) -> str:
    """As a pattern can name it: “Crohn's disease” is `crohns_disease`."""
    return "_".join(re.sub(r"[^\w-]+", " ", re.sub("['’]", "", concept_key(name))).split())


def _checked_name(name: str) -> str:
    if name.strip() and not _spelled(name):
        raise Refusal(f"A pattern could not name {quoted(name)}. Use some letters or digits.")
    return checked(_spelled(name), "concept’s name", NAME_LIMIT)


def _without(items: Iterable[str], others: Iterable[str]) -> list[str]:
    known = set(others)
    return [item for item in items if item not in known]


def _named(concept: Concept) -> str:
    return quoted(concept.name)
