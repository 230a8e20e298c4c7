"""Writes one YAML file that serves Rasa as both training data and domain."""

import io
from collections.abc import Iterable
from typing import Any

from authoring.base.grouping import grouped
from authoring.exchange.formats.intents import concept_name
from authoring.exchange.formats.rasa import FALLBACK_INTENT, MARKUP
from authoring.exchange.package import Package
from ranking.corpus import FALLBACK_CLASS, Question, Response
from ranking.responses.slots import rename_slots
from ranking.responses.vocabulary import name_key

RESERVED = {FALLBACK_INTENT, "back", "restart", "session_start", "out_of_scope", "default", "ask_rephrase"}
"""Rasa acts on intents of these names, or on the responses that would be named after them."""


def write(package: Package) -> bytes:
    """Responses that depend on the dialogue so far are left out: Rasa would say them at any time."""
    from ruamel.yaml import YAML

    intents: dict[str, Question] = {}
    for question in package.questions:
        stem = name = concept_name(question.text)
        while name in intents or name in RESERVED:
            name = f"{stem}_{len(intents)}" if name == stem else f"{name}_"
        intents[name] = question
    slots = {name_key(name): name for name in package.facts}
    usable = (each for each in package.responses if all(c.kind == "fact" and c.value for c in each.conditions))
    replies = grouped((response.response_class, _variation(response, slots)) for response in usable)
    leads_to = {name: question.response_class for name, question in intents.items()} | {FALLBACK_INTENT: FALLBACK_CLASS}
    answered = {name: response_class for name, response_class in leads_to.items() if response_class in replies}
    actions = {
        response_class: f"utter_{names[0]}"
        for response_class, names in grouped((c, n) for n, c in answered.items()).items()
    }
    document = {
        "version": "3.1",
        "intents": list(intents),
        "slots": {
            name: {"type": "any", "initial_value": value, "mappings": []} for name, value in package.facts.items()
        },
        "responses": {action: replies[response_class] for response_class, action in actions.items()},
        "nlu": [*(_intent(name, question) for name, question in intents.items()), *_lookups(package)],
        "rules": [
            {"rule": name, "steps": [{"intent": name}, {"action": actions[answered[name]]}]} for name in answered
        ],
    }
    yaml, output = YAML(), io.BytesIO()
    yaml.width = 10**6
    yaml.representer.ignore_aliases = lambda _: True
    yaml.dump(_quoted({key: value for key, value in document.items() if value}), output)
    return output.getvalue()


def _variation(response: Response, slots: dict[str, str]) -> dict[str, Any]:
    """Rasa finds a slot only under its exact name."""
    conditions = [
        {"type": "slot", "name": slots.get(name_key(each.subject), each.subject), "value": each.value}
        for each in response.conditions
    ]
    return {"text": rename_slots(response.text, slots), "metadata": {"response": response.name}} | (
        {"condition": conditions} if conditions else {}
    )


def _quoted(value: Any) -> Any:
    """In a bare scalar, Rasa takes `${rent}` for an environment variable."""
    from ruamel.yaml.scalarstring import DoubleQuotedScalarString

    if isinstance(value, dict):
        return {_quoted(key): _quoted(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_quoted, value))
    return DoubleQuotedScalarString(value) if type(value) is str and "${" in value else value


def _intent(name: str, question: Question) -> dict[str, Any]:
    verbatim = [variant for variant in question.variants if MARKUP.search(variant)]
    metadata = {
        "question": question.text,
        "topic": question.topic,
        "class": question.response_class,
        "verbatim": verbatim,
    }
    filled = {key: value for key, value in metadata.items() if value}
    return {"intent": name, "metadata": filled, "examples": _listed([question.text, *question.variants])}


def _lookups(package: Package) -> list[dict[str, Any]]:
    from ranking.concepts import ConceptIndex

    index = ConceptIndex(package.concepts)
    members = {concept.name: sorted(index.expansion(concept.name)) for concept in package.concepts}
    return [{"lookup": name, "examples": _listed(words)} for name, words in members.items() if words]


def _listed(texts: Iterable[str]) -> str:
    from ruamel.yaml.scalarstring import LiteralScalarString

    return LiteralScalarString("".join(f"- {text}\n" for text in texts))
