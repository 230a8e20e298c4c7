"""Orders unlabelled turns so that each decision of an annotator teaches the model most."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ranking.evaluation.error_kinds import leans_on_context
from ranking.exchange import Exchange
from ranking.questions import QuestionRanker
from ranking.questions.decisions import settle_offer

Place = tuple[int, int]
"""A dialogue's index, and a turn's position in it."""

NEIGHBOUR_SIMILARITY = 0.75
CLUSTER_SIMILARITY = 0.7
DOUBT_POWER = 0.5
UNSURE = 0.4
COMPARED = 6_000


@dataclass(frozen=True, slots=True)
class Group:
    """Turns that say the same, and that one decision can annotate."""

    turns: tuple[Place, ...]
    cluster: int | None
    """Shared by similar groups that fit no question."""


def read_logs(ranker: QuestionRanker, dialogues: Sequence[Sequence[str]]) -> list[list[Exchange]]:
    """Read dialogues that are over. Their "okay" answers no clarification of this ranker's, since none was heard."""
    chats = ranker.interpret_dialogues(dialogues)
    for chat in chats:
        for position, (before, exchange) in enumerate(pairwise(chat), 1):
            if only_picks(exchange.text, before):
                unheard = [*chat[: position - 1], replace(before, decision="fallback", questions=())]
                chat[position] = ranker.interpret([exchange.text], [unheard])[0]
    return chats


def only_picks(text: str, before: Exchange) -> bool:
    """Whether a text is a bare "yes" or "the second" after a clarification, and so no wording of a question."""
    return before.decision == "clarify" and settle_offer(text, before.questions, ()) is not None


def order_inbox(ranker: QuestionRanker, chats: Sequence[Sequence[Exchange]], waiting: Sequence[Place]) -> list[Group]:
    """Group the `waiting` turns, most useful first. `chats` holds what the ranker made of every dialogue."""
    alike = defaultdict(list)
    for dialogue, position in waiting:
        alike[_sameness(chats[dialogue], position)].append((dialogue, position))
    if not (groups := list(alike.values())):
        return []
    sizes = np.array([len(turns) for turns in groups])
    confidence = np.array([np.mean([chats[d][p].guesses[0].confidence for d, p in turns]) for turns in groups])
    doubt = 1 - confidence
    errors = sizes * doubt
    # Comparing all with all is quadratic. The doubtful groups fill many hours, and the rest keep their plain order.
    compared, rest = np.split(np.argsort(-errors, kind="stable"), [COMPARED])
    vectors = ranker.vectors([chats[d][p].text for d, p in (groups[index][0] for index in compared)])
    order = [*compared[_greedy_cover(_closeness(vectors), errors[compared], doubt[compared] ** DOUBT_POWER)], *rest]
    unsure = confidence[compared] < UNSURE
    clusters = dict(zip(compared[unsure], _clusters(vectors[unsure], sizes[compared[unsure]]), strict=True))
    return [Group(tuple(groups[index]), clusters.get(index)) for index in order]


def _sameness(chat: Sequence[Exchange], position: int) -> tuple[object, ...]:
    """An unclear "anything else?" means the same only after the same question."""
    exchange = chat[position]
    words = tuple(re.findall(r"\w+", re.sub("['’]", "", exchange.text.casefold())))
    is_unclear = position > 0 and leans_on_context(exchange.text) and exchange.decision != "answer"
    return words or exchange.text, exchange.guesses[0].question, is_unclear and chat[position - 1].guesses[0].question


def _closeness(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """1 for the same text, falling to 0 at the edge of the neighbourhood."""
    closeness = vectors @ vectors.T
    np.fill_diagonal(closeness, 1)
    closeness -= NEIGHBOUR_SIMILARITY
    closeness /= 1 - NEIGHBOUR_SIMILARITY
    return np.clip(closeness, 0, 1, out=closeness)


def _greedy_cover(closeness: NDArray[np.float32], errors: NDArray[np.float64], news: NDArray[np.float64]) -> list[int]:
    """A group is worth the errors that its label may remove: its own and its close neighbours'.

    That counts in the measure that its own label is `news`: confirming a sure guess teaches its neighbours nothing.
    Once it is chosen, those neighbours are worth less, so the top of the inbox is not one doubt in many wordings.
    """
    covered = np.zeros(len(errors), dtype=np.float32)
    heap = [(-float(gain), index) for index, gain in enumerate(news * (closeness @ errors.astype(np.float32)))]
    heapq.heapify(heap)
    order = []
    while heap:
        # Gains only fall, so the top one needs checking, and the others can stay stale.
        _, index = heapq.heappop(heap)
        entry = (-float(news[index] * (np.maximum(closeness[index] - covered, 0) @ errors)), index)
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
