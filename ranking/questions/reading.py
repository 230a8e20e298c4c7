"""From texts to the vectors and sparse rows that every feature is computed from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from ranking.encoder import Encoder, Vectors
from ranking.features.terms import count_terms, term_weights, weigh_terms
from ranking.features.words import Vocabulary, Words
from ranking.loglinear import Floats, Integers
from ranking.matrices import indicator, unit_rows
from ranking.questions.examples import Examples
from ranking.questions.lexicon import Lexicon
from ranking.questions.store import VectorStore
from ranking.text import asked_part, exact_key, words_of

Matched = Sequence[int] | None
"""The questions that an outside matcher chose for a text, or None to use the character's own patterns."""

CONTEXT_FADING = (0.25, 0.5, 1.0)
"""The weights of the three texts before a turn, oldest first."""
CACHED_CONTEXTS = 2000
CENTRE_SHRINKAGE = 10
"""So many imagined texts at the origin keep a few real ones from being their own centre."""
EMPHASIS_PRIOR_GAINS, EMPHASIS_PRIOR_TEXTS = 7, 10
"""With no examples, take it that the last question is the better guide in seven texts of ten, as in an interview."""
NO_EMPHASIS_SHARE, EMPHASIS_RANGE = 0.3, 0.4
"""Emphasis starts at this share of the texts, and is full when the share is higher by the range."""


@dataclass(frozen=True, eq=False)
class Readings:
    texts: Sequence[str]
    keys: Sequence[str]
    """The same for texts that differ only in case, punctuation or spelling."""
    vectors: Vectors
    terms: csr_array
    words: Words
    concepts: csr_array
    matches: csr_array

    def take(self, rows: Integers) -> "Readings":
        texts, keys = ([each[row] for row in rows] for each in (self.texts, self.keys))
        return Readings(
            texts,
            keys,
            self.vectors[rows],
            self.terms[rows],
            self.words.take(rows),
            self.concepts[rows],
            self.matches[rows],
        )

    def longest_matches(self) -> Integers:
        """The question whose pattern named most of each text, or -1."""
        if not self.matches.nnz:
            return np.full(len(self.texts), -1)
        return np.where(np.diff(self.matches.indptr) > 0, self.matches.argmax(axis=1), -1)


