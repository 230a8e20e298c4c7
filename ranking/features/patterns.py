"""Pattern matches as evidence. Real patterns match too much, so a match counts for more when it has few rivals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ranking.features import Feature
from ranking.loglinear import Floats
from ranking.matrices import with_values

FEATURES = (
    Feature("matched", "its pattern", 1.0),
    Feature("match_share", "its pattern", 1.5),
    Feature("match_length", "its pattern", 1.0),
    Feature("longest_match", "its pattern", 1.0),
    Feature("match_record", "its pattern", 0.5),
    Feature("silence_record", "its pattern", 0.5),
    Feature("match_by_kernel", "its pattern", 0.0),
    Feature("match_by_log_kernel", "its pattern", 0.0),
    Feature("match_by_popularity", "its pattern", 0.0),
    Feature("match_by_words", "its pattern", 0.0),
)


@dataclass(frozen=True, eq=False)
class PatternRecords:
    """How each question's pattern has done on the examples."""

    precision: Floats
    """The log odds that it is right when it matches."""
    silence: Floats
    """The log of how often it fails to match its own question. 0 if it has never matched."""

    @classmethod
    def fit(cls, matches: csr_array, members: csr_array) -> "PatternRecords":
        """`matches` is (texts, questions), and `members` (questions, texts)."""
        matched = with_values(matches, np.ones(matches.nnz))
        hits = members.multiply(matched.T).sum(axis=1)
        tries = np.minimum(members.sum(axis=0), 1) @ matched
        return cls(np.log((hits + 1) / (tries - hits + 1)), np.log1p(-hits / (members.sum(axis=1) + 1)))

    def features(self, matches: csr_array, others: Sequence[Floats]) -> list[Floats]:
        """`matches` holds the share of each text's words that each matching pattern named.

        A match and the `others` partly say the same, so each of those gets a second weight where a pattern matches.
        """
        lengths = matches.toarray()
        matched = (lengths > 0).astype(np.float32)
        longest = matched * (lengths == lengths.max(axis=1, keepdims=True))
        rivals = np.maximum(matched.sum(axis=1, keepdims=True), 1)
        records = matched * self.precision, (1 - matched) * self.silence
        return [matched, matched / rivals, lengths, longest, *records, *(matched * other for other in others)]
