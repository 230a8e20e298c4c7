"""The first stage: a shortlist of questions for each text, with the evidence for each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ranking.encoder import Vectors
from ranking.features import Feature, concepts, dialogue, meaning, patterns, words
from ranking.features.concepts import ConceptProfiles
from ranking.features.dialogue import AuthoredFlow, PastTurn, Transitions
from ranking.features.meaning import Centroids, fit_centroids
from ranking.features.patterns import PatternRecords
from ranking.features.words import WordProfiles
from ranking.loglinear import Floats, Integers
from ranking.matrices import indicator
from ranking.questions.examples import Examples
from ranking.questions.kernel import KernelScores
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
TEXT_FEATURES = (
    Feature("kernel", "similar wordings", 2.0),
    Feature("log_kernel", "similar wordings", 1.0),
    Feature("neighbours", "similar wordings", 1.0),
    Feature("exact", "an identical wording", 4.0, learned=False),
    Feature("popularity", "being asked often", 0.0),
    Feature("scarcity", "being asked often", 0.0),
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

    def shortlist(self, readings: Readings, context: Vectors, scores: KernelScores) -> Shortlists:
        kernel = scores.regression
        exact = np.zeros(kernel.shape, dtype=np.float32)
        for row, key in enumerate(readings.keys):
            exact[row, list(self.wordings.get(key, ()))] = 1
        usage = np.log1p(self.turns), (self.turns > 0).any() / (1 + self.turns)
        logarithm = log_kernel(kernel)
        word_features = self.words.features(readings.words)
        columns = [
            kernel,
            logarithm,
            scores.neighbours,
            exact,
            *(np.broadcast_to(each, kernel.shape) for each in usage),
            *meaning.features(self.centroids, self.answers, readings.vectors, context),
            *word_features,
            *self.concepts.features(readings.concepts),
            *self.patterns.features(readings.matches, [kernel, logarithm, usage[0], word_features[0]]),
        ]
        totals = sum(each.prior * column for each, column in zip(TEXT_FEATURES, columns, strict=True) if each.prior)
        totals += POINTED_AT_BONUS * (exact + columns[COLUMN["longest_match"]])
        size = min(SHORTLIST, kernel.shape[1])
        best = np.sort(np.argpartition(-totals, size - 1, axis=1)[:, :size], axis=1)
        rows = np.arange(len(best))[:, None]
        values = np.stack([column[rows, best] for column in columns], axis=-1, dtype=np.float32)
        _level_shared_wordings(values)
        closeness = closeness_of(values, kernel[rows, best], self.centroids.cosines(readings.vectors)[rows, best])
        # The encoder reads every emoji as the same unknown sign, so a text with no word is like nothing but itself.
        wordless = np.diff(readings.words.counts.indptr) == 0
        closeness[wordless] *= values[wordless, :, COLUMN["exact"]]
        values = np.pad(values, [(0, 0), (0, 0), (0, len(SECOND_FEATURES))])
        return Shortlists(best, values, closeness, readings.longest_matches())

    def in_dialogue(self, shortlists: Shortlists, histories: Sequence[Sequence[PastTurn]]) -> Floats:
        """All the features, (texts, shortlist, features)."""
        cues = self.flow.cues(histories, shortlists.matches)
        columns = self.transitions.features(shortlists.questions, *cues)
        columns += self.flow.features(shortlists.questions, histories)
        return np.concatenate([shortlists.values, np.stack(columns, axis=-1, dtype=np.float32)], axis=-1)


def fit_experts(
    examples: Examples, readings: Readings, answers: Vectors, flow: AuthoredFlow, folds: Sequence[int | None]
) -> Iterator[Experts]:
    """The experts that have not seen each of `folds`. For None, they have seen everything."""
    size = len(flow.topics)
    targets = indicator([row.questions for row in examples.rows], size)
    words = readings.words.counts[:, np.flatnonzero(readings.words.places >= 0)]
    past_turns = [PastTurn(row.questions, 1.0, row.turn.response) for row in examples.rows]
    turns = np.flatnonzero(~examples.authored & (targets.sum(axis=1) > 0))
    histories = [past_turns[row - min(examples.rows[row].position or 0, dialogue.RECENT) : row] for row in turns]
    cues, cue_weights = flow.cues(histories, readings.longest_matches()[turns])
    asked = np.array([examples.rows[row].questions[0] for row in turns], dtype=int)
    unseen = [examples.folds == fold for fold in folds]
    for rows, centroids in zip(unseen, fit_centroids(readings.vectors, targets, unseen), strict=True):
        seen = ~rows
        members = csr_array(targets.multiply(seen[:, None]).T)
        members.eliminate_zeros()
        wordings: dict[str, tuple[int, ...]] = {}
        for row in np.flatnonzero(seen & examples.authored).tolist():
            key = readings.keys[row]
            wordings[key] = tuple(sorted({*wordings.get(key, ()), *examples.rows[row].questions}))
        for row in turns[seen[turns]].tolist():
            if not set(wordings.get(readings.keys[row], ())) & set(examples.rows[row].questions):
                wordings.pop(readings.keys[row], None)
        kept = seen[turns]
        yield Experts(
            centroids,
            answers,
            WordProfiles.fit(words, members),
            ConceptProfiles.fit(readings.concepts, members),
            PatternRecords.fit(readings.matches, members),
            flow,
            Transitions.fit(cues[kept], cue_weights[kept], asked[kept], size),
            wordings,
            members @ (~examples.authored).astype(np.float32),
        )


def closeness_of(values: Floats, kernel: Floats, cosines: Floats) -> Floats:
    """From the shortlisted questions' features, kernel scores and cosines to their centroids."""
    evidence = {
        name: values[:, :, COLUMN[name]] for name in ("word_precision", "match_length", "longest_match", "exact")
    }
    evidence |= {"kernel": kernel, "cosine": cosines}
    return np.minimum(sum(weight * evidence[name] for name, weight in CLOSENESS_WEIGHTS.items()), 1)


def log_kernel(scores: Floats) -> Floats:
    return np.log(np.maximum(scores, 0) / LOG_KERNEL_SCALE + LOG_KERNEL_FLOOR)


def _level_shared_wordings(values: Floats) -> None:
    """A wording that an author put under two questions fits both equally, so only the dialogue may part them."""
    exact = values[:, :, COLUMN["exact"]] > 0
    of_the_text = np.array([feature.name != "context_meaning" for feature in TEXT_FEATURES])
    for row in np.flatnonzero(exact.sum(axis=1) > 1):
        shared = np.ix_(exact[row], of_the_text)
        values[row][shared] = values[row][shared].max(axis=0)
