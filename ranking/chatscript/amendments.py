"""What ChatScript cannot say about a character, such as intentions, goes in comments at the end of an exported file.

Each changed value comes with a checksum of what the script itself says there. If someone has edited the script since,
the checksum no longer fits, and the edit stands.
"""

import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from typing import Any

from ranking.chatscript.notices import Notice, Source
from ranking.chatscript.rules import NOTE
from ranking.chatscript.tokens import Token
from ranking.chatscript.wordings import text_key
from ranking.corpus import Concept, Corpus, Question, Response

Items = dict[str, dict[str, Any]]

_TYPES = {"questions": Question, "responses": Response, "concepts": Concept}
_MAPPINGS = ("facts", "replacements")
_NOT_IN_SCRIPTS = ("id", "label", "named")
"""A script has no say in these fields, so they are no part of a checksum."""


def note_line(note: dict[str, Any]) -> str:
    text = json.dumps(note, ensure_ascii=False)
    return f"{NOTE} {text if text.isprintable() else json.dumps(note)}"


def _items(corpus: Corpus) -> dict[str, Items]:
    """Everything as plain fields, under keys that the script and the character agree on."""
    responses: Items = {}
    counts: dict[str, int] = {}
    for response in corpus.responses:
        counts[response.response_class] = number = counts.get(response.response_class, 0) + 1
        responses[f"{response.response_class} #{number}"] = asdict(response)
    return {
        "questions": {question.text: asdict(question) for question in corpus.questions},
        "responses": responses,
        "concepts": {concept.name: asdict(concept) for concept in corpus.concepts},
        **{part: {name: {"value": value} for name, value in getattr(corpus, part).items()} for part in _MAPPINGS},
    }


def _checksum(value: object) -> int:
    if isinstance(value, dict):
        value = {name: each for name, each in value.items() if name not in _NOT_IN_SCRIPTS}
    return zlib.crc32(json.dumps(value).encode())


def amendments(as_read: Corpus, meant: Corpus) -> Iterator[str]:
    read = _items(as_read)
    for part, items in _items(meant).items():
        for key in sorted(read[part].keys() - items.keys()):
            yield note_line({"amend": part, "key": key, "drop": _checksum(read[part][key])})
        for key, fields in items.items():
            if key not in read[part]:
                yield note_line({"amend": part, "key": key, "add": fields})
            elif fields != (old := read[part][key]):
                changed = {name: [_checksum(old[name]), value] for name, value in fields.items() if value != old[name]}
                yield note_line({"amend": part, "key": key, "set": changed})


def amend(corpus: Corpus, notes: Iterable[tuple[Source, Token]], notices: list[Notice]) -> Corpus:
    notes = [(source, token) for source, token in notes if token.text.startswith(f'{NOTE} {{"amend"')]
    if not notes:
        return corpus
    from pydantic import TypeAdapter  # Slow to import, and only exported files need it.

    adapters: dict[str, TypeAdapter[Any]] = {part: TypeAdapter(kind) for part, kind in _TYPES.items()}
    adapters |= dict.fromkeys(_MAPPINGS, TypeAdapter(dict[str, str]))
    parts = _items(corpus)
    for source, token in notes:
        try:
            note = json.loads(token.text.removeprefix(NOTE))
            items, key = parts[note["amend"]], str(note["key"])
            if "add" in note or ("set" in note and key in items):
                fields = _amended(items.get(key), note)
                adapters[note["amend"]].validate_python(fields)
                items[key] = {"value": fields["value"]} if note["amend"] in _MAPPINGS else fields
            elif key in items and note["drop"] == _checksum(items[key]):
                del items[key]
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            notices.append(
                source.notice(token.start, "syntax", "This note from an export is damaged, and is left out.")
            )
    values = {part: [adapters[part].validate_python(fields) for fields in parts[part].values()] for part in _TYPES}
    return replace(
        corpus,
        questions=tuple({text_key(question.text): question for question in values["questions"]}.values()),
        responses=tuple({response.name: response for response in values["responses"]}.values()),
        concepts=tuple(values["concepts"]),
        **{part: {name: fields["value"] for name, fields in parts[part].items()} for part in _MAPPINGS},  # type: ignore[arg-type]
    )


def _amended(old: dict[str, Any] | None, note: dict[str, Any]) -> dict[str, Any]:
    if old is None:
        return dict(note["add"])
    changes = note.get("set", {})
    return old | {name: value for name, (checksum, value) in changes.items() if checksum == _checksum(old[name])}
