"""The classifiers that Bedside is compared with.

They need an older `tokenizers` than Bedside does, so they run under another Python, which `run_peer` starts.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.timing import Cost, cost_per_call, timed

Predictor = Callable[[Sequence[str]], list[str]]

LARGE_ENCODER = "sentence-transformers/all-mpnet-base-v2"
SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"

_vectors: dict[str, np.ndarray] = {}


@dataclass(frozen=True)
class Task:
    texts: list[str]
    labels: list[str]
    test: list[str]
    timed: bool = False
    """Whether to time a second training and single answers too."""


@dataclass(frozen=True)
class Outcome:
    predictions: list[str]
    costs: dict[str, Cost]


def run_peer(python: str, name: str, tasks: Sequence[Task]) -> list[Outcome]:
    command, root = [python, "-m", "benchmarks.peers", name], Path(__file__).resolve().parents[1]
    request = json.dumps([asdict(task) for task in tasks])
    reply = subprocess.run(command, input=request, stdout=subprocess.PIPE, text=True, check=True, cwd=root).stdout
    return [
        Outcome(each["predictions"], {name: Cost(**cost) for name, cost in each["costs"].items()})
        for each in json.loads(reply)
    ]


def linear_svm(texts: Sequence[str], labels: Sequence[str]) -> Predictor:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.svm import LinearSVC

    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, token_pattern=r"\w+")
    pieces = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    model = make_pipeline(make_union(words, pieces), LinearSVC(random_state=0)).fit(texts, labels)
    return lambda asked: model.predict(asked).tolist()


def mpnet_regression(texts: Sequence[str], labels: Sequence[str]) -> Predictor:
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=100, max_iter=1000).fit(_encode(LARGE_ENCODER, texts), labels)
    return lambda asked: model.predict(_encode(LARGE_ENCODER, asked)).tolist()


def base_recipe(texts: Sequence[str], labels: Sequence[str]) -> Predictor:
    """Kernel ridge regression alone, on the same encoder as Bedside's: what its first stage grew from."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from Stemmer import Stemmer

    split, stemmer = TfidfVectorizer(token_pattern=r"\w+").build_tokenizer(), Stemmer("english")
    pieces = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    stems = TfidfVectorizer(
        tokenizer=lambda text: stemmer.stemWords(split(text)), token_pattern=None, ngram_range=(1, 2)
    )
    known = _encode(SMALL_ENCODER, texts), pieces.fit_transform(texts), stems.fit_transform(texts)

    def kernel(asked: Sequence[str]) -> np.ndarray:
        words = 0.5 * pieces.transform(asked) @ known[1].T + 0.3 * stems.transform(asked) @ known[2].T
        return np.exp(1.2 * _encode(SMALL_ENCODER, asked) @ known[0].T + words.toarray() - 2)

    names, places = np.unique(labels, return_inverse=True)
    coefficients = np.linalg.solve(kernel(texts) + 0.05 * np.eye(len(texts)), np.eye(len(names))[places])
    return lambda asked: names[(kernel(asked) @ coefficients).argmax(axis=1)].tolist()


def setfit(texts: Sequence[str], labels: Sequence[str]) -> Predictor:
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    model = SetFitModel.from_pretrained(SMALL_ENCODER)
    examples = Dataset.from_dict({"text": list(texts), "label": list(labels)})
    with tempfile.TemporaryDirectory() as folder:
        settings = TrainingArguments(output_dir=folder, num_iterations=20, save_strategy="no", report_to="none")
        Trainer(model=model, args=settings, train_dataset=examples).train()
    return lambda asked: [str(label) for label in model.predict(list(asked))]


PEERS = {"Linear SVM": linear_svm, "mpnet": mpnet_regression, "Base recipe": base_recipe, "SetFit": setfit}


@cache
def _encoder(name: str) -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(name, device="cpu")


def _encode(name: str, texts: Sequence[str]) -> np.ndarray:
    """A peer keeps its vectors between trainings, as Bedside does. One process runs one peer, so one encoder."""
    if new := sorted(set(texts) - _vectors.keys()):
        _vectors.update(zip(new, _encoder(name).encode(new), strict=True))
    return np.stack([_vectors[text] for text in texts])


def _run(name: str, task: Task) -> Outcome:
    train, costs = PEERS[name], {}
    if task.timed and name != "SetFit":
        # Imports and loading are not counted, here or for Bedside.
        train(["yes please", "no thanks"], ["yes", "no"])
        _vectors.clear()
    predict, costs["first"] = timed(train, task.texts, task.labels)
    if task.timed:
        costs["answer"] = cost_per_call(lambda text: predict([text]), task.test[:200])
        if name != "SetFit":
            costs["retrain"] = timed(train, [*task.texts, "one more wording"], [*task.labels, task.labels[0]])[1]
    return Outcome(predict(task.test), costs)


if __name__ == "__main__":
    with redirect_stdout(sys.stderr):
        outcomes = [asdict(_run(sys.argv[1], Task(**task))) for task in json.load(sys.stdin)]
    json.dump(outcomes, sys.stdout)
