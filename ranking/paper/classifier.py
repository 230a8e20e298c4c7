"""The paper's baseline: a multiclass maximum-entropy classifier on the 1- to 3-grams of words and stems."""

import numpy as np
from nltk import ngrams
from scipy.sparse import csr_array

from ranking.loglinear import Candidates, Integers, fit
from ranking.matrices import indicator, row_numbers
from ranking.paper.ranker import Material

L2 = 0.3
"""The penalty is `L2 / 2` times the sum of the squared weights. The paper gives none for this baseline."""


def classify(material: Material, training: Integers, test: Integers) -> Integers:
    """The question of each `test` row. An n-gram has a weight for each question that it was seen with."""
    number: dict[tuple[object, ...], int] = {}
    rows = []
    for levels in zip(material.texts.words.tolist(), material.texts.grams["stem", 1].tolist(), strict=True):
        grams = [
            (level, *gram)
            for level, words in enumerate(levels)
            for size in (1, 2, 3)
            for gram in ngrams([word for word in words if word >= 0], size)
        ]
        rows.append(sorted({number.setdefault(gram, len(number)) for gram in [("bias",), *grams]}))
    present, size = indicator(rows, len(number)), len(material.topics)
    seen = csr_array(present[training].T @ indicator(material.questions[training, None].tolist(), size))
    # From here on a cell holds its own weight's number, from 1.
    seen.data = np.arange(1, seen.nnz + 1)

    def candidates(chosen: Integers) -> Candidates:
        grams = present[chosen]
        weights = seen[grams.indices]
        cells = row_numbers(grams)[row_numbers(weights)] * size + weights.indices, weights.data - 1
        features = csr_array((np.ones(weights.nnz, dtype=np.float32), cells), shape=(len(chosen) * size, seen.nnz))
        return Candidates(np.full(len(chosen), size), sparse=features)

    right = (material.questions[training, None] == np.arange(size)).ravel()
    return candidates(test).best(fit(candidates(training), right, l2=L2, tolerance=1e-3)) % size
