"""The first stage: a shortlist of questions for each text, with the evidence for each."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ranking.encoder import Vectors
from ranking.features import Feature, concepts, dialogue, meaning, patterns, words
from ranking.features.concepts import ConceptProfiles
from ranking.features.dialogue import AuthoredFlow, PastTurn, Transitions
from ranking.features.meaning import Centroids
from ranking.features.patterns import PatternRecords
from ranking.features.words import WordProfiles
from ranking.loglinear import Floats, Integers
from ranking.questions.reading import Readings

SHORTLIST = 20
POINTED_AT_BONUS = 20
"""More than any other evidence adds up to, so that what a pattern or a wording points at is always shortlisted."""
CLOSENESS_WEIGHTS = {
    "kernel": 0.5,
    "cosine": 0.3,
    "word_precision": 0.2,
    "match_length": 0.25,
    "longest_match": 0.12,
    "exact": 1.0,
}
"""The first three make a weighted mean. A pattern's match adds to it, and an identical wording fills it."""
LOG_KERNEL_SCALE, LOG_KERNEL_FLOOR = 0.2, 0.1
"""The logarithm tells small kernel scores apart. It is about 0 at the scale, and the floor keeps it finite."""
USAGE_FEATURES = (Feature("popularity", "being asked often", 0.0), Feature("scarcity", "being asked often", 0.0))
TEXT_FEATURES = (
    Feature("kernel", "similar wordings", 2.0),
    Feature("log_kernel", "similar wordings", 1.0),
    Feature("neighbours", "similar wordings", 1.0),
    Feature("exact", "an identical wording", 4.0, learned=False),
    *USAGE_FEATURES,
    *meaning.FEATURES,
    *words.FEATURES,
    *concepts.FEATURES,
    *patterns.FEATURES,
)
# How a second opinion differs from the first, or 0. With these weights it starts with four fifths of the say.
SECOND_FEATURES = (
    Feature("second_kernel", "a closer reading", 1.6),
    Feature("second_log_kernel", "a closer reading", 0.8),
    Feature("second_centroid", "a closer reading", 4.8),
)
FEATURES = (*TEXT_FEATURES, *SECOND_FEATURES, *dialogue.FEATURES)
PRIOR = np.array([feature.prior for feature in FEATURES])
COLUMN = {feature.name: column for column, feature in enumerate(FEATURES)}


@dataclass(frozen=True, eq=False)
class Shortlists:
    questions: Integers
    """(texts, shortlist)"""
    values: Floats
    """(texts, shortlist, features). Those of the dialogue come last, once it is known."""
    closeness: Floats
    """(texts, shortlist): how like the question the text is, on a scale that is the same for every character."""
    matches: Integers

    def take(self, rows: Integers | Sequence[int]) -> "Shortlists":
        return Shortlists(self.questions[rows], self.values[rows], self.closeness[rows], self.matches[rows])

    def with_neighbours(self, neighbours: Floats) -> "Shortlists":
        """That feature is too dear to work out for every question. This fills it in, in place."""
        self.values[:, :, COLUMN["neighbours"]] = neighbours
        _level_shared_wordings(self.values)
        return self

    @classmethod
    def join(cls, parts: Sequence["Shortlists"]) -> "Shortlists":
        columns = zip(*((each.questions, each.values, each.closeness, each.matches) for each in parts), strict=True)
        return cls(*map(np.concatenate, columns))