@dataclass(frozen=True, eq=False)
class Reader:
    lexicon: Lexicon
    store: VectorStore
    vocabulary: Vocabulary
    emphasis: float
    """How much a text's last question counts again, beside the whole text: from 0 to 1."""
    centre: Vectors
    term_weights: Floats
    matches: Mapping[str, tuple[tuple[int, int], ...]]
    """The pattern matches of the training texts, as (question, words named)."""

    @classmethod
    def fit(
        cls,
        lexicon: Lexicon,
        examples: Examples,
        encoder: Encoder | None,
        previous: "Reader | None",
        progress: Callable[[float], None],
    ) -> tuple["Reader", Readings]:
        corrected = {text: lexicon.spell(text) for text in {row.turn.text for row in examples.rows}}
        spelled = [corrected[row.turn.text] for row in examples.rows]
        texts = [lexicon.rewrite(text) for text in spelled]
        asked = [asked_part(text) for text in texts]
        labelled = np.flatnonzero(examples.labelled)
        words = sorted({word for text in {texts[row] for row in labelled} for word in words_of(text)})
        strings = [*words, *texts, *asked, *examples.answers]
        store = VectorStore.fill(strings, encoder, previous.store if previous else None, progress)
        whole = store.look_up(texts)
        emphasis = _emphasis(whole, store.look_up(asked), examples)
        centre = whole[labelled].sum(axis=0) / (len(labelled) + CENTRE_SHRINKAGE)
        known = previous.matches if previous and previous.lexicon.rules == lexicon.rules else {}
        reader = cls(lexicon, store, Vocabulary.of(words, store.look_up(words)), emphasis, centre, np.zeros(0), known)
        matches = {}
        for text in dict.fromkeys(spelled) if len(lexicon.rules.matcher) else ():
            matches[text] = reader._match(text)
            progress(1.0)
        reader = replace(reader, matches=matches)
        place = {row.turn.questions[0]: row.questions[0] for row in examples.rows if row.fold < 0}
        outside = [named_places(row.turn.matched, place) for row in examples.rows]
        readings = reader._read(spelled, texts, outside)
        weights = term_weights(readings.terms[labelled])
        return replace(reader, term_weights=weights), replace(readings, terms=weigh_terms(readings.terms, weights))

    def read(self, texts: Sequence[str], matched: Sequence[Matched] | None = None) -> Readings:
        spelled = [self.lexicon.spell(text) for text in texts]
        readings = self._read(spelled, [self._rewrite(text) for text in spelled], matched or [None] * len(texts))
        return replace(readings, terms=weigh_terms(readings.terms, self.term_weights))

    def vectors(self, texts: Sequence[str]) -> Vectors:
        rewritten = [self._rewrite(self.lexicon.spell(text)) for text in texts]
        return self._vectors(rewritten, [asked_part(text) for text in rewritten])

    def context(self, vectors: Vectors, earlier: Sequence[Sequence[int]]) -> Vectors:
        """What each turn follows: the fading sum of the last few of `vectors`, given as rows, oldest first."""
        context = np.zeros((len(earlier), len(self.centre)), dtype=np.float32)
        for back, fading in enumerate(reversed(CONTEXT_FADING), start=1):
            turns = [turn for turn, rows in enumerate(earlier) if len(rows) >= back]
            context[turns] += fading * unit_rows(vectors[[earlier[turn][-back] for turn in turns]] - self.centre)
        return unit_rows(context)

    def context_after(self, earlier: Sequence[Sequence[str]]) -> Vectors:
        """The `context` of turns whose earlier texts are given."""
        place = {text: row for row, text in enumerate(dict.fromkeys(chain.from_iterable(earlier)))}
        vectors = np.array([self._earlier_vector(text) for text in place], np.float32).reshape(-1, len(self.centre))
        return self.context(vectors, [[place[text] for text in texts] for texts in earlier])

    def _rewrite(self, spelled: str) -> str:
        return self.lexicon.read_new_members(self.lexicon.rewrite(spelled), self.vocabulary.places)

    def _vectors(self, texts: Sequence[str], asked: Sequence[str]) -> Vectors:
        whole = self.store.look_up(texts)
        return unit_rows(whole + self.emphasis * self.store.look_up(asked) if self.emphasis else whole)

    def _read(self, spelled: Sequence[str], texts: Sequence[str], matched: Sequence[Matched]) -> Readings:
        """With `terms` as plain counts."""
        rules = self.lexicon.rules
        asked = [asked_part(text) for text in texts]
        words = {text: words_of(text) for text in {*texts, *asked}}
        concepts = {
            text: sorted(rules.all_concepts.concepts_in(text)) if rules.concept_columns else [] for text in words
        }
        parts = [
            [(text, 1 + self.emphasis)] if last == text else [(text, 1.0), (last, self.emphasis)]
            for text, last in zip(texts, asked, strict=True)
        ]
        sentences = [(words[text], words[last]) for text, last in zip(texts, asked, strict=True)]
        columns = [[rules.concept_columns[name] for name in concepts[text]] for text in texts]
        return Readings(
            texts,
            [exact_key(text) for text in texts],
            self._vectors(texts, asked),
            count_terms([[(words[text], concepts[text], weight) for text, weight in pieces] for pieces in parts]),
            self.vocabulary.read(sentences, 1 / (1 + self.emphasis), self.store.look_up),
            indicator(columns, len(rules.concept_columns)),
            self._matches(spelled, matched, [len(words[text]) for text in texts]),
        )

    def _matches(self, spelled: Sequence[str], matched: Sequence[Matched], lengths: Sequence[int]) -> csr_array:
        found = [
            self._match(text) if outside is None else [(question, length) for question in outside]
            for text, outside, length in zip(spelled, matched, lengths, strict=True)
        ]
        matches = indicator([[question for question, _ in hits] for hits in found], len(self.lexicon.rules.patterns))
        matches.data[:] = [
            min(1, (named + 1) / (size + 1)) for hits, size in zip(found, lengths, strict=True) for _, named in hits
        ]
        return matches

    def _match(self, spelled: str) -> tuple[tuple[int, int], ...]:
        if spelled in self.matches:
            return self.matches[spelled]
        return tuple((match.pattern, match.words) for match in self.lexicon.rules.matcher.match(spelled))

    @cached_property
    def _earlier_vector(self) -> Callable[[str], Vectors]:
        # Each turn of a chat is the context of the next three.
        return lru_cache(maxsize=CACHED_CONTEXTS)(lambda text: self.vectors([text])[0])


def named_places(names: Sequence[str] | None, place: Mapping[str, int]) -> Matched:
    return None if names is None else [place[name] for name in dict.fromkeys(names) if name in place]


def _emphasis(whole: Vectors, asked: Vectors, examples: Examples) -> float:
    """In an interview the last sentence asks ("I see. Where is it?"); at a help desk the first may say it all.

    So count how often the last part is nearer than the whole text to the name of the right question.
    """
    rows = [i for i, row in enumerate(examples.rows) if row.questions and row.fold >= 0]
    gains = ((asked[rows] - whole[rows]) * whole[[examples.rows[row].questions[0] for row in rows]]).sum(axis=1)
    share = ((gains > 0).sum() + EMPHASIS_PRIOR_GAINS) / (np.count_nonzero(gains) + EMPHASIS_PRIOR_TEXTS)
    return float(np.clip((share - NO_EMPHASIS_SHARE) / EMPHASIS_RANGE, 0, 1))
