"""Orders unlabelled turns so that each decision of an annotator teaches the model most."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ranking.evaluation.error_kinds import leans_on_context
from ranking.exchange import Exchange

NEIGHBOUR_SIMILARITY = 0.75
CLUSTER_SIMILARITY = 0.7
UNSURE = 0.4
COMPARED = 6_000


@dataclass(frozen=True, slots=True)
class Group:
    """Turns that say the same, and that one decision can annotate."""

    turns: tuple[int, ...]
    priority: float
    cluster: int | None
    """Shared by similar groups that fit no question."""


def group_turns(exchanges: Sequence[Exchange], before: Sequence[str]) -> list[tuple[int, ...]]:
    """`before` holds the question that came before each turn: "anything else?" means the same only after the same."""
    groups = defaultdict(list)
    for index, (exchange, previous) in enumerate(zip(exchanges, before, strict=True)):
        words = tuple(re.findall(r"\w+", exchange.text.casefold().replace("’", "").replace("'", "")))
        context = previous if leans_on_context(exchange.text) and exchange.decision != "answer" else ""
        groups[words or exchange.text, exchange.guesses[0].question, context].append(index)
    return [tuple(turns) for turns in groups.values()]


def plan_inbox(
    exchanges: Sequence[Exchange], groups: Sequence[tuple[int, ...]], vectors: NDArray[np.float32]
) -> list[Group]:
    """Give each group its priority and cluster. `vectors` has a unit vector for the first turn of each.

    A group is worth the errors that its label may remove: its own and its close neighbours'. Once it is chosen, those
    neighbours are worth less, so the top of the inbox is not one doubt in many wordings.
    """
    sizes = np.array([len(turns) for turns in groups])
    confidence = np.array([np.mean([exchanges[i].guesses[0].confidence for i in turns]) for turns in groups])
    errors = sizes * (1 - confidence)
    # Comparing all with all is quadratic. The doubtful groups fill many hours, and the rest keep their plain order.
    compared = np.argsort(-errors, kind="stable")[:COMPARED]
    priority = errors / (1 + errors.max(initial=0))
    closeness = _closeness(vectors[compared])
    priority[compared[_greedy_cover(closeness, errors[compared])]] = np.arange(len(compared), 0, -1) + 1
    unsure = [index for index in compared.tolist() if confidence[index] < UNSURE]
    clusters = dict(zip(unsure, _clusters(vectors[unsure], sizes[unsure]), strict=True))
    return [Group(turns, float(priority[i]), clusters.get(i)) for i, turns in enumerate(groups)]


def _closeness(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """1 for the same text, falling to 0 at the edge of the neighbourhood."""
    closeness = vectors @ vectors.T
    np.fill_diagonal(closeness, 1)
    closeness -= NEIGHBOUR_SIMILARITY
    closeness /= 1 - NEIGHBOUR_SIMILARITY
    return np.clip(closeness, 0, 1, out=closeness)


def _greedy_cover(closeness: NDArray[np.float32], errors: NDArray[np.float64]) -> list[int]:
    covered = np.zeros(len(errors), dtype=np.float32)
    heap = [(-float(gain), index) for index, gain in enumerate(closeness @ errors.astype(np.float32))]
    heapq.heapify(heap)
    order = []
    while heap:
        # Gains only fall, so the top one needs checking, and the others can stay stale.
        _, index = heapq.heappop(heap)
        entry = (-float(np.maximum(closeness[index] - covered, 0) @ errors), index)
        if heap and entry > heap[0]:
            heapq.heappush(heap, entry)
        else:
            order.append(index)
            covered = np.maximum(covered, closeness[index])
    return order


def _clusters(vectors: NDArray[np.float32], sizes: NDArray[np.int64]) -> list[int | None]:
    """Average-link clusters. One with fewer than three turns proposes nothing."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    labels = [0] * len(vectors)
    if len(vectors) > 1:
        distances = np.maximum(squareform(1 - vectors @ vectors.T, checks=False), 0)
        labels = fcluster(linkage(distances, "average"), 1 - CLUSTER_SIMILARITY, "distance").tolist()
    turns: Counter[int] = Counter()
    for label, size in zip(labels, sizes.tolist(), strict=True):
        turns[label] += size
    return [label if turns[label] >= 3 else None for label in labels]
