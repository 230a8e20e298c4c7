"""What the importers of other tools' intents share."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from authoring.base.wording import OUT_OF_SCOPE, WORDING_LIMIT, key_of, one_line, quoted
from authoring.content.names import unused_names
from authoring.exchange.package import Reading
from ranking.corpus import Concept, Question, Response


def mappings(value: Any) -> list[dict[str, Any]]:
    """The mappings in what should be a list of them. One that YAML repeats by alias counts once."""
    return (
        list({id(item): item for item in value if isinstance(item, dict)}.values()) if isinstance(value, list) else []
    )


def text_of(value: Any) -> str:
    return value if isinstance(value, str) else ""


def readable(name: str) -> str:
    """`ask_pain-site` or `askPainSite` as words, since learners may hear it in "Do you mean…?"."""
    if " " in name:
        return one_line(name.replace("_", " "))
    return one_line(re.sub(r"[_-]|(?<=[a-z])\.(?=[a-z])|(?<=[a-z])(?=[A-Z][a-z])", " ", name)) or name


def concept_name(words: str) -> str:
    return re.sub(r"[^\w-]+", "_", key_of(words)).strip("_")[:100] or "synonyms"


class Collector:
    """Gathers intents, by the other tool's own ids, into a reading."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.questions: dict[str, Question] = {}
        self._taken = {OUT_OF_SCOPE}
        self._response_keys = {""}
        self._concepts: dict[str, list[str]] = {}

    def question(self, intent: str, text: str, topic: str = "") -> Question:
        """Two intents never become one question, even if their names read the same."""
        if intent not in self.questions:
            stem = unique = one_line(text)[: WORDING_LIMIT - 10]
            number = 1
            while key_of(unique) in self._taken:
                unique = f"{stem} ({(number := number + 1)})"
            self._taken.add(key_of(unique))
            self.questions[intent] = Question(unique, topic=topic)
        return self.questions[intent]

    def change(self, intent: str, **values: Any) -> None:
        self.questions[intent] = replace(self.questions[intent], **values)

    def add_variants(self, intent: str, texts: Iterable[str], place: str) -> None:
        kept = list(self.questions[intent].variants)
        for text in filter(None, map(one_line, texts)):
            if len(text) > WORDING_LIMIT:
                self.note(place, f"the example {quoted(text)} is over {WORDING_LIMIT} characters, and was left out")
            else:
                kept.append(text)
        self.change(intent, variants=tuple(kept))

    def add_responses(self, response_class: str, replies: Iterable[Response]) -> None:
        """A reply keeps its name, if it has one that is free."""
        numbered = unused_names(response_class, self._response_keys)
        for reply in replies:
            name = next(numbered) if key_of(reply.name) in self._response_keys else reply.name
            self._response_keys.add(key_of(name))
            self.reading.package.responses.append(replace(reply, name=name, response_class=response_class))

    def add_concept(self, words: str, members: Iterable[str]) -> str:
        self._concepts.setdefault(name := concept_name(words), []).extend(filter(None, map(one_line, members)))
        return name

    def note(self, place: str, what: str) -> None:
        self.reading.notices.append(f"{place}: {what}.")

    def finish(self) -> Reading:
        self.reading.package.questions = list(self.questions.values())
        self.reading.package.concepts = [Concept(name, tuple(dict.fromkeys(m))) for name, m in self._concepts.items()]
        return self.reading
