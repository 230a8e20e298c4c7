"""A trained question ranker."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import accumulate, chain, pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ranking.encoder import EncoderIdentity, Vectors
from ranking.exchange import Exchange, Guess
from ranking.features.dialogue import PastTurn
from ranking.interview.blend import Opinion
from ranking.loglinear import Floats, Integers
from ranking.matrices import filled_columns
from ranking.packing import UNSAVED, Outdated, Part, Schema
from ranking.questions import schema
from ranking.questions.banked import Banked, opinion_of
from ranking.questions.decisions import GUESSES, Ranking, answer_both, decide, settle_offer
from ranking.questions.experts import COLUMN, Experts, Shortlists
from ranking.questions.held_out import Reasons
from ranking.questions.kernel import CHUNK, Points, Ridge
from ranking.questions.near_misses import fits_closely, is_near_miss
from ranking.questions.pooling import pool_of
from ranking.questions.reading import CONTEXT_FADING, Matched, Reader, named_places
from ranking.questions.scorer import Scorer
from ranking.questions.second_opinion import SecondOpinion, reconsider
from ranking.questions.thresholds import Thresholds
from ranking.questions.workings import Workings
from ranking.text import tidy, two_part_readings
from ranking.threads import one_blas_thread

REMEMBERED_TURNS = 200
NEAR_MISS_TRUST = 0.25
"""What is left of a near miss's confidence: too little to offer it."""


@dataclass(frozen=True, eq=False)
class Prepared:
    """Texts with all the evidence that does not depend on earlier guesses. The halves of texts follow the texts."""

    shortlists: Shortlists
    texts: Sequence[str]
    """As they were read."""
    halves: Sequence[range]
    """For each text, the rows of its readings as two questions, in pairs."""


