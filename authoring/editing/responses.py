"""Writing responses: their texts, intentions, tags and conditions."""

import re
from collections.abc import Mapping
from typing import Any

from django.contrib.auth.models import User

from authoring.base.clashes import edited_fields
from authoring.base.errors import Refusal
from authoring.base.wording import (
    NAME_LIMIT,
    checked,
    checked_prose,
    join_list,
    key_of,
    one_line,
    quoted,
    split_list,
)
from authoring.content.models import Character, Condition, Response, ResponseClass
from authoring.content.names import QuestionIndex
from authoring.editing.answers import add_responses
from authoring.editing.rows import current, ensure_named
from authoring.history.models import Action
from authoring.history.recorder import Recorder, recording
from ranking.responses import GROUNDING_ACTS, SPEECH_ACTS

LISTS = ("focus", "attributes", "tags")
FIELDS = ("text", "topic", "speech_act", "grounding_act", *LISTS)
_OPPOSITES = {"first_time": "asked_again", "asked_again": "first_time"}


def fields_of(response: Response) -> dict[str, str]:
    """What the response's form shows."""
    return {name: join_list(getattr(response, name)) if name in LISTS else getattr(response, name) for name in FIELDS}


def vocabularies(character: Character) -> dict[str, dict[str, str]]:
    """For each field of an intention, the names to offer and their glosses. A name once typed is offered too."""
    offered: dict[str, dict[str, str]] = {name: {} for name in FIELDS[1:]}
    offered |= {"speech_act": dict(SPEECH_ACTS), "grounding_act": dict(GROUNDING_ACTS)}
    for row in character.responses.order_by().values(*offered).distinct():
        for name, value in row.items():
            for word in filter(None, value if name in LISTS else [value]):
                offered[name].setdefault(word, "")
    offered["topic"] |= dict.fromkeys(character.topics.values_list("name", flat=True), "")
    offered["focus"] |= dict.fromkeys(character.concepts.values_list("name", flat=True), "")
    return offered


def add_response(row: ResponseClass, text: str, condition: Mapping[str, Any], *, by: User) -> Action | None:
    """The clarify and fallback classes get their rows with their first response."""
    text = _checked_text(text)
    with recording(row.character, by, f"Added the response {quoted(text)}") as changes:
        row = current(row) if row.pk else ensure_named(changes, ResponseClass, [row.name])[row.key]
        [response] = add_responses(changes, {row.pk: [text]})
        if condition.get("kind"):
            _add_condition(changes, response, condition)
        _mention_questions(changes, response)
    return changes.action


def edit_response(response: Response, typed: Mapping[str, str], was: Mapping[str, str], *, by: User) -> Action | None:
    with recording(response.character, by, f"Changed the response {quoted(response.text)}") as changes:
        response = current(response)
        mine = edited_fields(typed, was, fields_of(response))
        changes.update([response], **{name: _value(name, text) for name, text in mine.items()})
        _mention_questions(changes, response)
    return changes.action


def delete_response(response: Response, *, by: User) -> Action | None:
    with recording(response.character, by, f"Deleted the response {quoted(response.text)}") as changes:
        changes.delete([response])
        _mention_questions(changes, response)
    return changes.action


def add_condition(response: Response, condition: Mapping[str, Any], *, by: User) -> Action | None:
    """`condition` has a `kind` and, where that needs them, a `question`, or a `fact` and its `value`."""
    with recording(response.character, by, f"Put a condition on {quoted(response.text)}") as changes:
        _add_condition(changes, current(response), condition)
    return changes.action


def remove_condition(condition: Condition, *, by: User) -> Action | None:
    response = condition.response
    with recording(response.character, by, f"Took a condition off {quoted(response.text)}") as changes:
        changes.delete([condition])
    return changes.action


def _add_condition(changes: Recorder, response: Response, chosen: Mapping[str, Any]) -> None:
    kind = chosen.get("kind", "")
    values = {"kind": kind}
    if kind == Condition.Kind.AFTER_QUESTION:
        values["question"] = QuestionIndex(changes.character)[checked(chosen.get("question", ""), "earlier question")]
    elif kind == Condition.Kind.FACT:
        if not (fact := changes.character.facts.filter(key=key_of(chosen.get("fact", ""))).first()):
            raise Refusal("Choose a fact from the list. New ones are added on the Facts page.")
        values |= {"fact": fact.name, "value": checked_prose(one_line(chosen.get("value", "")), "value")}
    elif kind not in _OPPOSITES:
        raise Refusal("Choose a condition from the list.")
    elif response.conditions.filter(kind=_OPPOSITES[kind]).exists():
        raise Refusal("No turn is both the first time and a repeat, so it would never be said. Remove the other first.")
    if not response.conditions.filter(**values).exists():
        changes.add(Condition(response=response, **values))


def _value(name: str, text: str) -> str | list[str]:
    if name == "text":
        return _checked_text(text)
    if name not in LISTS:
        return checked_prose(one_line(text), name.replace("_", " "), NAME_LIMIT)
    items = [checked(item, name, NAME_LIMIT) for item in split_list(text)]
    # A sheet parts a focus or attributes at spaces, commas and semicolons.
    return items if name == "tags" else [re.sub("[ ,;]+", "_", item) for item in items]


def _checked_text(text: str) -> str:
    if text := checked_prose(text, "response"):
        return text
    raise Refusal("The response is empty. Write what the character says, or delete it.")


def _mention_questions(changes: Recorder, response: Response) -> None:
    leading = changes.character.questions.filter(response_class=response.response_class_id)
    changes.question_ids.update(leading.values_list("pk", flat=True))
