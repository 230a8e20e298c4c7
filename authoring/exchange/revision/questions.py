"""The merge of questions, with their variants, rejoinders and checklist items."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from authoring.assessment.models import ChecklistItem
from authoring.base.rows import among
from authoring.base.wording import counted, key_of, less, quoted
from authoring.content.models import Alternative, Question, Rejoinder, ResponseClass, Topic, Variant
from authoring.content.names import QuestionIndex
from authoring.editing.rows import ensure_named
from authoring.exchange.gather import gather_content
from authoring.exchange.package import ChecklistEntry
from authoring.exchange.revision.responses import edited_classes
from authoring.exchange.revision.versions import Versions
from authoring.history.recorder import dependants_of
from ranking import corpus


def additions(versions: Versions) -> list[corpus.Question]:
    """The new questions, and what the file has added to the others."""
    entries = []
    both = versions.new["question"].keys() & versions.old["question"].keys()
    if deleted := sorted(key for key in both if not versions.question(key)):
        example = quoted(versions.new["question"][deleted[0]].text)
        versions.tell(f"What was deleted here stays deleted: {counted(len(deleted), 'question')}, such as {example}.")
    for entry in versions.added("question").values():
        if not versions.is_first and (row := versions.question(entry.text)):
            theirs = {"topic": row.topic_id, "response_class": row.response_class_id, "pattern": row.pattern}
            entry = replace(entry, **{name: "" for name, value in theirs.items() if value})
        entries.append(entry)
    for old, new, row in _surviving(versions):
        follows = less(new.follows, [*old.follows, row.text])
        entries.append(corpus.Question(row.text, less(new.variants, old.variants), follows=follows))
    return entries


def _surviving(versions: Versions) -> Iterator[tuple[corpus.Question, corpus.Question, Question]]:
    """A question's variants follow it into the one that it was merged with."""
    for key, new in versions.new["question"].items():
        if (old := versions.old["question"].get(key)) and old != new and (row := versions.question(new.text)):
            yield old, new, row


def revise(versions: Versions) -> None:
    variants: list[Variant] = []
    rejoinders: list[Rejoinder] = []
    updates = []
    for old, new, row in _surviving(versions):
        if gone := less(old.variants, new.variants):
            variants += Variant.objects.filter(question=row, key__in=list(map(key_of, gone)))
        if gone := less(old.follows, new.follows):
            rejoinders += Rejoinder.objects.filter(question=row, previous__key__in=list(map(key_of, gone)))
    versions.remove("variant", variants)
    versions.outcome.remove("rejoinder", [f"{row.question} after {row.previous}" for row in rejoinders])
    versions.changes.delete(rejoinders)
    for old, new, row in versions.changed("question"):
        values: dict[str, Any] = {}
        if versions.takes("pattern", row.text, old.pattern, new.pattern, row.pattern):
            values["pattern"] = new.pattern
        if row.text == old.text and versions.takes("wording", row.text, old.text, new.text, row.text):
            values["text"] = new.text
        for column, table in (("topic", Topic), ("response_class", ResponseClass)):
            before, after = getattr(old, column), getattr(new, column)
            noun = column.replace("_", " ")
            if before != after and versions.takes(noun, row.text, before, after, str(getattr(row, column) or "")):
                found = ensure_named(versions.changes, table, [after])
                values[f"{column}_id"] = found[key_of(after)].pk if after else None
        updates.append((row, values))
    versions.changes.update_each(updates)


def revise_checklist(versions: Versions) -> list[ChecklistEntry]:
    """Update and remove items, and return what is to be added."""
    old, new = versions.old["checklist"], versions.new["checklist"]
    items = {item.question_id: item for item in ChecklistItem.objects.filter(question__character=versions.character)}
    added = list(versions.added("checklist").values())
    for key, before in old.items():
        after, question = new.get(key), versions.content.questions.find(before.question)
        if before == after or not question or not (item := items.get(question.pk)):
            continue
        if after is None and (item.section, item.weight) != (before.section, before.weight):
            versions.keep("checklist item", question)
            continue
        gone = less(before.alternatives, after.alternatives if after else ())
        stale = list(Alternative.objects.filter(counts_as=question, question__key__in=list(map(key_of, gone))))
        versions.outcome.remove("checklist alternative", [row.question.text for row in stale])
        versions.changes.delete(stale)
        if after is None:
            versions.outcome.remove("checklist item", [question.text])
            versions.changes.delete([items.pop(question.pk)])
            continue
        if versions.takes("checklist section", question.text, before.section, after.section, item.section):
            versions.changes.update([item], section=after.section)
        added.append(replace(after, alternatives=less(after.alternatives, before.alternatives)))
    return added


def remove_dropped(versions: Versions) -> None:
    """A question that the authors have worked on stays: deleting it would take their work with it."""
    if not (dropped := versions.dropped("question")):
        return
    content = gather_content(versions.character)
    ours = {entry.text: entry for entry in content.questions}
    edited = edited_classes(versions, content.responses)
    doomed_ids = {row.pk for _, row in dropped}
    in_use = {
        getattr(dependant, relation.field.attname)
        for relation, dependants in dependants_of(Question, list(doomed_ids))
        if relation.field.model not in (Variant, Rejoinder, Alternative)
        for dependant in dependants
    }
    imported = {
        (later.pk, text)
        for entry in versions.old["question"].values()
        if entry.follows and (later := versions.question(entry.text))
        for text in entry.follows
    }
    links = among(Rejoinder.objects.select_related("previous"), "previous", doomed_ids)
    in_use |= {link.previous_id for link in links if (link.question_id, link.previous.text) not in imported}
    doomed = []
    for old, row in dropped:
        now = ours[row.text]
        is_untouched = replace(now, variants=(), follows=()) == replace(old, variants=(), follows=())
        has_own = less(now.variants, old.variants) or less(now.follows, old.follows)
        if not is_untouched or has_own or (row.text == old.response_class in edited):
            versions.keep("question", row)
        elif row.pk in in_use:
            versions.keep("question", row, "annotations, checks, conditions or rejoinders here rely on it")
        else:
            doomed.append(row)
    versions.remove("question", doomed)
    versions.content.questions = QuestionIndex(versions.character)
