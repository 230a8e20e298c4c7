"""The merge of concepts, facts and replacements."""

from collections.abc import Iterable

from authoring.base.wording import key_of, less
from authoring.content.hierarchy import value_of
from authoring.content.values import gather_responses
from authoring.exchange.revision.versions import TABLES, Versions
from ranking import corpus
from ranking.chatscript.editing import references_in
from ranking.concepts import concept_key, named_concepts, with_descendants
from ranking.responses.slots import slots_in
from ranking.responses.vocabulary import name_key


def revise_concepts(versions: Versions) -> list[corpus.Concept]:
    """Take out the members that the file has dropped, and return what it adds."""
    entries, updates = list(versions.added("concept").values()), []
    for old, new, row in versions.changed("concept"):
        values = {}
        for column in ("members", "exclusions"):
            values[column] = list(less(getattr(row, column), less(getattr(old, column), getattr(new, column))))
            gone = less(getattr(row, column), values[column])
            versions.outcome.remove("concept member", [f"{member}, from the {column} of {row}" for member in gone])
        updates.append((row, values))
        entries.append(corpus.Concept(row.name, less(new.members, old.members), less(new.exclusions, old.exclusions)))
    versions.changes.update_each(updates)
    return entries


def revise_pairs(versions: Versions, noun: str) -> dict[str, str]:
    """Update the facts or replacements, and return the new ones."""
    versions.changes.update_each(
        (row, {"value": new})
        for (_, old), (_, new), row in versions.changed(noun)
        if versions.takes(noun, row.name, old, new, row.value)
    )
    rows = TABLES[noun].objects.filter(character=versions.character)
    ours = {} if versions.is_first else dict(rows.values_list("key", "value"))
    return {
        name: value
        for key, (name, value) in versions.added(noun).items()
        if not ours.get(key) or versions.takes(noun, name, "", value, ours[key])
    }


def remove_dropped(versions: Versions) -> None:
    dropped = {noun: versions.dropped(noun) for noun in ("concept", "fact", "replacement")}
    if not any(dropped.values()):
        return
    character, new = versions.character, versions.new
    going = {row for _, row in dropped["concept"]}
    # What the file itself still names, and no longer defines, is the file's own affair.
    needed = _references(
        character.questions.values_list("pattern", flat=True),
        [value_of(row) for row in character.concepts.all() if row not in going],
        gather_responses(character),
    ) - _references(
        (entry.pattern for entry in new["question"].values()), new["concept"].values(), new["response"].values()
    )
    for noun in ("fact", "replacement"):
        doomed = []
        for (name, value), row in dropped[noun]:
            if (row.key, row.value) != (key_of(name), value):
                versions.keep(noun, row)
            elif noun == "fact" and f"${name_key(name)}" in needed:
                versions.keep(noun, row, "something written here uses it")
            else:
                doomed.append(row)
        versions.remove(noun, doomed)
    wanted = [
        row.name
        for old, row in dropped["concept"]
        if f"~{concept_key(row.name)}" in needed
        or row.key != key_of(old.name)
        or less(row.members, old.members)
        or less(row.exclusions, old.exclusions)
    ]
    kept = {concept.name for concept in with_descendants(map(value_of, going), wanted)}
    for _, row in dropped["concept"]:
        if row.name in kept:
            versions.keep("concept", row, "it has been edited or used here")
    versions.remove("concept", (row for _, row in dropped["concept"] if row.name not in kept))


def _references(
    patterns: Iterable[str], concepts: Iterable[corpus.Concept], responses: Iterable[corpus.Response]
) -> set[str]:
    found = {name for pattern in patterns for name in references_in(pattern)}
    found.update(f"~{name}" for each in concepts for name in named_concepts((*each.members, *each.exclusions)))
    for response in responses:
        facts = [*slots_in(response.text), *(each.subject for each in response.conditions if each.kind == "fact")]
        found.update(f"${name_key(name)}" for name in facts)
    return found
