"""The classifiers that Bedside is compared with. Each trains on texts and labels, and returns its predictor.

They need the `peers` extra, so each imports its libraries itself.
"""

import tempfile
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

Predictor = Callable[[Sequence[str]], list[str]]

LARGE_ENCODER = "sentence-transformers/all-mpnet-base-v2"
SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def linear_svm(texts: Sequence[str], labels: Sequence[str]) -> Predictor:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.svm import LinearSVC

    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, token_pattern=r"\w+")
    pieces = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    model = make_pipeline(make_union(words, pieces), LinearSVC(random_state=0)).fit(texts, labels)
    return lambda asked: list(model.predict(asked))


@cache
def large_encoder() -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(LARGE_ENCODER, device="cpu")


def mpnet_regression(
    texts: Sequence[str], labels: Sequence[str], encode: Callable[[Sequence[str]], Any] | None = None
) -> Predictor:
    """`encode` lets a cross-validation reuse vectors between folds."""
    from sklearn.linear_model import LogisticRegression

    vectors = encode or (lambda batch: large_encoder().encode(list(batch)))
    model = LogisticRegression(C=100, max_iter=1000).fit(vectors(texts), labels)
    return lambda asked: list(model.predict(vectors(asked)))


def setfit(texts: Sequence[str], labels: Sequence[str]) -> Predictor:
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    model = SetFitModel.from_pretrained(SMALL_ENCODER)
    examples = Dataset.from_dict({"text": list(texts), "label": list(labels)})
    with tempfile.TemporaryDirectory() as folder:
        settings = TrainingArguments(output_dir=folder, num_iterations=20, save_strategy="no", report_to="none")
        Trainer(model=model, args=settings, train_dataset=examples).train()
    return lambda asked: [str(label) for label in model.predict(list(asked))]
