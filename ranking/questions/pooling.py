"""Which questions pool their confidence: those that give the same reply, and those that mean the same."""

import re
from collections.abc import Callable, Hashable

import numpy as np
from scipy.sparse import csr_array

from ranking.corpus import Corpus
from ranking.encoder import Vectors
from ranking.loglinear import Booleans, Integers
from ranking.matrices import indicator
from ranking.questions.near_misses import differ, subjects_of
from ranking.text import plain

SAME_MEANING = 0.9
"""The least cosine between the names of two questions that mean the same."""
SAME_SUBJECT = 0.75
"""The least where both name the same subjects of the history bank."""
_COPY_NUMBER = re.compile(r" \(\d+\)$")
CHUNK = 1024

Pool = Callable[[Integers], Booleans]
"""Given the order of each shortlist, which of its places, in that order, are alike to the first."""


def pool_of(alike: csr_array, shortlists: Integers) -> Pool:
    def pool(order: Integers) -> Booleans:
        ranked = np.take_along_axis(shortlists, order, axis=1)
        return np.take_along_axis(alike[ranked[:, 0]].astype(bool).toarray(), ranked, axis=1)

    return pool


def find_alike(corpus: Corpus, names: Vectors) -> csr_array:
    """(questions, questions): 1 where answering one would do for the other. `names` has each question's vector."""
    replies: dict[str, set[Hashable]] = {}
    for response in corpus.responses:
        replies.setdefault(response.response_class, set()).add((plain(response.text), response.conditions))
    groups: dict[Hashable, int] = {}
    keys = [frozenset(replies.get(each.response_class, ())) or place for place, each in enumerate(corpus.questions)]
    members = indicator([[groups.setdefault(key, len(groups))] for key in keys], len(keys))
    texts = [_COPY_NUMBER.sub("", question.text) for question in corpus.questions]
    twins = [
        [
            other
            for other in np.flatnonzero(row >= SAME_SUBJECT).tolist()
            if _mean_the_same(texts[at], texts[other], row[other])
        ]
        for start in range(0, len(names), CHUNK)
        for at, row in enumerate(names[start : start + CHUNK] @ names.T, start)
    ]
    alike = csr_array(members @ members.T + indicator(twins, len(keys)))
    alike.data[:] = 1
    return alike


def _mean_the_same(first: str, second: str, cosine: float) -> bool:
    return first == second or ((cosine >= SAME_MEANING or bool(subjects_of(first))) and not differ(first, second))
