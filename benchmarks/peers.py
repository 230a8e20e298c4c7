"""The classifiers that Bedside is compared with. They run on Bedside's own 8-bit encoders, and keep their vectors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from scipy.linalg import solve
from scipy.special import softmax
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import FeatureUnion, make_union
from sklearn.svm import LinearSVC
from Stemmer import Stemmer

from ranking.corpus import Corpus, Dialogue
from ranking.encoder import DEFAULT_ENCODER, DEFAULT_SECOND_ENCODER, load_encoder
from ranking.evaluation.folds import split_fold
from ranking.exchange import Guess

Scorer = Callable[[Sequence[str]], np.ndarray]
"""(texts, labels). The greatest score in a row is also the peer's confidence."""

TUNING_FOLDS, TUNING_TEXTS = 5, 800


@dataclass(frozen=True)
class Peer:
    name: str
    fit: Callable[[Sequence[str], np.ndarray, Any], Scorer]
    settings: Sequence[Any]
    """The first serves where there is nothing to tune on."""

    def train(self, corpus: Corpus, setting: Any) -> Callable[[Sequence[str]], list[Guess]]:
        rows = [(text, each.key) for each in corpus.questions for text in (each.text, *each.variants)]
        rows += [(turn.text, key) for each in corpus.dialogues for turn in each.turns for key in turn.questions]
        keys, labels = np.unique([key for _, key in rows], return_inverse=True)
        score = self.fit([text for text, _ in rows], labels, setting)
        return lambda texts: [Guess(str(keys[row.argmax()]), float(row.max())) for row in score(texts)]

    def guesses(self, corpus: Corpus, setting: Any, test: Sequence[Dialogue]) -> list[Guess]:
        return self.train(corpus, setting)([turn.text for dialogue in test for turn in dialogue.turns])

    def tune(self, corpus: Corpus) -> Any:
        """The setting that does best in cross-validation within the corpus."""
        right, tried = np.zeros(len(self.settings)), 0
        for fold in range(TUNING_FOLDS):
            training, test, _ = split_fold(corpus, fold, TUNING_FOLDS)
            if test and tried < TUNING_TEXTS:
                right += [sum(are_right(self.guesses(training, each, test), test)) for each in self.settings]
                tried += sum(len(dialogue.turns) for dialogue in test)
        return self.settings[int(right.argmax())]


def are_right(guesses: Sequence[Guess], test: Sequence[Dialogue]) -> list[bool]:
    """For the turns that are in scope. The others are scored apart, and alike for every ranker."""
    turns = [turn for dialogue in test for turn in dialogue.turns]
    return [guess.question in turn.questions for guess, turn in zip(guesses, turns, strict=True) if turn.questions]


def _linear_svm(texts: Sequence[str], labels: np.ndarray, strength: float) -> Scorer:
    terms = make_union(TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, token_pattern=r"\w+"), _pieces())
    model = LinearSVC(C=strength, random_state=0).fit(terms.fit_transform(texts), labels)
    weights = np.ascontiguousarray(model.coef_.T)
    return lambda asked: terms.transform(asked) @ weights + model.intercept_


def _mpnet_regression(texts: Sequence[str], labels: np.ndarray, strength: float) -> Scorer:
    encode = load_encoder(DEFAULT_SECOND_ENCODER).encode
    model = LogisticRegression(C=strength, max_iter=1000).fit(encode(texts), labels)
    return lambda asked: softmax(encode(asked) @ model.coef_.T + model.intercept_, axis=1)


def _plain_kernel(texts: Sequence[str], labels: np.ndarray, setting: tuple[float, float]) -> Scorer:
    """Kernel ridge regression alone, on Bedside's first encoder: what its first stage grew from."""
    (meaning, ridge), encode = setting, load_encoder(DEFAULT_ENCODER).encode
    split, stemmer = TfidfVectorizer(token_pattern=r"\w+").build_tokenizer(), Stemmer("english")
    stems = TfidfVectorizer(
        tokenizer=lambda text: stemmer.stemWords(split(text)), token_pattern=None, ngram_range=(1, 2), dtype=np.float32
    )
    weights = {"pieces": 0.5**0.5, "stems": 0.3**0.5}
    terms = FeatureUnion([("pieces", _pieces()), ("stems", stems)], transformer_weights=weights)
    vectors, known = encode(texts), terms.fit_transform(texts).astype(np.float32)
    by_term = known.T.tocsr()

    def kernel(dense: np.ndarray, sparse: Any) -> np.ndarray:
        return np.exp(meaning * (dense @ vectors.T - 1) + (sparse @ by_term).toarray() - 0.8)

    matrix = kernel(vectors, known) + ridge * np.eye(len(texts), dtype=np.float32)
    coefficients = solve(matrix, np.eye(labels.max() + 1, dtype=np.float32)[labels], assume_a="pos")
    return lambda asked: kernel(encode(asked), terms.transform(asked).astype(np.float32)) @ coefficients


def _pieces() -> TfidfVectorizer:
    return TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)


SVM = Peer("tf-idf, linear SVM", _linear_svm, (1, 0.3, 3))
MPNET = Peer("mpnet, logistic regression", _mpnet_regression, (100, 10, 30, 300, 1000))
KERNEL = Peer("Plain kernel", _plain_kernel, tuple(product((1.2, 2.4), (0.05, 0.2, 0.6))))
PEERS = (KERNEL, MPNET, SVM)
