"""Finds pairs of questions that are probably one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ranking.corpus import Corpus
from ranking.questions import HeldOut

# Close wording alone is not enough: "Is your mother alive?" is close to "Is your father alive?".
CONFUSION_WEIGHT = 0.35
SAME_ANSWER_WEIGHT = 0.2
ENOUGH = 0.97
DISTINCTIVE_ANSWER = 20


@dataclass(frozen=True, slots=True)
class Twins:
    kept: str
    """The key of the one with more examples."""
    merged: str
    errors: int
    """The held-out texts of either that were taken for the other."""
    same_answer: bool
    score: float


def find_twins(corpus: Corpus, held_out: Sequence[HeldOut], vectors: NDArray[np.float32]) -> list[Twins]:
    """Likeliest first. `vectors` has a unit vector for the text of each of the corpus's questions."""
    names, texts = [question.key for question in corpus.questions], corpus.texts
    place = {name: index for index, name in enumerate(names)}
    support = Counter(each.questions[0] for each in held_out if each.questions)
    confused = Counter(
        tuple(sorted((place[each.questions[0]], place[each.guesses[0].question])))
        for each in held_out
        if each.questions and not each.right
    )
    replies = defaultdict(set)
    for response in corpus.responses:
        if len(response.text) >= DISTINCTIVE_ANSWER:
            replies[response.response_class].add(response.text.casefold())
    similarity = vectors @ vectors.T
    close = np.argwhere(np.triu(similarity >= ENOUGH - SAME_ANSWER_WEIGHT, 1))
    found = []
    for a, b in {*confused, *map(tuple, close.tolist())}:
        first, second = (replies[corpus.questions[index].response_class] for index in (a, b))
        merged, kept = sorted((names[b], names[a]), key=lambda name: support[name])
        errors, same_answer = confused[a, b], bool(first & second)
        mixing = min(1.0, errors / (support[merged] + 3))
        score = float(similarity[a, b]) + CONFUSION_WEIGHT * mixing + SAME_ANSWER_WEIGHT * same_answer
        if score >= ENOUGH:
            found.append(Twins(kept, merged, errors, same_answer, score))
    return sorted(found, key=lambda twins: (-twins.score, texts[twins.kept], texts[twins.merged]))
