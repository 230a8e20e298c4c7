"""N-gram precision and recall, plain and weighted."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ranking.loglinear import Floats, Integers
from ranking.paper.pairs import Masks, Pairs, Texts, matched_grams

Weights = Mapping[int, Sequence[Floats]]
"""For each n, one or more weightings of the n-gram that starts at each word of each text."""


def unweighted(texts: Texts, sizes: Iterable[int]) -> Weights:
    lengths = (texts.words >= 0).sum(axis=1, keepdims=True)
    return {size: [(np.arange(texts.words.shape[1]) + size <= lengths).astype(np.float32)] for size in sizes}


def weighted(texts: Texts, level: str, variants: Integers, questions: Integers) -> Weights:
    """By IDF, with a question and its variants as a document, and by information content."""
    weights = {}
    for size in (1, 2):
        grams = texts.grams[level, size]
        documents = questions.max() + 1
        holders = np.unique((grams[variants].astype(np.int64) * documents + questions[:, None])[grams[variants] >= 0])
        counts = np.bincount(holders // documents, minlength=max(grams.max(), 0) + 1)
        idf = np.log((documents + 1) / (counts[grams] + 1)) * (grams >= 0)
        weights[size] = [idf.astype(np.float32), texts.information[size]]
    return weights


def overlap(pairs: Pairs, masks: Masks, weights: Weights, *, f_scores: bool = True) -> list[Floats]:
    """Precision (the matched share of the text), recall (of the variant) and F-score, for each n and weighting.

    The paper lists no F-scores for its Meteor and concept families.
    """
    features = []
    for size, weightings in weights.items():
        sides = list(zip(matched_grams(masks, size), (pairs.asked, pairs.compared), strict=True))
        for weighting in weightings:
            shares = weighting / np.maximum(weighting.sum(axis=1, keepdims=True), 1e-9)
            precision, recall = (np.einsum("ij,ij->i", shares[rows], matched) for matched, rows in sides)
            features += [precision, recall]
            if f_scores:
                features.append(2 * precision * recall / np.maximum(precision + recall, 1e-9))
    return features
