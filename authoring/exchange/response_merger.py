"""Brings a package's responses and answers into a character."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from authoring.base.grouping import grouped
from authoring.base.wording import MADE_NAME_LIMIT, checked, checked_prose, key_of, one_line
from authoring.content.models import Condition, Response, ResponseClass
from authoring.editing.answers import add_responses, answers_by_class, give_own_classes
from authoring.editing.rows import ensure_named
from authoring.exchange.content_merger import ContentMerger
from ranking import corpus


def merge_responses(content: ContentMerger, entries: Sequence[corpus.Response]) -> None:
    changes, character, outcome = content.changes, content.character, content.outcome
    rows = {row.key: row for row in character.responses.select_related("response_class")}
    entries = _following_renames(content, entries, rows)
    class_names = (checked(entry.response_class, "response’s class", MADE_NAME_LIMIT) for entry in entries)
    classes = ensure_named(changes, ResponseClass, class_names)
    new: dict[str, Response] = {}
    updates = []
    for entry in entries:
        name = checked(entry.name, "response’s name", MADE_NAME_LIMIT)
        values = {column: value for column, value in response_columns(entry).items() if value}
        values["response_class_id"] = classes[key_of(entry.response_class)].pk
        if (row := rows.get(key := key_of(name))) is None:
            new[key] = Response(character=character, name=name, key=key, **values)
        elif any(getattr(row, column) != value for column, value in values.items()):
            outcome.replace("response", name, row.text, values.get("text", row.text))
            updates.append((row, values))
    changes.update_each(updates)
    outcome.added["response"] += len(changes.create(new.values()))
    rows |= new
    set_conditions(content, {rows[key_of(e.name)]: e.conditions for e in entries if e.conditions})


def _following_renames(
    content: ContentMerger, entries: Sequence[corpus.Response], rows: Mapping[str, Response]
) -> list[corpus.Response]:
    """A class that was named after a question is renamed with it, and goes when that question is merged away."""
    classes, followed = set(content.character.response_classes.values_list("key", flat=True)), []
    for entry in entries:
        question, key = content.questions.find(entry.response_class), key_of(entry.response_class)
        if key in classes or question is None or question.key == key:
            followed.append(entry)
        elif row := rows.get(key_of(entry.name)):
            followed.append(replace(entry, response_class=row.response_class.name))
        else:
            content.responses_merged_away.add(key_of(entry.name))
    return followed


def response_columns(entry: corpus.Response) -> dict[str, Any]:
    intention = entry.intention
    return {
        "text": checked_prose(entry.text, "response"),
        "topic": one_line(intention.topic),
        "focus": list(map(one_line, intention.focus)),
        "speech_act": one_line(intention.speech_act),
        "grounding_act": one_line(intention.grounding_act),
        "attributes": list(map(one_line, intention.attributes)),
        "tags": list(map(one_line, entry.tags)),
    }


def set_conditions(content: ContentMerger, wanted: Mapping[Response, Sequence[corpus.Condition]]) -> None:
    def identity(row: Condition) -> tuple[object, ...]:
        return row.kind, row.question_id, row.fact, row.value

    existing = grouped(
        (row.response_id, row) for row in Condition.objects.filter(response__character=content.character)
    )
    stale, fresh = [], []
    for response, conditions in wanted.items():
        rows = [
            Condition(response=response, kind=c.kind, question=content.questions[c.subject] if c.subject else None)
            if c.kind == "after_question"
            else Condition(response=response, kind=c.kind, fact=one_line(c.subject), value=one_line(c.value))
            for c in conditions
        ]
        if set(map(identity, rows)) != set(map(identity, existing[response.pk])):
            stale += existing[response.pk]
            fresh += rows
    content.changes.delete(stale)
    content.outcome.added["condition"] += len(content.changes.create(fresh))


def merge_answers(content: ContentMerger, answers: Sequence[tuple[str, Sequence[str]]], named: Collection[str]) -> None:
    """Give questions these answers. A new text replaces an old answer that the import no longer has.

    `named` holds the keys of the responses that the same import names, which are never replaced.
    """
    changes = content.changes
    given = [(content.questions[text], texts) for text, texts in answers if content.questions[text].key == key_of(text)]
    give_own_classes(changes, dict.fromkeys(question for question, _ in given))
    wanted = grouped((q.response_class_id, (q, checked_prose(text, "answer"))) for q, texts in given for text in texts)
    current = answers_by_class(content.character)
    present = set(content.character.responses.values_list("response_class_id", "text"))
    updates, additions = [], {}
    outdated: list[Response] = []
    for class_id, pairs in wanted.items():
        texts = [text for text in dict.fromkeys(text for _, text in pairs) if text]
        new = [text for text in texts if (class_id, text) not in present]
        old = [row for row in current[class_id] if row.text not in texts and row.key not in named]
        for row, text in zip(old, new, strict=False):
            content.outcome.replace("answer", pairs[0][0].text, row.text, text)
            updates.append((row, {"text": text}))
        # Or the character would take turns between the new answer and an old one that contradicts it.
        outdated += [row for row in old[len(new) :] if new and not _has_intention(row)]
        additions[class_id] = new[len(old) :]
    changes.update_each(updates)
    changes.delete(outdated)
    content.outcome.removed["answer"] += len(outdated)
    content.outcome.gone += [f"Answer: {row.text}" for row in outdated]
    content.outcome.added["answer"] += len(add_responses(changes, additions))


def _has_intention(row: Response) -> bool:
    return any((row.topic, row.focus, row.speech_act, row.grounding_act, row.attributes))
