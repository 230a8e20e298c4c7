"""What a character can say: its responses, grouped into the options that the ranker chooses among."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from ranking.concepts import ConceptIndex
from ranking.corpus import Concept, Condition, Corpus, Intention, Question, Response
from ranking.responses.slots import fact_values, missing_facts
from ranking.responses.vocabulary import name_key

# With nothing learned, a response whose conditions hold beats a plain one, and a disclosure beats "As I said".
CONDITION_HEAD_START = {"after_question": 5.0, "asked_again": 4.0, "fact": 3.5, "first_time": 3.0}


@dataclass(frozen=True, slots=True)
class Option:
    """The responses of a class that share an intention and conditions. They take turns."""

    intention: Intention
    conditions: tuple[Condition, ...]
    responses: tuple[Response, ...]

    @property
    def head_start(self) -> float:
        return sum(CONDITION_HEAD_START[condition.kind] for condition in self.conditions)


def plain_intention(intention: Intention) -> Intention:
    """The same whatever the case and order of its names."""

    def keys(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted({name_key(name) for name in names} - {""}))

    return Intention(
        name_key(intention.topic),
        keys(intention.focus),
        name_key(intention.speech_act),
        name_key(intention.grounding_act),
        keys(intention.attributes),
    )


class Repertoire:
    def __init__(self, corpus: Corpus) -> None:
        self.questions = {question.key: question for question in corpus.questions}
        self.responses = {response.name: response for response in corpus.responses}
        self.facts = fact_values(corpus.facts)
        self.concepts = ConceptIndex(corpus.concepts, corpus.replacements)
        self._corpus = corpus
        plain = {intention: plain_intention(intention) for intention in {r.intention for r in corpus.responses}}
        self.intentions = {name: plain[response.intention] for name, response in self.responses.items()}
        self.missing = {
            name: missing_facts(response.text, self.facts, response.response_class)
            for name, response in self.responses.items()
        }
        self.subjects = frozenset(name for plain in plain.values() for name in (*plain.focus, *plain.attributes))
        """Everything that some response is about, or states."""
        grouped: dict[str, dict[tuple[Intention, frozenset[Condition]], list[Response]]] = {}
        for name, response in self.responses.items():
            alike = (self.intentions[name], frozenset(response.conditions))
            grouped.setdefault(response.response_class, {}).setdefault(alike, []).append(response)
        self.options = {
            response_class: tuple(
                Option(intention, tuple(dict.fromkeys(texts[0].conditions)), tuple(texts))
                for (intention, _), texts in groups.items()
            )
            for response_class, groups in grouped.items()
        }

    def class_of(self, question: str) -> str:
        """Empty for a question that has no class, or that this model lacks."""
        return self.questions[question].response_class if question in self.questions else ""

    def text_of(self, question: str) -> str:
        """The words of the question with this key. Any other name, such as a reserved class's, is its own text."""
        return self.questions[question].text if question in self.questions else question

    def to_json(self) -> dict[str, Any]:
        return {
            "questions": [[q.text, q.topic, q.response_class, q.id] for q in self.questions.values()],
            "responses": [asdict(response) for response in self.responses.values()],
            "concepts": [[c.name, c.members, c.exclusions] for c in self._corpus.concepts],
            "replacements": dict(self._corpus.replacements),
            "facts": self.facts,
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Repertoire":
        corpus = Corpus(
            tuple(Question(text, (), topic, name, id=id) for text, topic, name, id in saved["questions"]),
            responses=tuple(map(_response, saved["responses"])),
            concepts=tuple(Concept(name, tuple(held), tuple(excluded)) for name, held, excluded in saved["concepts"]),
            replacements=saved["replacements"],
            facts=saved["facts"],
        )
        return cls(corpus)


def _response(saved: dict[str, Any]) -> Response:
    parts = saved["intention"]
    return Response(
        saved["name"],
        saved["response_class"],
        saved["text"],
        Intention(**{**parts, "focus": tuple(parts["focus"]), "attributes": tuple(parts["attributes"])}),
        tuple(Condition(**condition) for condition in saved["conditions"]),
        tuple(saved["tags"]),
    )