@dataclass(frozen=True, eq=False)
class Experts:
    centroids: Centroids
    answers: Vectors
    words: WordProfiles
    concepts: ConceptProfiles
    patterns: PatternRecords
    flow: AuthoredFlow
    transitions: Transitions
    wordings: Mapping[str, tuple[int, ...]]
    """The questions under which the author wrote each wording, unless an annotated turn disputes it."""
    turns: Floats
    """How many annotated turns ask each question."""

    def shortlist(self, readings: Readings, context: Vectors, kernel: Vectors) -> Shortlists:
        """`kernel` is the regression's scores. The result still needs `with_neighbours`."""
        exact = np.zeros(kernel.shape, dtype=np.float32)
        for row, key in enumerate(readings.keys):
            if key in self.wordings:
                exact[row, list(self.wordings[key])] = 1
        usage = np.log1p(self.turns), (self.turns > 0).any() / (1 + self.turns)
        logarithm = log_kernel(kernel)
        word_features = self.words.features(readings.words)
        columns = {"kernel": kernel, "log_kernel": logarithm, "exact": exact}
        columns |= _named(USAGE_FEATURES, (np.broadcast_to(each, kernel.shape) for each in usage))
        columns |= _named(meaning.FEATURES, meaning.features(self.centroids, self.answers, readings.vectors, context))
        columns |= _named(words.FEATURES, word_features)
        # Most characters have neither concepts nor patterns, and then those features are all 0.
        if readings.concepts.nnz:
            columns |= _named(concepts.FEATURES, self.concepts.features(readings.concepts))
        if readings.matches.nnz or self.patterns.silence.any():
            others = [kernel, logarithm, usage[0], word_features[0]]
            columns |= _named(patterns.FEATURES, self.patterns.features(readings.matches, others))
        totals = POINTED_AT_BONUS * (exact + columns.get("longest_match", 0))
        for name, column in columns.items():
            if prior := FEATURES[COLUMN[name]].prior:
                totals += prior * column
        size = min(SHORTLIST, kernel.shape[1])
        best = np.sort(np.argpartition(-totals, size - 1, axis=1)[:, :size], axis=1)
        rows = np.arange(len(best))[:, None]
        values = np.zeros((*best.shape, len(TEXT_FEATURES) + len(SECOND_FEATURES)), dtype=np.float32)
        for name, column in columns.items():
            values[:, :, COLUMN[name]] = column[rows, best]
        _level_shared_wordings(values)
        closeness = closeness_of(values, kernel[rows, best], self.centroids.cosines(readings.vectors)[rows, best])
        # The encoder reads every emoji as the same unknown sign, so a text with no word is like nothing but itself.
        wordless = np.diff(readings.words.counts.indptr) == 0
        closeness[wordless] *= values[wordless, :, COLUMN["exact"]]
        return Shortlists(best, values, closeness, readings.longest_matches())

    def in_dialogue(self, shortlists: Shortlists, histories: Sequence[Sequence[PastTurn]]) -> Floats:
        """All the features, (texts, shortlist, features)."""
        cues = self.flow.cues(histories, shortlists.matches)
        columns = self.transitions.features(shortlists.questions, *cues)
        columns += self.flow.features(shortlists.questions, histories)
        return np.concatenate([shortlists.values, np.stack(columns, axis=-1, dtype=np.float32)], axis=-1)


def closeness_of(values: Floats, kernel: Floats, cosines: Floats) -> Floats:
    """From the shortlisted questions' features, kernel scores and cosines to their centroids."""
    evidence = {
        name: values[:, :, COLUMN[name]] for name in ("word_precision", "match_length", "longest_match", "exact")
    }
    evidence |= {"kernel": kernel, "cosine": cosines}
    return np.minimum(sum(weight * evidence[name] for name, weight in CLOSENESS_WEIGHTS.items()), 1)


def log_kernel(scores: Floats) -> Floats:
    return np.log(np.maximum(scores, 0) / LOG_KERNEL_SCALE + LOG_KERNEL_FLOOR)


def _named(features: Sequence[Feature], columns: Iterable[Floats]) -> dict[str, Floats]:
    return {feature.name: column for feature, column in zip(features, columns, strict=True)}


def _level_shared_wordings(values: Floats) -> None:
    """A wording that an author put under two questions fits both equally, so only the dialogue may part them."""
    exact = values[:, :, COLUMN["exact"]] > 0
    of_the_text = np.arange(values.shape[2]) != COLUMN["context_meaning"]
    for row in np.flatnonzero(exact.sum(axis=1) > 1):
        shared = np.ix_(exact[row], of_the_text)
        values[row][shared] = values[row][shared].max(axis=0)
