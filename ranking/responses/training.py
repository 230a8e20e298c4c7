"""Trains the response ranker on the turns that name their response."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ranking.corpus import CLARIFY_CLASS, FALLBACK_CLASS, Corpus, Dialogue, Turn
from ranking.exchange import Exchange
from ranking.responses.choice import Chooser
from ranking.responses.picks import remember_picks
from ranking.responses.ranker import ResponseRanker
from ranking.responses.repertoire import Repertoire
from ranking.responses.situation import Observer, asked_in, known_evidence, labelled_exchange
from ranking.responses.tagger import UNTRAINED, train_tagger
from ranking.responses.weights import Example, train_weights


@dataclass(frozen=True, slots=True)
class LabelledTurn:
    dialogue: int
    number: int
    """Its place in the dialogue, from 0."""
    turn: Turn
    question: str
    """The question that its response answers."""
    history: tuple[Exchange, ...]


def train_responses(corpus: Corpus) -> ResponseRanker:
    observer = train_observer(Repertoire(corpus), corpus.dialogues)
    return ResponseRanker(observer, train_chooser(observer.repertoire, examples_in(observer, corpus.dialogues)))


def train_chooser(repertoire: Repertoire, examples: list[Example], *, needs_facts: bool = True) -> Chooser:
    return Chooser(repertoire, train_weights(repertoire, examples), remember_picks(examples), needs_facts)


def train_observer(repertoire: Repertoire, dialogues: Iterable[Dialogue]) -> Observer:
    """Where sheets give `focus` and `known`, learn to derive them."""
    observer = Observer(repertoire, UNTRAINED, UNTRAINED)
    focus, known = [], []
    for dialogue in dialogues:
        if not any(turn.focus or turn.known for turn in dialogue.turns):
            continue
        history: list[Exchange] = []
        for turn in dialogue.turns:
            exchange = labelled_exchange(turn)
            situation = observer.situation(exchange, asked_in(exchange)[0], history)
            if turn.focus is not None:
                focus.append((situation.evidence, situation.focus))
            if turn.known is not None:
                known.append((known_evidence(situation.evidence, situation.focus), situation.known))
            history.append(observer.observe(exchange, history))
    return Observer(repertoire, train_tagger(focus), train_tagger(known))


def labelled_turns(observer: Observer, numbered: Iterable[tuple[int, Dialogue]]) -> Iterator[LabelledTurn]:
    """The turns that name a response which the character has, each with the earlier rows in full."""
    responses = observer.repertoire.responses
    for place, dialogue in numbered:
        last = max((number for number, turn in enumerate(dialogue.turns) if turn.response in responses), default=-1)
        history: list[Exchange] = []
        for number, turn in enumerate(dialogue.turns[: last + 1]):
            if turn.response in responses:
                question = _question_answered(observer.repertoire, turn)
                yield LabelledTurn(place, number, turn, question, tuple(history))
            history.append(observer.observe(labelled_exchange(turn), history))


def examples_in(observer: Observer, dialogues: Iterable[Dialogue]) -> list[Example]:
    return [
        Example(observer.situation(labelled_exchange(one.turn), one.question, one.history), one.turn.response)
        for one in labelled_turns(observer, enumerate(dialogues))
    ]


def _question_answered(repertoire: Repertoire, turn: Turn) -> str:
    response_class = repertoire.responses[turn.response].response_class
    if response_class in (CLARIFY_CLASS, FALLBACK_CLASS, *repertoire.bank_replies):
        return response_class
    asked = turn.questions or repertoire.questions
    leading_there = (question for question in asked if repertoire.class_of(question) == response_class)
    return next(leading_there, turn.questions[0] if turn.questions else "")
