"""Pattern matches as evidence. Real patterns match too much, so a match counts for more when it has few rivals."""

import numpy as np
from scipy.sparse import csr_array

from ranking.features import Feature
from ranking.loglinear import Floats

FEATURES = (
    Feature("matched", "its pattern", 1.0),
    Feature("match_share", "its pattern", 1.5),
    Feature("match_length", "its pattern", 1.0),
    Feature("longest_match", "its pattern", 1.0),
)


def features(matches: csr_array) -> list[Floats]:
    """`matches` is (texts, questions), and holds the share of the text's words that each matching pattern named."""
    lengths = matches.toarray()
    matched = (lengths > 0).astype(np.float32)
    longest = matched * (lengths == lengths.max(axis=1, keepdims=True))
    rivals = np.maximum(matched.sum(axis=1, keepdims=True), 1)
    return [matched, matched / rivals, lengths, longest]
