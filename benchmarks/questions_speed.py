"""How long the question ranker and its peers take. Each ranker has a fresh process, so it has read no text yet."""

import resource
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from typing import Any

from threadpoolctl import threadpool_limits

from benchmarks import data
from benchmarks.peers import PEERS, Peer
from benchmarks.timing import Cost, Result, cost_per_call, timed
from ranking.corpus import Corpus, Question
from ranking.encoder import Encoder, load_encoder
from ranking.evaluation import metrics
from ranking.evaluation.folds import split_fold
from ranking.evaluation.tables import format_table
from ranking.exchange import Exchange
from ranking.questions import train_questions

Names = tuple[str, str | None]

HEADER = ("First training", "Retrain after an edit", "One text")
EDITS, TEXTS = 5, 300
WARM_UP = Corpus(tuple(Question(text, (f"{text} please",)) for text in ("yes", "no", "maybe")))


def speed(encoder: Encoder | None) -> str:
    """The whole patient is trained on. The texts to answer are new to it: its own turns with a word added."""
    patient = data.patient()
    new = [f"{turn.text} today" for dialogue in split_fold(patient, 1)[1] for turn in dialogue.turns]
    banking = [dialogue.turns[0].text for dialogue in data.read_dialogues("banking77/test.csv")[::10]]
    tables = []
    for title, corpus, texts in (("Patient", patient, new), ("banking77, 10", data.intents("banking77", 10), banking)):
        texts = list(dict.fromkeys(texts))[:TEXTS]
        costs = {"Bedside": _fresh(_own_costs, _names(encoder), corpus, texts)}
        for peer in PEERS:
            setting = peer.tune(corpus)
            # Small matrices are often quicker on one thread, so a peer gets the better of both.
            runs = [_fresh(_peer_costs, peer, setting, threads, corpus, texts) for threads in (1, None)]
            costs[peer.name] = [min(each) for each in zip(*runs, strict=True)]
        rows = [[name, *map(str, own)] for name, own in costs.items()]
        tables.append(format_table([f"{title}: wall (CPU)", *HEADER], rows))
    return "\n\n".join(tables)


def scale(encoder: Encoder | None) -> str:
    """CLINC150's whole training set; and that many times over, with other names and openings, as 500 questions."""
    full = data.intents("clinc150", "full")
    openings = ("", "please ", "one more thing ", "i wonder ")
    copies = [
        Question(opening + each.text, tuple(opening + text for text in each.variants))
        for opening in openings
        for each in full.questions
    ]
    rows = [_fresh(_at_scale, _names(encoder), corpus) for corpus in (full, Corpus(tuple(copies[:500])))]
    return format_table(["Variants", *HEADER[:2], "Peak memory", "Held-out accuracy"], rows)


def _edited(corpus: Corpus, number: int) -> Corpus:
    questions = list(corpus.questions)
    questions[number] = replace(questions[number], variants=(*questions[number].variants, f"wording number {number}"))
    return replace(corpus, questions=tuple(questions))


def _median_retrain(corpus: Corpus, retrain: Callable[[Corpus], object]) -> Cost:
    return sorted(timed(retrain, _edited(corpus, number))[1] for number in range(EDITS))[EDITS // 2]


def _own_costs(names: Names | None, corpus: Corpus, texts: Sequence[str]) -> list[Cost]:
    encoder, history = load_encoder(*names) if names else None, list[Exchange]()
    train_questions(WARM_UP, encoder=encoder)
    training, first = timed(train_questions, corpus, encoder=encoder)
    ranker = training.ranker

    def answer(text: str) -> None:
        history.extend(ranker.interpret([text], [history[-40:] if corpus.dialogues else ()]))

    retrain = _median_retrain(corpus, lambda edited: train_questions(edited, encoder=encoder, previous=ranker))
    return [first, retrain, cost_per_call(answer, texts)]


def _peer_costs(peer: Peer, setting: Any, threads: int | None, corpus: Corpus, texts: Sequence[str]) -> list[Cost]:
    with threadpool_limits(threads):
        peer.train(WARM_UP, setting)
        guess, first = timed(peer.train, corpus, setting)
        retrain = _median_retrain(corpus, lambda edited: peer.train(edited, setting))
        return [first, retrain, cost_per_call(lambda text: guess([text]), texts)]


def _at_scale(names: Names | None, corpus: Corpus) -> list[str]:
    encoder = load_encoder(*names) if names else None
    training, first = timed(train_questions, corpus, encoder=encoder)
    accuracy = metrics(training.held_out).accuracy
    retrain = timed(train_questions, _edited(corpus, 0), encoder=encoder, previous=training.ranker)[1]
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    variants = sum(len(question.variants) for question in corpus.questions)
    return [f"{variants:,}", str(first), str(retrain), f"{gigabytes:.2f} GB", f"{100 * accuracy:.1f}"]


def _names(encoder: Encoder | None) -> Names | None:
    return (encoder.name, encoder.second) if encoder else None


def _fresh(work: Callable[..., Result], *arguments: Any) -> Result:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()
