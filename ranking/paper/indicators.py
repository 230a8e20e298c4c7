"""The sparse families: lexical matches and misses, and topics."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ranking.loglinear import Integers
from ranking.matrices import with_values
from ranking.paper.pairs import Masks, Pairs, matched_grams

START, UNKNOWN = -1, -2


def lexical(pairs: Pairs, exact: Masks, questions: Integers) -> csr_array:
    """Each word that is matched, or missed on either side; and each miss again, for the variant's own question."""
    in_text, in_variant = matched_grams(exact, 1)
    asked, compared = pairs.texts.words[pairs.asked], pairs.texts.words[pairs.compared]
    size = len(pairs.texts.vocabulary)
    rows: list[Integers] = []
    keys: list[Integers] = []
    for kind, (words, chosen) in enumerate([(asked, in_text), (asked, ~in_text), (compared, ~in_variant)]):
        pair, place = np.nonzero(chosen & (words >= 0))
        general = kind * size + words[pair, place].astype(np.int64)
        rows += [pair, pair] if kind else [pair]
        keys += [general, general + 3 * size * (1 + questions[pair])] if kind else [general]
    return _from_keys(rows, keys, len(questions))


def topical(previous: Integers, topics: Integers) -> csr_array:
    """For each pair: staying on a topic, or else which topic starts the dialogue or follows which."""
    known = np.flatnonzero(previous != UNKNOWN)
    moves = 1 + (previous - START) * (topics.max() + 1) + topics
    return _from_keys([known], [np.where(previous == topics, 0, moves)[known]], len(topics))


def _from_keys(rows: Sequence[Integers], keys: Sequence[Integers], height: int) -> csr_array:
    distinct, columns = np.unique(np.concatenate(keys), return_inverse=True)
    cells = np.concatenate(rows).astype(np.int32), columns.astype(np.int32)
    counts = csr_array((np.ones(len(columns), dtype=np.float32), cells), shape=(height, len(distinct)))
    return with_values(counts, np.ones(counts.nnz))
