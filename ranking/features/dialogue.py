"""The dialogue so far: which questions tend to come next, which were asked already, and which one is expected."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ranking.corpus import Corpus
from ranking.features import Feature
from ranking.loglinear import Floats, Integers

FEATURES = (
    Feature("after_question", "the question before", 0.2),
    Feature("after_recent", "the question before", 0.2),
    Feature("after_response", "the reply before", 0.3),
    Feature("after_match", "what its pattern usually catches", 0.3),
    Feature("same_topic", "staying on the topic", 0.5),
    Feature("asked_before", "having been asked already", 0.0),
    Feature("expected", "following the question that it expects", 3.0, learned=False),
    Feature("unexpected", "following the question that it expects", -6.0, learned=False),
    Feature("offered", "having just been offered", 0.5),
)
RECENT = 4
FADING = 0.7 ** np.arange(RECENT)
SMOOTHING = 5.0
CUE_KINDS = (0, *[1] * RECENT, 2, 3)
"""Which of the first four features each column of cues counts toward."""


@dataclass(frozen=True, slots=True)
class PastTurn:
    """An earlier turn: the questions that it is believed to have asked, and how firmly."""

    questions: tuple[int, ...] = ()
    belief: float = 1.0
    response: str = ""
    offered: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class AuthoredFlow:
    """What the author has said of the order of questions, and of the responses."""

    topics: Integers
    """A number for each question's topic, or -1."""
    follows: Integers
    """Sorted keys, `earlier * questions + later`."""
    responses: Mapping[str, int]
    """Responses with one class and intention share a number."""

    @classmethod
    def of(cls, corpus: Corpus) -> "AuthoredFlow":
        place = {question.key: i for i, question in enumerate(corpus.questions)}
        topic = {"": -1} | {question.topic: i for i, question in enumerate(corpus.questions) if question.topic}
        follows = {
            place[earlier] * len(place) + later
            for later, question in enumerate(corpus.questions)
            for earlier in question.follows
            if earlier in place
        }
        kinds: dict[str, object] = {turn.response: turn.response for d in corpus.dialogues for turn in d.turns}
        kinds |= {each.name: (each.response_class, each.intention) for each in corpus.responses}
        number = {kind: i for i, kind in enumerate(dict.fromkeys(kinds.values()))}
        return cls(
            np.array([topic[question.topic] for question in corpus.questions]),
            np.array(sorted(follows), dtype=np.int64),
            {name: number[kind] for name, kind in kinds.items() if name},
        )

    @cached_property
    def rejoinders(self) -> np.ndarray:
        return np.isin(np.arange(len(self.topics)), self.follows % len(self.topics))

    def cues(self, histories: Sequence[Sequence[PastTurn]], matches: Integers) -> tuple[Integers, Floats]:
        """What may foretell each turn's question, and how firmly, each of shape (turns, RECENT + 3).

        The columns are the last question, the recent ones, the last response and the longest pattern match (-1 for
        none). Each of those four kinds has its own range of numbers.
        """
        size = len(self.topics)
        cues = np.zeros((len(histories), RECENT + 3), dtype=np.int64)
        weights = np.zeros(cues.shape)
        for row, history in enumerate(histories):
            for back, past_turn in enumerate(reversed(history[-RECENT:])):
                if past_turn.questions:
                    cues[row, 1 + back], weights[row, 1 + back] = past_turn.questions[-1], past_turn.belief
            if history and history[-1].response in self.responses:
                cues[row, -2], weights[row, -2] = 3 * size + self.responses[history[-1].response], 1
        cues[:, 0], weights[:, 0] = cues[:, 1], weights[:, 1]
        cues[:, 1:-2] += size
        weights[:, 1:-2] *= FADING / FADING.sum()
        cues[:, -1], weights[:, -1] = 2 * size + np.maximum(matches, 0), matches >= 0
        return cues, weights

    def features(self, candidates: Integers, histories: Sequence[Sequence[PastTurn]]) -> list[Floats]:
        """The features that need no counts, each of the shape of `candidates`: (turns, shortlist)."""
        same_topic, asked, expected, offered = np.zeros((4, *candidates.shape), dtype=np.float32)
        for row, history in enumerate(histories):
            if not history:
                continue
            shortlist, last = candidates[row].tolist(), history[-1]
            beliefs = dict.fromkeys(shortlist, 0.0)
            for past_turn in history:
                for question in past_turn.questions:
                    if question in beliefs:
                        beliefs[question] = past_turn.belief
            asked[row] = list(beliefs.values())
            if last.offered:
                offered[row] = [question in last.offered for question in shortlist]
            for earlier in last.questions:
                if self.topics[earlier] >= 0:
                    same_topic[row] = last.belief * (self.topics[shortlist] == self.topics[earlier])
                if len(self.follows):
                    expected[row] += _find(self.follows, earlier * len(self.topics) + candidates[row]) >= 0
        return [same_topic, asked, expected, self.rejoinders[candidates] & (expected == 0), offered]


@dataclass(frozen=True, eq=False)
class Transitions:
    """How often each question followed each cue, in the annotated dialogues."""

    pairs: Integers
    """Sorted keys, `cue * questions + question`."""
    pair_counts: Floats
    cues: Integers
    cue_counts: Floats
    shares: Floats
    """Each question's share of all turns, smoothed."""

    @classmethod
    def fit(cls, cues: Integers, weights: Floats, questions: Integers, size: int) -> "Transitions":
        asked, held = np.bincount(questions, minlength=size) + 1.0, weights > 0
        pairs, counts = _tally((cues * size + questions[:, None])[held], weights[held])
        return cls(pairs, counts, *_tally(pairs // size, counts[:-1]), asked / asked.sum())

    def features(self, candidates: Integers, cues: Integers, weights: Floats) -> list[Floats]:
        """For each kind of cue, the log of how much likelier it makes each candidate."""
        kinds, shares = np.zeros((4, *candidates.shape)), self.shares[candidates]
        for column in np.flatnonzero(weights.any(axis=0)):
            cue = cues[:, column, None]
            together = self.pair_counts[_find(self.pairs, cue * len(self.shares) + candidates)]
            lift = (together / shares + SMOOTHING) / (self.cue_counts[_find(self.cues, cue)] + SMOOTHING)
            kinds[CUE_KINDS[column]] += weights[:, column, None] * (lift - 1)
        return list(np.log1p(0.99 * kinds))


def _tally(keys: Integers, weights: Floats) -> tuple[Integers, Floats]:
    """The distinct keys and their totals. One more total, 0, stands last for a key that is not found."""
    distinct, places = np.unique(keys.ravel(), return_inverse=True)
    return distinct, np.bincount(places, weights.ravel(), len(distinct) + 1).astype(np.float64)


def _find(keys: Integers, wanted: Integers) -> Integers:
    """The place of each wanted key among the sorted `keys`, or -1."""
    if not len(keys):
        return np.full(wanted.shape, -1)
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, places, -1)
