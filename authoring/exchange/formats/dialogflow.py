"""Reads a Dialogflow ES export: the zip, or the folder that it unpacks to."""

import json
import re
from collections import defaultdict
from pathlib import PurePosixPath
from typing import Any

from authoring.base.errors import Refusal
from authoring.base.wording import TURN_LIMIT, one_line, quoted
from authoring.exchange.files import File
from authoring.exchange.formats.intents import Collector, mappings, readable, text_of
from authoring.exchange.package import Label, LoggedDialogue, LoggedTurn, Package, Reading
from ranking.corpus import FALLBACK_CLASS, Response
from ranking.responses.slots import escape_braces

_IN_LANGUAGE = {
    folder: re.compile(rf"(.*)_{word}_([A-Za-z]{{2,3}}(?:-\w+)?)")
    for folder, word in (("intents", "usersays"), ("entities", "entries"))
}
_PARAMETER = re.compile(r"(?<!\w)(?:\$|#[\w-]+\.)([A-Za-z][\w-]*)(?:\.original)?")
_TEXT_MESSAGE = (0, "0", "message")

Json = dict[str, Any]


def read(files: list[File]) -> list[Reading]:
    readings = []
    for agent in [file for file in files if PurePosixPath(file.path).name == "agent.json"]:
        root = PurePosixPath(agent.path).parent
        places = (root / "intents", root / "entities")
        parts = [file for file in files if file.suffix == ".json" and PurePosixPath(file.path).parent in places]
        if any(PurePosixPath(file.path).parent == places[0] for file in parts):
            taken = {agent.path, str(root / "package.json"), *(file.path for file in parts)}
            files[:] = [file for file in files if file.path not in taken]
            readings.append(_read_agent(str(root), _object(agent), parts))
    return readings


def _parse(file: File) -> Any:
    try:
        return json.loads(file.text, strict=False)
    except json.JSONDecodeError as error:
        raise Refusal(f"{file.path}, line {error.lineno}, column {error.colno}: this is not valid JSON.") from None
    except (RecursionError, ValueError):
        raise Refusal(f"{file.path} is not a file of a Dialogflow agent.") from None


def _object(file: File) -> Json:
    return next(iter(mappings([_parse(file)])), {})


def _read_agent(source: str, agent: Json, parts: list[File]) -> Reading:
    collector = Collector(Reading(source, Package(description=text_of(agent.get("description")))))
    language = text_of(agent.get("language")).lower() or "en"
    listed: dict[tuple[str, str], list[Json]] = defaultdict(list)
    definitions, other_languages = [], set()
    for file in sorted(parts, key=lambda file: file.path):
        path = PurePosixPath(file.path)
        if (match := _IN_LANGUAGE[path.parent.name].fullmatch(path.stem)) is None:
            definitions.append((path, _object(file)))
        elif match[2].lower() == language:
            listed[path.parent.name, match[1]] += mappings(_parse(file))
        else:
            other_languages.add(match[2])
    for other in sorted(other_languages):
        collector.note(source, f"the language {quoted(other)} was left out; only the default, {language}, was read")
    intents = {}
    for path, definition in definitions:
        name = text_of(definition.get("name")) or path.stem
        if path.parent.name == "entities":
            _read_entity(collector, name, listed["entities", path.stem])
        else:
            phrases = listed["intents", path.stem] + mappings(definition.get("userSays"))
            texts = ["".join(text_of(part.get("text")) for part in mappings(phrase.get("data"))) for phrase in phrases]
            _read_intent(collector, str(path), name, definition, texts, language)
            intents[str(path)] = definition
    _link_contexts(collector, {place: intent for place, intent in intents.items() if place in collector.questions})
    return collector.finish()


def _read_entity(collector: Collector, name: str, entries: list[Json]) -> None:
    members = []
    for entry in entries:
        value, synonyms = text_of(entry.get("value")), entry.get("synonyms")
        words = dict.fromkeys([value, *map(text_of, synonyms if isinstance(synonyms, list) else [])])
        members.append("~" + collector.add_concept(f"{name} {value}", words) if len(words) > 1 else value)
    collector.add_concept(name, members)


def _read_intent(collector: Collector, place: str, name: str, intent: Json, texts: list[str], language: str) -> None:
    replies = _replies(collector, place, intent, language)
    if intent.get("priority") == -1:
        collector.note(place, "this intent is switched off, and was left out")
    elif not intent.get("fallbackIntent"):
        question = collector.question(place, readable(name))
        collector.add_variants(place, texts, place)
        collector.change(place, response_class=question.text if replies else "")
        collector.add_responses(question.text, replies)
    elif intent.get("contexts") or any(r.response_class == FALLBACK_CLASS for r in collector.reading.package.responses):
        collector.note(place, "a character has one fallback, so this further one was left out")
    else:
        collector.add_responses(FALLBACK_CLASS, replies)
        # A fallback's phrases are examples of what is out of scope.
        collector.reading.package.dialogues += [
            LoggedDialogue(f"out of scope {number}", (LoggedTurn(text[:TURN_LIMIT], (Label(),)),))
            for number, text in enumerate(filter(None, map(one_line, texts)), 1)
        ]
    if intent.get("webhookUsed"):
        collector.note(place, "its webhook is not called")


def _replies(collector: Collector, place: str, intent: Json, language: str) -> list[Response]:
    """An intent says each of its messages in turn, choosing one of each message's texts."""
    everything = [each for response in mappings(intent.get("responses")) for each in mappings(response.get("messages"))]
    messages = [each for each in everything if text_of(each.get("lang")).lower() in ("", language)]
    spoken = [each for each in messages if each.get("type") in _TEXT_MESSAGE]
    if len(spoken) < len(messages):
        collector.note(place, "its buttons, cards or images were left out")
    choices = []
    for message in [each for each in spoken if not each.get("platform") and each.get("speech")] or spoken:
        speech = message.get("speech")
        if texts := [text for text in map(text_of, speech if isinstance(speech, list) else [speech]) if text.strip()]:
            choices.append(texts)
    count = max(map(len, choices), default=0)
    joined = ("\n".join(texts[number % len(texts)] for texts in choices) for number in range(count))
    return [Response("", "", _PARAMETER.sub(r"{\1}", escape_braces(text))) for text in joined]


def _link_contexts(collector: Collector, intents: dict[str, Json]) -> None:
    """An intent that needs a context follows those that set it."""
    setters = defaultdict(list)
    for place, intent in intents.items():
        for response in mappings(intent.get("responses")):
            for context in mappings(response.get("affectedContexts")):
                if context.get("lifespan") != 0:
                    setters[text_of(context.get("name")).lower()].append(place)
    for place, intent in intents.items():
        needed = intent["contexts"] if isinstance(intent.get("contexts"), list) else []
        before = [other for context in needed for other in setters[text_of(context).lower()] if other != place]
        collector.change(place, follows=tuple(dict.fromkeys(collector.questions[other].text for other in before)))
