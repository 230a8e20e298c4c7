"""What is known when a reply must be chosen. It is built without the turn's own reply, so that cannot leak."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ranking.corpus import CLARIFY_CLASS, FALLBACK_CLASS, Condition, Intention, Turn
from ranking.exchange import Exchange, Guess
from ranking.responses.repertoire import Repertoire
from ranking.responses.tagger import Tagger
from ranking.responses.vocabulary import name_key

_MAX_WORDS = 100


@dataclass(frozen=True, slots=True)
class Situation:
    question: str
    """The key of the question to answer; on a `clarify` or `fallback`, the name of that class."""
    question_text: str
    topic: str
    words: tuple[str, ...]
    history: Sequence[Exchange]
    asked: Counter[str]
    said: Counter[str]
    last_intention: Intention
    known_before: frozenset[str]
    evidence: tuple[str, ...]
    """Features of the words and of the dialogue so far, each as `kind:value`."""
    focus: frozenset[str]
    known: frozenset[str]

    @property
    def times_asked(self) -> int:
        return self.asked[self.question]


def asked_in(exchange: Exchange) -> tuple[str, ...]:
    """A clarification or fallback asks no question, but its class can be met for the first time, or again."""
    if exchange.decision == "answer" and exchange.questions:
        return exchange.questions
    if exchange.acts:
        return (f"({exchange.acts[0]})",)
    return (CLARIFY_CLASS if exchange.decision == "clarify" and exchange.questions else FALLBACK_CLASS,)


def labelled_exchange(turn: Turn) -> Exchange:
    """A turn as its labels describe it."""
    return Exchange(
        turn.text,
        tuple(Guess(question, 1.0) for question in turn.questions),
        "answer" if turn.questions else "fallback",
        turn.questions,
        responses=(turn.response,) if turn.response else (),
        focus=turn.focus,
        known=turn.known,
    )


def describe_intention(intention: Intention) -> str:
    parts = (intention.speech_act, intention.grounding_act, intention.topic, *intention.focus)
    return " ".join(filter(None, parts))


@dataclass(frozen=True, slots=True)
class Observer:
    """Derives a turn's focus and what is known, unless the exchange already carries them."""

    repertoire: Repertoire
    focus_tagger: Tagger
    known_tagger: Tagger

    def situation(self, exchange: Exchange, question: str, history: Sequence[Exchange]) -> Situation:
        repertoire = self.repertoire
        text, known_before = repertoire.text_of(question), self._known_after(history)
        words = tuple(repertoire.concepts.words(exchange.text)[:_MAX_WORDS])
        asked = Counter(name for earlier in history for name in asked_in(earlier))
        asked[FALLBACK_CLASS] += sum(bool(earlier.unanswered) for earlier in history)
        said = Counter(name for earlier in history for name in earlier.responses)
        last_replies = history[-1].responses if history else ()
        last = repertoire.intentions.get(last_replies[-1], Intention()) if last_replies else Intention()
        evidence = [
            "always:",
            f"question:{question}",
            f"asked:{min(asked[question], 2)}",
            f"wording:{' '.join(words)}",
            *(f"word:{word}" for word in words),
            *(f"word:{first} {second}" for first, second in pairwise(words)),
            *(f"after:{name}" for name in (asked_in(history[-1]) if history else ("",))),
            *(f"known before:{name}" for name in sorted(known_before)),
        ]
        if last != Intention():
            evidence += [f"last reply:{describe_intention(last)}", f"last act:{last.speech_act}"]
            evidence += [f"last subject:{name}" for name in (*last.focus, *last.attributes)]
        topic = name_key(repertoire.questions[question].topic) if question in repertoire.questions else ""
        evidence = list(dict.fromkeys(evidence))
        if exchange.focus is None:
            focus = self.focus_tagger.revise(self._mentioned(words, text) | ({topic} - {""}), evidence)
        else:
            focus = _keys(exchange.focus)
        if exchange.known is None:
            stated = known_before | (focus & repertoire.subjects) | set(self._stated(last_replies))
            known = self.known_tagger.revise(stated, known_evidence(evidence, focus))
        else:
            known = _keys(exchange.known)
        return Situation(
            question, text, topic, words, history, asked, said, last, known_before, tuple(evidence), focus, known
        )

    def observe(self, exchange: Exchange, history: Sequence[Exchange]) -> Exchange:
        """The exchange with its `focus` and `known` filled in."""
        if exchange.focus is not None and exchange.known is not None:
            return exchange
        return observed(exchange, [self.situation(exchange, question, history) for question in asked_in(exchange)])

    def _known_after(self, history: Sequence[Exchange]) -> frozenset[str]:
        """What the last exchange says is known; for a history that does not say, what it would have said."""
        if not history:
            return frozenset()
        if history[-1].known is not None:
            return _keys(history[-1].known)
        if not self.repertoire.subjects and not self.known_tagger.labels:
            return frozenset()
        filled: list[Exchange] = []
        for earlier in history:
            filled.append(self.observe(earlier, filled))
        return _keys(filled[-1].known or ())

    def _mentioned(self, words: Sequence[str], question: str) -> frozenset[str]:
        """The concepts in the text, and the responses' subjects that the text or its question names."""
        concepts, subjects = self.repertoire.concepts, self.repertoire.subjects
        found = {name_key(name) for tag in concepts.tag_words(words) for name in tag.concepts}
        if subjects:
            for spoken in (words, concepts.words(question)):
                found |= subjects & {"_".join(spoken[at : at + n]) for n in (1, 2, 3) for at in range(len(spoken))}
            found |= subjects & _keys(concepts.concepts_in(question))
        return frozenset(found)

    def _stated(self, responses: Iterable[str]) -> list[str]:
        intentions = self.repertoire.intentions
        return [attribute for name in responses if name in intentions for attribute in intentions[name].attributes]


def observed(exchange: Exchange, situations: Sequence[Situation]) -> Exchange:
    focus = tuple(sorted({name for situation in situations for name in situation.focus}))
    known = tuple(sorted({name for situation in situations for name in situation.known}))
    return replace(exchange, focus=focus, known=known)


def known_evidence(evidence: Iterable[str], focus: Iterable[str]) -> list[str]:
    """What becomes known depends on the state and the turn's focus, whatever the wording."""
    state = [feature for feature in evidence if not feature.startswith("word")]
    return state + [f"focus:{name}" for name in sorted(focus)]


def holds(condition: Condition, situation: Situation, repertoire: Repertoire) -> bool:
    if condition.kind == "first_time":
        return not situation.times_asked
    if condition.kind == "asked_again":
        return situation.times_asked > 0
    if condition.kind == "after_question":
        return situation.asked[condition.subject] > 0
    value = repertoire.facts.get(name_key(condition.subject), "")
    return bool(value) and name_key(condition.value) in ("", name_key(value))


def _keys(names: Iterable[str]) -> frozenset[str]:
    return frozenset(map(name_key, names)) - {""}
