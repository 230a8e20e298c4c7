"""Learns a sheet's `focus` or `known` column, so that a chat, which has no columns, speaks of the same things."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ranking.loglinear import Candidates, Floats, fit

_MIN_EXAMPLES = 3
_MAX_LABELS = 100
_L2 = 0.3


def indicator_matrix(rows: Sequence[Iterable[str]], columns: dict[str, int]) -> csr_array:
    """A one for each row's features. A feature that `columns` lacks is added to it."""
    indices: list[int] = []
    starts = [0]
    for features in rows:
        indices += [columns.setdefault(feature, len(columns)) for feature in features]
        starts.append(len(indices))
    return csr_array((np.ones(len(indices)), indices, starts), shape=(len(rows), len(columns)))


@dataclass(frozen=True, slots=True)
class Tagger:
    """One logistic regression for each label. `weights` has shape (features, labels)."""

    labels: tuple[str, ...]
    features: dict[str, int]
    weights: Floats

    def revise(self, guessed: frozenset[str], evidence: Iterable[str]) -> frozenset[str]:
        """Decide on the labels that were learned, and keep the guess for the others."""
        if not self.labels:
            return guessed
        scores = self.weights[[self.features[name] for name in evidence if name in self.features]].sum(axis=0)
        return guessed.difference(self.labels).union(self.labels[at] for at in np.flatnonzero(scores > 0))


UNTRAINED = Tagger((), {}, np.zeros((0, 0), np.float32))


def train_tagger(examples: Sequence[tuple[Sequence[str], frozenset[str]]]) -> Tagger:
    """Each example is a turn's evidence and its labels."""
    counts = Counter(label for _, labels in examples for label in sorted(labels))
    labels = tuple(label for label, count in counts.most_common(_MAX_LABELS) if count >= _MIN_EXAMPLES)
    if not labels:
        return UNTRAINED
    seen = Counter(feature for evidence, _ in examples for feature in evidence)
    features: dict[str, int] = {}
    # Each example is a choice between its evidence, for "yes", and an empty row, for "no".
    rows = [row for evidence, _ in examples for row in ([name for name in evidence if seen[name] > 1], [])]
    candidates = Candidates(np.full(len(examples), 2), sparse=indicator_matrix(rows, features))
    weights = []
    for label in labels:
        present = np.array([label in given for _, given in examples])
        weights.append(fit(candidates, np.column_stack([present, ~present]).ravel(), l2=_L2, tolerance=1e-3))
    return Tagger(labels, features, np.column_stack(weights).astype(np.float32))
