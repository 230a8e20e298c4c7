"""What a character can say: its responses, grouped into the options that the ranker chooses among."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from ranking.bank import bank_of
from ranking.concepts import ConceptIndex
from ranking.corpus import Condition, Corpus, Intention, Response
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
        self.content = replace(corpus, dialogues=())
        self.bank = bank_of(corpus) if corpus.bank else None
        self.bank_replies = self.bank.replies if self.bank else {}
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
