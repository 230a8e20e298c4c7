"""The paper's three surface-based rankers. They see the words of texts, and no intentions."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from ranking.corpus import Response
from ranking.loglinear import Candidates, fit
from ranking.responses.situation import Situation
from ranking.responses.tagger import indicator_matrix
from ranking.responses.vocabulary import name_key
from ranking.responses.weights import Example

Baseline = Callable[[Situation], Response]
"""Chooses within one class. It is made from the class's responses, and at least one example."""

_START, _END = "<s>", "</s>"
_BACK_OFF = 0.4


def _trigrams(response: Response) -> list[tuple[str, str, str]]:
    words = [_START, _START, *re.findall(r"\{[^{}]*\}|\w+", response.text.lower()), _END]
    return list(zip(words, words[1:], words[2:], strict=False))


def trigram_model(responses: Sequence[Response], examples: Sequence[Example]) -> Baseline:
    """The likeliest text under the replies given in training, backing off to bigrams and words (section 2.1)."""
    from nltk.lm import StupidBackoff  # Slow to load, and only the experiments need it.

    trigrams = {response.name: _trigrams(response) for response in responses}
    said = [trigram for example in examples for trigram in trigrams[example.response]]
    model = StupidBackoff(alpha=_BACK_OFF, order=3)
    words = [_START, *(trigram[-1] for trigram in said)]
    model.fit([[trigram[start:] for trigram in said for start in range(3)]], words)

    def probability(trigram: tuple[str, str, str]) -> float:
        # A word that was never said counts as if it had been said once, after one more back-off.
        return model.score(trigram[-1], trigram[:-1]) or _BACK_OFF**3 / len(said)

    best = max(responses, key=lambda response: sum(math.log(probability(gram)) for gram in _trigrams(response)))
    return lambda situation: best


def maximum_entropy_model(responses: Sequence[Response], examples: Sequence[Example]) -> Baseline:
    """Each word given the two before it and the attributes still to be mentioned (section 2.2).

    The attributes are the user's focus, since those of the right reply would give it away.
    """
    successors: dict[str, dict[str, None]] = defaultdict(dict)
    for response in responses:
        for _, last, word in _trigrams(response):
            successors[last][word] = None

    def steps(response: Response, focus: frozenset[str]) -> Iterator[tuple[list[list[str]], list[bool]]]:
        for before, last, word in _trigrams(response):
            options = successors[last]
            rows = [
                [f"{last} {one}", f"{before} {last} {one}", *(f"{name}|{one}" for name in sorted(focus))]
                for one in options
            ]
            yield rows, [one == word for one in options]
            focus -= {name_key(word.strip("{}"))}

    by_name = {response.name: response for response in responses}
    times = Counter((example.response, example.situation.focus) for example in examples)
    seen = [(*step, count) for (name, focus), count in times.items() for step in steps(by_name[name], focus)]
    columns: dict[str, int] = {}
    matrix = indicator_matrix([row for rows, _, _ in seen for row in rows], columns)
    fitted = fit(
        Candidates(np.array([len(rows) for rows, _, _ in seen]), sparse=matrix),
        np.concatenate([right for _, right, _ in seen]),
        group_weights=np.array([count for _, _, count in seen], dtype=float),
        tolerance=1e-5,
    )
    weights = dict(zip(columns, fitted.tolist(), strict=True))

    def log_probability(response: Response, focus: frozenset[str]) -> float:
        total = 0.0
        for rows, right in steps(response, focus):
            scores = [sum(weights.get(name, 0.0) for name in row) for row in rows]
            total += scores[right.index(True)] - float(np.logaddexp.reduce(scores))
        return total

    best = cache(lambda focus: max(responses, key=lambda response: log_probability(response, focus)))
    return lambda situation: best(situation.focus)


def nearest_neighbour(responses: Sequence[Response], examples: Sequence[Example]) -> Baseline:
    """The reply to the training turn whose tf-idf vector is closest; the first, on a tie (section 2.3)."""
    by_name = {response.name: response for response in responses}
    columns: dict[str, int] = {}
    counts = indicator_matrix([example.situation.words for example in examples], columns)
    counts.sum_duplicates()
    idf = np.log2(len(examples) / np.bincount(counts.indices, minlength=len(columns)))
    vectors = csr_array(counts * idf)
    lengths = np.maximum(np.sqrt((vectors * vectors).sum(axis=1)), 1e-12)

    def choose(situation: Situation) -> Response:
        known = np.array([columns[word] for word in situation.words if word in columns], dtype=int)
        query = np.bincount(known, minlength=len(columns)) * idf
        return by_name[examples[int(np.argmax(vectors @ query / lengths))].response]

    return choose


BASELINES = {
    "Trigram": trigram_model,
    "MaxEnt+LM": maximum_entropy_model,
    "tf-idf": nearest_neighbour,
}
