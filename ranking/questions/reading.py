"""From texts to the vectors and sparse rows that every feature is computed from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import chain, compress

import numpy as np
from scipy.sparse import csr_array

from ranking.encoder import Encoder, Vectors
from ranking.features.terms import SMALL_WORD_WEIGHT, count_terms, weigh_terms
from ranking.features.words import Vocabulary, Words
from ranking.interview.clauses import whole_and_last
from ranking.loglinear import Integers
from ranking.matrices import indicator, unit_rows
from ranking.questions.examples import Examples
from ranking.questions.lexicon import Lexicon
from ranking.questions.store import VectorStore
from ranking.text import Parsed, parse

Matched = Sequence[int] | None
"""The questions that an outside matcher chose for a text, or None to use the character's own patterns."""

CONTEXT_FADING = (0.25, 0.5, 1.0)
"""The weights of the three texts before a turn, oldest first."""
CACHED_CONTEXTS = 2000
EMPHASIS_PRIOR_GAINS, EMPHASIS_PRIOR_TEXTS = 7, 10
"""With no examples, take it that the last question is the better guide in seven texts of ten, as in an interview."""
NO_EMPHASIS_SHARE, EMPHASIS_RANGE = 0.3, 0.4
"""Emphasis starts at this share of the texts, and is full when the share is higher by the range."""
EMPHASIS_STEPS = 4
"""It moves in steps, so that an edit seldom changes every text's vector."""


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
    matches: Mapping[str, tuple[tuple[int, int], ...]]
    """The pattern matches of the training texts, as (question, words named)."""
    by_clauses: bool
    """With a bank, the encoder is given the very strings that the listener gives it, and so has half the work."""

    @classmethod
    def fit(
        cls,
        lexicon: Lexicon,
        examples: Examples,
        encoder: Encoder | None,
        previous: "Reader | None",
        progress: Callable[[float], None],
        *,
        by_clauses: bool,
    ) -> tuple["Reader", Readings]:
        spelled = {text: lexicon.spell(text) for text in dict.fromkeys(row.turn.text for row in examples.rows)}
        rewritten = {text: parse(lexicon.rewrite(text)) for text in dict.fromkeys(spelled.values())}
        parsed = [rewritten[spelled[row.turn.text]] for row in examples.rows]
        texts, asked = _to_encode(parsed, by_clauses)
        words = sorted({word for each in compress(parsed, examples.labelled) for word in each.words})
        strings = [*words, *texts, *asked, *examples.answers]
        store = VectorStore.fill(strings, encoder, previous.store if previous else None, progress)
        known = previous.matches if previous and previous.lexicon.rules == lexicon.rules else {}
        vocabulary = Vocabulary.of(words, store.look_up(words))
        reader = cls(lexicon, store, vocabulary, _emphasis(store, texts, asked, examples), known, by_clauses)
        matches = {}
        for text in rewritten if len(lexicon.rules.matcher) else ():
            matches[text] = reader._match(text)
            progress(1.0)
        reader = replace(reader, matches=matches)
        place = {row.turn.questions[0]: row.questions[0] for row in examples.rows if row.fold < 0}
        outside = [named_places(row.turn.matched, place) for row in examples.rows]
        return reader, reader._read([spelled[row.turn.text] for row in examples.rows], parsed, outside)

    def read(self, texts: Sequence[str], matched: Sequence[Matched] | None = None) -> Readings:
        spelled = [self.lexicon.spell(text) for text in texts]
        return self._read(spelled, [self._parse(text) for text in spelled], matched or [None] * len(texts))

    def vectors(self, texts: Sequence[str]) -> Vectors:
        return self._vectors([self._parse(self.lexicon.spell(text)) for text in texts])

    def context_after(self, earlier: Sequence[Sequence[str]]) -> Vectors:
        """The context of turns whose earlier texts are given."""
        place = {text: row for row, text in enumerate(dict.fromkeys(chain.from_iterable(earlier)))}
        vectors = np.array([self._earlier_vector(text) for text in place], np.float32)
        return context_of(
            vectors.reshape(-1, self.store.vectors.shape[1]), [[place[text] for text in texts] for texts in earlier]
        )

    def _parse(self, spelled: str) -> Parsed:
        return parse(self.lexicon.read_new_members(self.lexicon.rewrite(spelled), self.vocabulary.places))

    def _vectors(self, parsed: Sequence[Parsed]) -> Vectors:
        texts, asked = _to_encode(parsed, self.by_clauses)
        vectors = self.store.look_up(texts)
        if self.emphasis and (rows := [row for row, text in enumerate(texts) if asked[row] != text]):
            vectors[rows] += self.emphasis * self.store.look_up([asked[row] for row in rows])
        return unit_rows(vectors)

    def _read(self, spelled: Sequence[str], parsed: Sequence[Parsed], matched: Sequence[Matched]) -> Readings:
        rules = self.lexicon.rules

        @cache
        def concepts(text: str) -> list[str]:
            return sorted(rules.all_concepts.concepts_in(text)) if rules.concept_columns else []

        def parts(each: Parsed) -> list[tuple[Sequence[str], list[str], float]]:
            if each.asked == each.text:
                return [(each.words, concepts(each.text), 1 + self.emphasis)]
            return [(each.words, concepts(each.text), 1.0), (each.asked_words, concepts(each.asked), self.emphasis)]

        columns = [[rules.concept_columns[name] for name in concepts(each.text)] for each in parsed]
        sentences = [(each.words, each.asked_words) for each in parsed]
        return Readings(
            [each.text for each in parsed],
            [each.key for each in parsed],
            self._vectors(parsed),
            weigh_terms(count_terms([parts(each) for each in parsed], SMALL_WORD_WEIGHT)),
            self.vocabulary.read(sentences, 1 / (1 + self.emphasis), self.store.look_up),
            indicator(columns, len(rules.concept_columns)),
            self._matches(spelled, matched, [len(each.words) for each in parsed]),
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
        matcher = self.lexicon.rules.matcher
        return tuple((match.pattern, match.words) for match in matcher.match(spelled)) if len(matcher) else ()

    @cached_property
    def _earlier_vector(self) -> Callable[[str], Vectors]:
        # Each turn of a chat is the context of the next three.
        return lru_cache(maxsize=CACHED_CONTEXTS)(lambda text: self.vectors([text])[0])


def context_of(vectors: Vectors, earlier: Sequence[Sequence[int]]) -> Vectors:
    """What each turn follows: the fading sum of the last few of `vectors`, given as rows, oldest first."""
    recent = [rows[-len(CONTEXT_FADING) :] for rows in earlier]
    weights = indicator(recent, len(vectors))
    weights.data[:] = [fading for rows in recent for fading in CONTEXT_FADING[len(CONTEXT_FADING) - len(rows) :]]
    return unit_rows(weights @ vectors)


def named_places(names: Sequence[str] | None, place: Mapping[str, int]) -> Matched:
    return None if names is None else [place[name] for name in dict.fromkeys(names) if name in place]


def _to_encode(parsed: Sequence[Parsed], by_clauses: bool) -> tuple[list[str], list[str]]:
    """Each text, and its last question."""
    pairs = [whole_and_last(each.text) if by_clauses else (each.text, each.asked) for each in parsed]
    return [whole for whole, _ in pairs], [last for _, last in pairs]


def _emphasis(store: VectorStore, texts: Sequence[str], asked: Sequence[str], examples: Examples) -> float:
    """In an interview the last sentence asks ("I see. Where is it?"); at a help desk the first may say it all.

    So count how often the last part is nearer than the whole text to the name of the right question.
    """
    rows = [i for i, row in enumerate(examples.rows) if row.questions and row.fold >= 0 and asked[i] != texts[i]]
    shifts = store.look_up([asked[row] for row in rows]) - store.look_up([texts[row] for row in rows])
    names = store.look_up(texts[: len(examples.answers)])
    gains = np.einsum("ij,ij->i", shifts, names[[examples.rows[row].questions[0] for row in rows]])
    share = ((gains > 0).sum() + EMPHASIS_PRIOR_GAINS) / (np.count_nonzero(gains) + EMPHASIS_PRIOR_TEXTS)
    return round(EMPHASIS_STEPS * float(np.clip((share - NO_EMPHASIS_SHARE) / EMPHASIS_RANGE, 0, 1))) / EMPHASIS_STEPS
