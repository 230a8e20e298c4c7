"""A slower, better encoder reads the texts that the first leaves in doubt, for a character with few examples."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from scipy.sparse import csr_array

from ranking.corpus import Corpus
from ranking.encoder import Encoder
from ranking.features.meaning import Centroids, fit_centroids
from ranking.loglinear import Booleans, Floats, Integers
from ranking.questions.examples import Examples
from ranking.questions.experts import COLUMN, PRIOR, Shortlists, closeness_of, log_kernel
from ranking.questions.kernel import Points, Ridge, fit_ridge
from ranking.questions.reading import Readings
from ranking.questions.store import VectorStore

FEW_TEXTS = 2500
"""Past this many wordings and annotated turns, a second encoder adds little and takes long to read them."""
SURE = 0.9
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
        targets: csr_array,
        previous: "SecondOpinion | None",
        progress: Callable[[float], None],
    ) -> tuple["SecondOpinion", Opinions]:
        """With its opinion of each labelled example, formed without that example's fold."""
        texts = list(compress(readings.texts, examples.labelled))
        store = VectorStore.fill(texts, encoder, previous.store if previous else None, progress)
        vectors = np.zeros((len(points), store.vectors.shape[1]), dtype=np.float32)
        vectors[examples.labelled] = store.look_up(texts)
        ridge, kernel = fit_ridge(points.with_vectors(vectors), targets, examples, lambda _: progress(1))
        held_out = np.zeros((*targets.shape, 3), dtype=np.float32)
        unseen = [examples.folds == fold for fold in (*examples.held_out_folds, None)]
        for rows, centroids in zip(unseen, fit_centroids(vectors, targets, unseen), strict=True):
            held_out[rows] = _opinions(kernel.regression[rows], centroids, vectors[rows])
        return cls(store, ridge, centroids), held_out

    def opinions(self, readings: Readings, points: Points, rows: Integers) -> Opinions:
        vectors = self.store.look_up([readings.texts[row] for row in rows])
        kernel = self.ridge.scores(points.take(rows).with_vectors(vectors))
        return _opinions(kernel.regression, self.centroids, vectors)


def suited_to(corpus: Corpus, encoder: Encoder | None) -> Encoder | None:
    """The encoder, without its `second` if the corpus has too many texts for that, or has a bank."""
    if encoder and encoder.second and (corpus.bank or Examples.of(corpus).labelled.sum() > FEW_TEXTS):
        return replace(encoder, second=None)
    return encoder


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
