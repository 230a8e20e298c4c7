"""How long the question ranker and its peers take. Each of Bedside's timings has a fresh process, so no warm cache."""

import resource
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from typing import Any

import numpy as np

from benchmarks import data
from benchmarks.peers import Task, run_peer
from benchmarks.timing import Cost, Result, cost_per_call, timed
from ranking.corpus import Corpus, Dialogue, Question
from ranking.encoder import Encoder, load_encoder
from ranking.evaluation import metrics, predict_dialogues
from ranking.evaluation.folds import split_fold
from ranking.evaluation.tables import format_table
from ranking.exchange import Exchange
from ranking.questions import QuestionRanker, suited_to, train_questions

Packed = tuple[dict[str, Any], dict[str, np.ndarray]]
Names = tuple[str, str | None]

HEADER = {"first": "First training", "retrain": "Retrain after an edit", "answer": "One text"}


def peer_task(corpus: Corpus, test: Sequence[Dialogue], *, is_timed: bool = False) -> Task:
    rows = [(text, question.text) for question in corpus.questions for text in (question.text, *question.variants)]
    rows += [(turn.text, name) for dialogue in corpus.dialogues for turn in dialogue.turns for name in turn.questions]
    asked = [turn.text for dialogue in test for turn in dialogue.turns]
    return Task([text for text, _ in rows], [label for _, label in rows], asked, is_timed)


def speed(encoder: Encoder | None, peers: str | None) -> str:
    """The whole patient is trained on. The texts to answer are new to it: its own turns with a word added."""
    patient = data.patient()
    new = [
        Dialogue("", tuple(replace(turn, text=f"{turn.text} today") for turn in dialogue.turns))
        for dialogue in split_fold(patient, 1)[1]
    ]
    splits = {"Patient": (patient, new), "banking77, 10": (data.intents("banking77", 10), _banking_test()[::15])}
    tables = []
    for title, (corpus, test) in splits.items():
        task = peer_task(corpus, test, is_timed=True)
        task = replace(task, test=task.test[:200])
        costs = {"Bedside": _own_costs(corpus, task.test, encoder)}
        costs |= {name: run_peer(peers, name, [task])[0].costs for name in ("Linear SVM", "mpnet") if peers}
        rows = [[name, *(str(own[key]) for key in HEADER)] for name, own in costs.items()]
        tables.append(format_table([f"{title}: wall (CPU)", *HEADER.values()], rows))
    return "\n\n".join(tables)


def against_setfit(encoder: Encoder | None, peers: str | None) -> str:
    corpus, test = data.intents("banking77", 5), _banking_test()
    task = peer_task(corpus, test, is_timed=True)
    own = _own_costs(corpus, task.test[:200], encoder)
    accuracy = metrics(predict_dialogues(train_questions(corpus, encoder=encoder).ranker, test)).accuracy
    rows = [["Bedside", f"{100 * accuracy:.1f}", str(own["first"]), str(own["answer"])]]
    for outcome in run_peer(peers, "SetFit", [task]) if peers else ():
        right = [guess in each.turns[0].questions for guess, each in zip(outcome.predictions, test, strict=True)]
        rows.append(
            ["SetFit", f"{100 * np.mean(right):.1f}", str(outcome.costs["first"]), str(outcome.costs["answer"])]
        )
    return format_table(["banking77, 5: wall (CPU)", "Accuracy", HEADER["first"], HEADER["answer"]], rows)


def scale(encoder: Encoder | None) -> str:
    """CLINC150's whole training set; and that many times over, with other names and openings, as 500 questions."""
    full = data.intents("clinc150", "full")
    openings = ("", "please ", "one more thing ", "i wonder ")
    copies = [
        Question(opening + each.text, tuple(opening + text for text in each.variants))
        for opening in openings
        for each in full.questions
    ]
    rows = []
    for corpus in (full, Corpus(tuple(copies[:500]))):
        _, cost, gigabytes, accuracy = _fresh(_train, corpus, _names(encoder), None)
        variants = sum(len(question.variants) for question in corpus.questions)
        rows.append(
            [f"{variants:,}", str(cost), f"{gigabytes:.2f} GB", f"{100 * accuracy:.1f}" if corpus is full else ""]
        )
    return format_table(["Variants", "First training: wall (CPU)", "Peak memory", "Held-out accuracy"], rows)


def _banking_test() -> tuple[Dialogue, ...]:
    return data.read_dialogues("banking77/test.csv")


def _own_costs(corpus: Corpus, texts: Sequence[str], encoder: Encoder | None) -> dict[str, Cost]:
    name, (first, *others) = _names(encoder), corpus.questions
    edited = replace(corpus, questions=(replace(first, variants=(*first.variants, "one more wording")), *others))
    packed, cost, *_ = _fresh(_train, corpus, name, None)
    chat = bool(corpus.dialogues)
    return {
        "first": cost,
        "retrain": _fresh(_train, edited, name, packed)[1],
        "answer": _fresh(_answer, packed, texts, chat),
    }


def _names(encoder: Encoder | None) -> Names | None:
    return (encoder.name, encoder.second) if encoder else None


def _fresh(work: Callable[..., Result], *arguments: Any) -> Result:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def _train(corpus: Corpus, names: Names | None, previous: Packed | None) -> tuple[Packed, Cost, float, float]:
    encoder = suited_to(corpus, load_encoder(*names) if names else None)
    train_questions(Corpus((Question("yes", ("yes please",)), Question("no", ("no thanks",)))), encoder=encoder)
    cache = QuestionRanker.from_arrays(*previous) if previous else None
    training, cost = timed(train_questions, corpus, encoder=encoder, previous=cache)
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return training.ranker.to_arrays(), cost, gigabytes, metrics(training.held_out).accuracy


def _answer(packed: Packed, texts: Sequence[str], chat: bool) -> Cost:
    ranker, history = QuestionRanker.from_arrays(*packed), list[Exchange]()
    return cost_per_call(lambda text: history.extend(ranker.interpret([text], [history[-40:] if chat else ()])), texts)
