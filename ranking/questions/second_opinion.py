"""A slower, better encoder reads the texts that the first leaves in doubt, for a character with few examples."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from ranking.corpus import Corpus
from ranking.encoder import Encoder
from ranking.features.meaning import CentroidFitter, Centroids
from ranking.loglinear import Booleans, Floats, Integers
from ranking.questions.examples import Examples
from ranking.questions.experts import COLUMN, PRIOR, Shortlists, closeness_of, log_kernel
from ranking.questions.inverse import Inverted
from ranking.questions.kernel import Points, Ridge
from ranking.questions.near_misses import subjects_of
from ranking.questions.reading import Readings
from ranking.questions.regression import Regression
from ranking.questions.store import VectorStore
from ranking.text import word_set, words_of
from ranking.threads import in_parallel

FEW_TEXTS = 2500
"""Past this many wordings and annotated turns, a second encoder adds little and takes long to read them."""
PATIENT_SHARE = 0.25
"""A character is a patient if this share of its questions ask it about a subject of the history bank."""
_ADDRESS = word_set("you your")
SURE = 0.8
"""A text is not read again if, by the starting weights, its best question is this likely."""
FIRST = [COLUMN[name] for name in ("kernel", "log_kernel", "centroid")]
SECOND = [COLUMN[name] for name in ("second_kernel", "second_log_kernel", "second_centroid")]

Opinions = Floats
"""(texts, questions, 3): the kernel score, and the whitened and plain cosines to the centroid."""


@dataclass(frozen=True, eq=False)
class SecondOpinion:
    store: VectorStore
    ridge: Ridge
    centroids: Centroids

    @classmethod
    def fit(
        cls,
        encoder: Encoder,
        examples: Examples,
        readings: Readings,
        points: Points,
        previous: "SecondOpinion | None",
        earlier: Inverted | None,
        progress: Callable[[float], None],
    ) -> tuple["SecondOpinion", Opinions, Inverted]:
        """With its opinion of each labelled example, formed without that example's fold."""
        texts = list(compress(readings.texts, examples.labelled))
        store = VectorStore.fill(texts, encoder, previous.store if previous else None, progress)
        vectors = np.zeros((len(points), store.vectors.shape[1]), dtype=np.float32)
        vectors[examples.labelled] = store.look_up(texts)
        regression = Regression(points.with_vectors(vectors), examples, earlier, lambda _: progress(1))
        held_out = np.zeros((*examples.targets.shape, 3), dtype=np.float32)
        fitter = CentroidFitter(vectors, examples.targets)

        def leave_out(fold: int) -> None:
            rows = np.flatnonzero(examples.folds == fold)
            held_out[rows] = _opinions(regression.scores_without(fold), fitter.without(rows), vectors[rows])

        for _ in in_parallel(leave_out, examples.held_out_folds):
            progress(1)
        return cls(store, regression.ridge, fitter.without(np.zeros(0, int))), held_out, regression.inverted

    def opinions(self, readings: Readings, points: Points, rows: Integers) -> Opinions:
        vectors = self.store.look_up([readings.texts[row] for row in rows])
        kernel = self.ridge.scores(points.take(rows).with_vectors(vectors))
        return _opinions(kernel, self.centroids, vectors)


def _needs_second(corpus: Corpus) -> bool:
    """It adds nothing for a patient, with a bank or without, or for a character with many texts."""
    written = sum(1 + len(question.variants) for question in corpus.questions)
    annotated = sum(bool(turn.questions) or turn.out_of_scope for each in corpus.dialogues for turn in each.turns)
    return not corpus.bank and written + annotated <= FEW_TEXTS and not _is_a_patient(corpus)


def _is_a_patient(corpus: Corpus) -> bool:
    personal = (each.text for each in corpus.questions if not _ADDRESS.isdisjoint(words_of(each.text)))
    return sum(bool(subjects_of(text)) for text in personal) >= PATIENT_SHARE * len(corpus.questions)


def suited_to(corpus: Corpus, encoder: Encoder | None) -> Encoder | None:
    """The encoder, without its `second` unless the corpus needs one."""
    return replace(encoder, second=None) if encoder and encoder.second and not _needs_second(corpus) else encoder


def reconsider(
    shortlists: Shortlists, ask: Callable[[Integers], Opinions], among: Booleans | bool = True
) -> Shortlists:
    """Add how the second opinion differs from the first. `ask` is given the rows in doubt, if there are any."""
    totals = shortlists.values @ PRIOR[: shortlists.values.shape[2]]
    best_shares = 1 / np.exp(totals - totals.max(axis=1, keepdims=True)).sum(axis=1)
    # An author's own wording is never in doubt, and if two questions share it only the dialogue may part them.
    rows = np.flatnonzero(among & (best_shares < SURE) & ~shortlists.values[:, :, COLUMN["exact"]].any(axis=1))
    rows = rows[shortlists.closeness[rows].any(axis=1)]
    if not len(rows):
        return shortlists
    opinions = np.take_along_axis(ask(rows), shortlists.questions[rows, :, None], axis=1)
    kernel, whitened, plain = np.moveaxis(opinions, -1, 0)
    doubted = shortlists.values[rows]
    doubted[:, :, SECOND] = np.stack([kernel, log_kernel(kernel), whitened], axis=-1) - doubted[:, :, FIRST]
    values, closeness = shortlists.values.copy(), shortlists.closeness.copy()
    values[rows], closeness[rows] = doubted, closeness_of(doubted, kernel, plain)
    return replace(shortlists, values=values, closeness=closeness)


def _opinions(kernel: Floats, centroids: Centroids, vectors: Floats) -> Opinions:
    return np.stack([kernel, centroids.whitened_cosines(vectors), centroids.cosines(vectors)], axis=-1)
