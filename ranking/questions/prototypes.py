"""Bounds the size of a regression: where texts are very many, like ones stand in it as their mean."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np
from scipy.sparse import csr_array

from ranking.encoder import Vectors
from ranking.loglinear import Integers

MOST_PROTOTYPES = 5000
LARGEST_GROUP = 1000
"""Clustering takes the square of a group's size, so a larger one is cut up."""
STEP, LEAST_HEIGHT = 1.1, 0.01
"""Every group's tree is cut at one height, a power of the step. So an edit seldom changes any group but its own."""


def average_like_texts(vectors: Vectors, groups: Sequence[Hashable]) -> csr_array:
    """(prototypes, texts): the share that each text has in a prototype. None is shared between two `groups`.

    Each group is clustered by Ward's method, until at most `MOST_PROTOTYPES` are left in all, or one in each group.
    """
    from scipy.cluster.hierarchy import fcluster

    members = defaultdict(list)
    for row, group in enumerate(groups):
        members[group].append(row)
    parts = [rows[at : at + LARGEST_GROUP] for rows in members.values() for at in range(0, len(rows), LARGEST_GROUP)]
    trees = [_tree(vectors[rows]) for rows in parts]
    heights = np.sort(np.concatenate([[LEAST_HEIGHT], *(tree[:, 2] for tree in trees)]))
    needed = max(heights[min(len(vectors) - MOST_PROTOTYPES, len(heights) - 1)], LEAST_HEIGHT)
    cut = STEP ** np.ceil(np.log(needed) / np.log(STEP))
    prototypes: Integers = np.zeros(len(vectors), dtype=np.int32)
    count = 0
    for rows, tree in zip(parts, trees, strict=True):
        clusters = fcluster(tree, cut, "distance") if len(tree) and tree[-1, 2] > cut else np.ones(1, int)
        prototypes[rows] = count + clusters - 1
        count += clusters.max()
    shares = (1 / np.bincount(prototypes)[prototypes]).astype(np.float32)
    return csr_array((shares, (prototypes, np.arange(len(vectors), dtype=np.int32))))


def _tree(vectors: Vectors) -> np.ndarray:
    from scipy.cluster.hierarchy import ward
    from scipy.spatial.distance import squareform

    if len(vectors) == 1:
        return np.zeros((0, 4))
    products = vectors @ vectors.T
    squares = products.diagonal()[:, None] + products.diagonal() - 2 * products
    return ward(np.sqrt(np.maximum(squareform(squares, checks=False), 0)))