@dataclass(frozen=True, eq=False)
class QuestionRanker:
    """Made by `train_questions`. It never changes, and threads may share it."""

    questions: tuple[str, ...]
    """Their keys."""
    thresholds: Thresholds
    reader: Reader
    ridge: Ridge
    experts: Experts
    scorer: Scorer
    wordings: tuple[str, ...]
    members: csr_array
    """(questions, wordings)"""
    second: SecondOpinion | None
    alike: csr_array
    """(questions, questions): 1 where two pool their confidence."""
    answers: tuple[str, ...]
    banked: Banked | None
    workings: Workings = field(default_factory=Workings, metadata=UNSAVED)

    @property
    def encoders(self) -> tuple[EncoderIdentity, ...]:
        """The encoders that it needs to answer: none, one, or one and a second."""
        stores = [self.reader.store, *([self.second.store] if self.second else [])]
        return tuple(store.encoder for store in stores if store.encoder)

    @property
    def encoder_names(self) -> tuple[str, ...]:
        return tuple(encoder.name for encoder in self.encoders)

    @one_blas_thread()
    def interpret(self, texts: Sequence[str], histories: Sequence[Sequence[Exchange]] | None = None) -> list[Exchange]:
        """What each text asks, given the earlier exchanges of its own dialogue."""
        histories = [()] * len(texts) if histories is None else histories
        if len(histories) != len(texts):
            raise ValueError(f"There are {len(texts)} texts and {len(histories)} histories. Each text needs its own.")
        if not texts:
            return []
        if self.banked:
            return [self._hear(self.banked, *each) for each in zip(texts, histories, strict=True)]
        prepared = self._prepare(
            texts, [[each.text for each in history[-len(CONTEXT_FADING) :]] for history in histories]
        )
        past_turns = [[self._past_turn(each) for each in history[-REMEMBERED_TURNS:]] for history in histories]
        return self._decide(prepared, range(len(texts)), texts, past_turns)

    @one_blas_thread()
    def interpret_dialogues(
        self, dialogues: Sequence[Sequence[str]], matched: Sequence[Sequence[Sequence[str] | None]] | None = None
    ) -> list[list[Exchange]]:
        """Whole dialogues, each turn with the ranker's own earlier guesses. `matched` is each turn's `Turn.matched`."""
        chats: list[list[Exchange]] = [[] for _ in dialogues]
        texts = [text for dialogue in dialogues for text in dialogue]
        if not texts:
            return chats
        earlier = [each[max(0, at - len(CONTEXT_FADING)) : at] for each in dialogues for at in range(len(each))]
        outside = [named_places(names, self._places) for dialogue in matched for names in dialogue] if matched else None
        if self.banked:
            chat_of = [chat for chat, dialogue in zip(chats, dialogues, strict=True) for _ in dialogue]
            for row, (text, chat) in enumerate(zip(texts, chat_of, strict=True)):
                chat.append(self._hear(self.banked, text, chat, outside[row] if outside else None))
            return chats
        prepared = self._prepare(texts, earlier, outside)
        starts = [0, *accumulate(map(len, dialogues))]
        past_turns: list[list[PastTurn]] = [[] for _ in dialogues]
        going = list(range(len(dialogues)))
        for position in range(max(map(len, dialogues))):
            going = [number for number in going if position < len(dialogues[number])]
            rows = [starts[number] + position for number in going]
            histories = [past_turns[number][-REMEMBERED_TURNS:] for number in going]
            for number, exchange in zip(going, self._decide(prepared, rows, texts, histories), strict=True):
                chats[number].append(exchange)
                past_turns[number].append(self._past_turn(exchange))
        return chats

    def vectors(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text. Without an encoder they reflect spelling, not meaning."""
        return self.reader.vectors(texts)

    @one_blas_thread()
    def explain(self, text: str, history: Sequence[Exchange] = ()) -> tuple[str, Reasons]:
        """The best guess's wording that is nearest to the text, and what put that guess ahead of the runner-up."""
        if banked := self.banked:
            winner, *rivals = (self._places[each.question] for each in self._hear(banked, text, history).guesses)
            asks = banked.asks_of(text, self.reader.lexicon)
            heard = banked.listener.hear(asks, banked.listener.state_after(history))
            asking = max(heard, key=lambda each: each.lines[winner])
            reasons = banked.reasons(asking, self._opinions([text], history)[0], winner, next(iter(rivals), None))
        else:
            shortlists, values = self._in_dialogue([text], history)
            order = self.scorer.rank(values, shortlists.closeness)[0][0]
            rival = values[0, order[1]] if len(order) > 1 else np.zeros(values.shape[2])
            winner, reasons = shortlists.questions[0, order[0]], self.scorer.reasons(values[0, order[0]], rival)
        wordings = self._wordings_of(winner)
        return wordings[int((self.vectors(wordings) @ self.vectors([text])[0]).argmax())], reasons

    def with_vectors_of(self, other: "QuestionRanker") -> "QuestionRanker":
        """The same ranker, but quicker on the texts that another, larger one was trained on."""
        reader, second = replace(self.reader, store=self.reader.store.or_larger(other.reader.store)), self.second
        if second and other.second:
            second = replace(second, store=second.store.or_larger(other.second.store))
        return replace(self, reader=reader, second=second)

    def to_arrays(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """The whole ranker as JSON values and plain arrays."""
        described, arrays = SCHEMA.pack(self)
        return {"method": self.method(), "ranker": described}, arrays

    @classmethod
    def from_arrays(cls, meta: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> "QuestionRanker":
        """The inverse of `to_arrays`. An encoder is loaded, and its digest checked, when a text first needs it."""
        if meta["method"] != cls.method():
            raise Outdated("The question ranker was saved with other features or settings. Train it again.")
        return SCHEMA.unpack(meta["ranker"], arrays)

    @staticmethod
    def method() -> dict[str, Any]:
        """Today's parts, features and settings."""
        return schema.method(SCHEMA)

    def _hear(self, banked: Banked, text: str, history: Sequence[Exchange], matched: Matched = None) -> Exchange:
        return banked.interpret(
            text,
            history[-REMEMBERED_TURNS:],
            self.reader.lexicon,
            self.experts.wordings,
            lambda texts: self._opinions(texts, history, matched),
            self._is_near_miss,
            self.thresholds.answer,
        )

    def _opinions(self, texts: Sequence[str], history: Sequence[Exchange], matched: Matched = None) -> list[Opinion]:
        shortlists, values = self._in_dialogue(texts, history, matched)
        order, confidences = self.scorer.rank(values, shortlists.closeness)
        confidences[:, GUESSES:] = 0
        return [
            opinion_of(len(self.questions), shortlists.questions[row, best], values[row, best], confidences[row])
            for row, best in enumerate(order)
        ]

    def _in_dialogue(
        self, texts: Sequence[str], history: Sequence[Exchange], matched: Matched = None
    ) -> tuple[Shortlists, Floats]:
        """The shortlists of texts that all follow one history, and all their features."""
        earlier = [each.text for each in history[-len(CONTEXT_FADING) :]]
        prepared = self._prepare(texts, [earlier] * len(texts), [matched] * len(texts), halved=False)
        past_turns = [self._past_turn(each) for each in history[-REMEMBERED_TURNS:]]
        return prepared.shortlists, self.experts.in_dialogue(prepared.shortlists, [past_turns] * len(texts))

    def _wordings_of(self, question: int) -> list[str]:
        return [self.wordings[row] for row in filled_columns(self.members, question)]

    def _is_near_miss(self, text: str, question: int) -> bool:
        return is_near_miss(text, self._wordings_of(question), self.answers[question])

    def _past_near_miss(self, text: str, guesses: tuple[Guess, ...]) -> tuple[Guess, ...]:
        """Where the best guess is a near miss, a later one that fits takes its place. Otherwise none is sure."""
        if not self._is_near_miss(text, self._places[guesses[0].question]):
            return guesses
        doubted = [Guess(each.question, each.confidence * NEAR_MISS_TRUST) for each in guesses]
        for at, guess in enumerate(guesses[1:], start=1):
            if fits_closely(text, self._wordings_of(self._places[guess.question])):
                rest = [
                    Guess(e.question, e.confidence * (1 - guesses[0].confidence))
                    for e in doubted
                    if e is not doubted[at]
                ]
                return Guess(guess.question, guesses[0].confidence), *rest
        return tuple(doubted)

    def _prepare(
        self,
        texts: Sequence[str],
        earlier: Sequence[Sequence[str]],
        matched: Sequence[Matched] | None = None,
        *,
        halved: bool = True,
    ) -> Prepared:
        halves = [[half for pair in two_part_readings(tidy(text)) if halved for half in pair] for text in texts]
        owners = [*range(len(texts)), *(row for row, readings in enumerate(halves) for _ in readings)]
        everything = [*texts, *chain.from_iterable(halves)]
        outside = [matched[row] if matched else None for row in owners]
        parts, read = [], list[str]()
        for start in range(0, len(everything), CHUNK):
            chunk = slice(start, start + CHUNK)
            readings = self.reader.read(everything[chunk], outside[chunk])
            context = self.reader.context_after([earlier[row] for row in owners[chunk]])
            points = Points.of(readings.vectors, readings.terms, context)
            shortlists = self.experts.shortlist(readings, context, self.ridge.scores(points))
            shortlists = shortlists.with_neighbours(self.ridge.neighbours(points.dense, shortlists.questions))
            if self.second:
                wholes = start + np.arange(len(points)) < len(texts)
                shortlists = reconsider(shortlists, partial(self.second.opinions, readings, points), wholes)
            parts.append(shortlists)
            read += readings.texts
        bounds = accumulate(map(len, halves), initial=len(texts))
        return Prepared(Shortlists.join(parts), read, [range(*pair) for pair in pairwise(bounds)])

    def _decide(
        self, prepared: Prepared, rows: Sequence[int], texts: Sequence[str], histories: Sequence[Sequence[PastTurn]]
    ) -> list[Exchange]:
        wanted = [
            (each, history)
            for row, history in zip(rows, histories, strict=True)
            for each in (row, *prepared.halves[row])
        ]
        shortlists = prepared.shortlists.take([row for row, _ in wanted])
        values = self.experts.in_dialogue(shortlists, [history for _, history in wanted])
        order, confidences = self.scorer.rank(values, shortlists.closeness, pool_of(self.alike, shortlists.questions))
        ranked = best_guesses(self.questions, shortlists.questions, order, confidences)
        exact = values[np.arange(len(order)), order[:, 0], COLUMN["exact"]] > 0
        guesses = [
            each if written else self._past_near_miss(prepared.texts[row], each)
            for (row, _), each, written in zip(wanted, ranked, exact, strict=True)
        ]
        closeness = shortlists.closeness[np.arange(len(order)), order[:, 0]].tolist()
        found = dict(zip((row for row, _ in wanted), map(Ranking, guesses, closeness), strict=True))
        exchanges = []
        for row, history in zip(rows, histories, strict=True):
            text, whole, halves = texts[row], found[row], [found[half] for half in prepared.halves[row]]
            offered = [self.questions[each] for each in history[-1].offered] if history else []
            exchanges.append(
                settle_offer(text, offered, whole.guesses)
                or answer_both(text, whole, halves, self.thresholds)
                or decide(text, whole.guesses, self.thresholds)
            )
        return exchanges

    def _past_turn(self, exchange: Exchange) -> PastTurn:
        named = tuple(self._places[name] for name in exchange.questions if name in self._places)
        belief = exchange.guesses[0].confidence if exchange.guesses else 1.0
        response = exchange.responses[-1] if exchange.responses else ""
        if exchange.decision == "answer":
            return PastTurn(named, belief, response)
        guessed = tuple(self._places[each.question] for each in exchange.guesses[:1] if each.question in self._places)
        # If an offered question has gone since, "the second" no longer says which is meant.
        return PastTurn(guessed, belief, response, named if len(named) == len(exchange.questions) else ())

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.questions)}


SCHEMA = Schema(
    Part(
        "ranker",
        QuestionRanker,
        "questions thresholds reader ridge experts scorer wordings members second alike answers banked",
    ),
    *schema.PARTS,
)


def best_guesses(
    names: Sequence[str], shortlists: Integers, order: Integers, confidences: Floats
) -> list[tuple[Guess, ...]]:
    best = np.take_along_axis(shortlists, order[:, :GUESSES], axis=1).tolist()
    return [
        tuple(Guess(names[question], confidence) for question, confidence in zip(*row, strict=True))
        for row in zip(best, confidences[:, :GUESSES].tolist(), strict=True)
    ]
