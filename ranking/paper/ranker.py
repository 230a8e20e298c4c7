"""The paper's log-linear ranker over variants, and a ranking SVM on the same features."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, hstack

from ranking.concepts import ConceptIndex
from ranking.features.terms import HALF, count_terms, weigh_terms
from ranking.loglinear import Booleans, Candidates, Floats, Integers, fit
from ranking.paper.alignment import align
from ranking.paper.indicators import lexical, topical
from ranking.paper.overlap import overlap, unweighted, weighted
from ranking.paper.pairs import Pairs, Texts
from ranking.paper.resources import senses
from ranking.text import stem

SHORTLIST = 40
L2 = 2.0
"""The paper's λ = 1, which it does not halve."""
FAMILIES = ("align", "overlap", "weighting", "meteor", "concept", "lex", "topic")


@dataclass(frozen=True, eq=False)
class Material:
    """A character's labelled texts, with the questions' names first."""

    texts: Texts
    questions: Integers
    groups: Integers
    """A text is never compared with one of its own group, such as its dialogue."""
    previous_topics: Integers
    topics: Integers
    """One for each question."""
    terms: csr_array
    relations: dict[str, csr_array]

    @classmethod
    def of(
        cls,
        wordings: Sequence[str],
        questions: Integers,
        groups: Integers,
        previous_topics: Integers,
        topics: Integers,
        concepts: ConceptIndex,
    ) -> "Material":
        texts = Texts.of(wordings)
        counts = count_terms([[([texts.vocabulary[word] for word in row[row >= 0]], (), 1.0)] for row in texts.words])
        relations = {
            "exact": texts.relation(lambda word: [word]),
            "stem": texts.relation(lambda word: [stem(word)]),
            "synonym": texts.relation(senses),
            "concept": texts.relation(lambda word: [f"={stem(word)}", *concepts.concepts_in(word)]),
        }
        return cls(
            texts, questions, groups, previous_topics, topics, weigh_terms(counts, _term_weights(counts)), relations
        )


@dataclass(frozen=True, eq=False)
class Comparison:
    """Texts, each with the features of its nearest variants. Arrays are (texts, shortlist), features (pairs, ...)."""

    questions: Integers
    right: Booleans
    allowed: Booleans
    dense: dict[str, Floats]
    sparse: dict[str, csr_array]

    @classmethod
    def of(cls, material: Material, asked: Integers, variants: Integers) -> "Comparison":
        nearest, allowed = _shortlist(material, asked, variants)
        texts, questions = material.texts, material.questions[nearest]
        pairs = Pairs(texts, np.repeat(asked, nearest.shape[1]), nearest.ravel())
        masks = {level: pairs.matches(relation) for level, relation in material.relations.items()}
        weights = {level: weighted(texts, level, variants, material.questions[variants]) for level in ("exact", "stem")}
        alignment, score = align(pairs, [masks["exact"], masks["stem"], masks["synonym"]])
        dense = {
            "align": [score],
            "overlap": [
                each for level in weights for each in overlap(pairs, masks[level], unweighted(texts, (1, 2, 3)))
            ],
            "weighting": [each for level in weights for each in overlap(pairs, masks[level], weights[level])],
            "meteor": overlap(pairs, alignment, weights["exact"], f_scores=False),
            "concept": [
                each
                for gram_weights in (unweighted(texts, (1, 2)), weights["stem"])
                for each in overlap(pairs, masks["concept"], gram_weights, f_scores=False)
            ],
        }
        sparse = {
            "lex": lexical(pairs, masks["exact"], questions.ravel()),
            "topic": topical(material.previous_topics[pairs.asked], material.topics[questions.ravel()]),
        }
        right = allowed & (questions == material.questions[asked, None])
        return cls(
            questions, right, allowed, {name: np.column_stack(columns) for name, columns in dense.items()}, sparse
        )

    def candidates(self, families: Collection[str]) -> Candidates:
        dense = [self.dense[name] for name in families if name in self.dense]
        sparse = [self.sparse[name] for name in families if name in self.sparse]
        return Candidates(
            np.full(len(self.right), self.right.shape[1]),
            np.hstack(dense) if dense else None,
            hstack(sparse, format="csr") if sparse else None,
            np.where(self.allowed, 0, -1e3).ravel(),
        )

    def predict(self, families: Collection[str], training: Booleans, *, svm: bool = False) -> tuple[Integers, Floats]:
        """Fit on the `training` texts. For the others, give the best single variant's question and its probability."""
        candidates, right = self.candidates(families), self.right & training[:, None]
        weights = fit_ranking_svm(candidates, right) if svm else fit(candidates, right.ravel(), l2=L2, tolerance=1e-4)
        best = candidates.best(weights)[~training]
        return self.questions.ravel()[best], candidates.probabilities(weights)[best]


def svm_loss(weights: Floats, candidates: Candidates, right: Booleans) -> tuple[float, Floats]:
    """The squared hinge on every pair of a right and a wrong variant, with each text counting once."""
    scores = candidates.scores(weights).reshape(right.shape)
    texts, places = np.nonzero(right)
    shortfalls = np.maximum(1 - scores[texts, places][:, None] + scores[texts], 0) * ~right[texts]
    pulls = shortfalls / (right.sum(axis=1) * np.maximum((~right).sum(axis=1), 1))[texts, None]
    slopes = csr_array((np.ones(len(texts)), (texts, np.arange(len(texts)))), shape=(len(right), len(texts))) @ pulls
    slopes[texts, places] -= pulls.sum(axis=1)
    loss = (shortfalls * pulls).sum() + L2 * weights @ weights / 2
    return float(loss), 2 * candidates.weighted_sum(slopes.ravel()) + L2 * weights


def fit_ranking_svm(candidates: Candidates, right: Booleans) -> Floats:
    start = np.zeros(candidates.width)
    return minimize(svm_loss, start, args=(candidates, right), jac=True, method="L-BFGS-B", options={"ftol": 1e-4}).x


def _shortlist(material: Material, asked: Integers, variants: Integers) -> tuple[Integers, Booleans]:
    """Each text's nearest distinct variants by tf-idf, and whether each is from another group than the text."""
    wordings = np.column_stack([material.texts.words[variants], material.questions[variants]])
    _, first, same = np.unique(wordings, axis=0, return_index=True, return_inverse=True)
    distinct, groups = variants[first], material.groups[variants]
    # A wording that two groups share is open to both.
    owners = np.where(np.bincount(same, groups != groups[first][same]) > 0, -1, groups[first])
    size, by_term = min(SHORTLIST, len(distinct)), material.terms[distinct].T.tocsr()
    nearest = []
    for chunk in np.split(asked, range(512, len(asked), 512)):
        similarity = (material.terms[chunk] @ by_term).toarray() - 9 * (material.groups[chunk, None] == owners)
        nearest.append(np.argpartition(-similarity, size - 1, axis=1)[:, :size])
    places = np.concatenate(nearest)
    return distinct[places], owners[places] != material.groups[asked, None]


def _term_weights(counts: csr_array) -> Floats:
    holders = np.bincount(counts.indices, minlength=2 * HALF)
    weights = np.log((counts.shape[0] + 1) / (holders + 1)) + 1
    # Small words tell questions apart ("when", "how", "other"), so stems are weighted by rarity only gently.
    weights[HALF:] **= 0.5
    return weights.astype(np.float32)
