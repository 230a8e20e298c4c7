"""The merge of responses and their classes."""

from collections.abc import Iterable
from dataclasses import replace

from authoring.base.wording import key_of, quoted
from authoring.content.models import ResponseClass
from authoring.content.names import unused_names
from authoring.content.values import gather_responses
from authoring.editing.answers import answers_by_class
from authoring.editing.rows import ensure_named
from authoring.exchange.conditions import condition_text
from authoring.exchange.response_merger import response_columns, set_conditions
from authoring.exchange.revision.versions import Versions
from ranking import corpus


def additions(versions: Versions) -> list[corpus.Response]:
    """On a first import an answer replaces the one there, as a sheet's does. Later, the authors' answers stay."""
    character, added = versions.character, versions.added("response")
    classes = dict(character.response_classes.values_list("key", "pk"))
    answers, taken = answers_by_class(character), set(character.responses.values_list("key", flat=True))
    answered = {key_of(entry.response_class) for entry in versions.old["response"].values()}
    entries = []
    for key, entry in added.items():
        class_key, name = key_of(entry.response_class), entry.name
        there = answers[classes.get(class_key, 0)]
        if versions.is_first:
            spare = next((row for row in there if row.key not in added), None)
            if spare and key not in taken and not entry.conditions:
                there.remove(spare)
                name = spare.name
        elif twin := next(
            (row for row in there if row.text == entry.text and row.key not in versions.old["response"]), None
        ):
            name = twin.name
        elif (class_key not in classes) if class_key in answered else there:
            versions.tell(
                f"Your answer for {quoted(entry.response_class)} is kept. The file adds {quoted(entry.text)}."
            )
            versions.response_names[key] = ""
            continue
        elif key in taken:
            name = next(unused_names(entry.response_class, taken | set(added)))
        taken.add(key_of(name))
        versions.response_names[key] = name
        entries.append(replace(entry, name=name))
    return entries


def revise(versions: Versions) -> None:
    if not (changed := list(versions.changed("response"))):
        return
    ours = {entry.name: entry for entry in gather_responses(versions.character)}
    updates, conditions = [], {}
    for old, new, row in changed:
        trio = old, new, ours[row.name]
        before, after, now = (response_columns(entry) for entry in trio)
        values = {
            column: value
            for column, value in after.items()
            if versions.takes(_noun(column), row.name, before[column], value, now[column])
        }
        if versions.takes("response class", row.name, *(entry.response_class for entry in trio)):
            classes = ensure_named(versions.changes, ResponseClass, [new.response_class])
            values["response_class_id"] = classes[key_of(new.response_class)].pk
        if versions.takes("condition", row.name, *(sorted(map(condition_text, entry.conditions)) for entry in trio)):
            conditions[row] = new.conditions
        updates.append((row, values))
    versions.changes.update_each(updates)
    set_conditions(versions.content, conditions)


def _noun(column: str) -> str:
    return {"text": "response", "tags": "emotion"}.get(column, "intention")


def edited_classes(versions: Versions, ours: Iterable[corpus.Response]) -> set[str]:
    """The classes that hold a response which the authors wrote or changed."""
    imported = {replace(entry, name="") for side in (versions.old, versions.new) for entry in side["response"].values()}
    return {entry.response_class for entry in ours if replace(entry, name="") not in imported}


def remove_dropped(versions: Versions) -> None:
    character, doomed = versions.character, []
    if dropped := versions.dropped("response"):
        ours = {entry.name: entry for entry in gather_responses(character)}
        still_answered = {entry.response_class for entry in versions.new["response"].values()}
        led_to = set(character.questions.values_list("response_class", flat=True))
        picked = set(character.responses.filter(annotations__isnull=False).values_list("pk", flat=True))
        for old, row in dropped:
            if ours[row.name] != replace(old, name=row.name):
                versions.keep("response", row.text)
            elif row.pk in picked:
                versions.keep("response", row.text, "an annotator picked it")
            elif row.response_class_id not in led_to or old.response_class in still_answered:
                doomed.append(row)
    versions.remove("response", doomed)
    unused = set(character.response_classes.filter(questions__isnull=True, responses__isnull=True))
    versions.changes.delete(row for _, row in versions.dropped("class") if row in unused)
    empty = set(character.topics.filter(questions__isnull=True))
    versions.changes.delete(row for _, row in versions.dropped("topic") if row in empty)
