"""From a corpus to a question ranker and its held-out predictions."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ranking.corpus import Corpus
from ranking.encoder import Encoder, load_encoder
from ranking.features.dialogue import AuthoredFlow
from ranking.features.meaning import answer_vectors
from ranking.matrices import indicator
from ranking.questions.banked_training import fit_bank, prepare_bank
from ranking.questions.examples import Examples
from ranking.questions.experts import fit_experts
from ranking.questions.held_out import HeldOut
from ranking.questions.kernel import Points, context_axes, fit_ridge
from ranking.questions.lexicon import Lexicon
from ranking.questions.pooling import find_alike
from ranking.questions.ranker import QuestionRanker
from ranking.questions.reading import Reader
from ranking.questions.scorer import Scorer
from ranking.questions.second_opinion import SecondOpinion, suited_to
from ranking.questions.trials import cross_fit, try_folds
from ranking.threads import one_blas_thread

Progress = Callable[[str, float], None]


@dataclass(frozen=True, slots=True)
class QuestionTraining:
    ranker: QuestionRanker
    held_out: tuple[HeldOut, ...]


def train_questions(
    corpus: Corpus, *, encoder: Encoder | None, previous: QuestionRanker | None = None, progress: Progress | None = None
) -> QuestionTraining:
    """Train a ranker, and predict each variant and annotated turn without its own label.

    With no `encoder` it uses words alone. `previous` saves encoding and matching the same texts again, and never
    changes the result. `progress` gets the stage and the fraction of the whole that is done, and may raise to cancel.
    """
    # Only training needs scipy's own BLAS, which is slow to load. It must be there before it can be limited.
    import scipy.linalg  # noqa: F401

    with one_blas_thread():
        return _train(corpus, suited_to(corpus, encoder), previous, progress)


def _train(
    corpus: Corpus, encoder: Encoder | None, previous: QuestionRanker | None, progress: Progress | None
) -> QuestionTraining:
    def stage(name: str, start: float, end: float) -> Callable[[float], None]:
        return lambda done: progress(name, (start + float(done) * (end - start)) / length) if progress else None

    examples, length = Examples.of(corpus), 2.0 if corpus.bank else 1.0
    larger = load_encoder(encoder.second) if encoder and encoder.second else None
    read = 0.2 if larger else 0.7
    reading = stage("Reading the wordings", 0.0, 0.6 * read)
    reading(0)
    lexicon = Lexicon.fit(corpus, examples)
    reader, readings = Reader.fit(lexicon, examples, encoder, previous.reader if previous else None, reading)
    context = reader.context(
        readings.vectors, [range(i - (row.position or 0), i) for i, row in enumerate(examples.rows)]
    )

    labelled = np.flatnonzero(examples.labelled)
    axes = context_axes(context[labelled])
    targets = indicator([row.questions for row in examples.rows], len(corpus.questions))
    points = Points.of(readings.vectors, readings.terms, context, axes)
    learning = stage("Learning the questions", 0.6 * read, read)
    ridge, kernel = fit_ridge(points, targets, examples, learning)

    second, opinions = None, None
    if larger:
        rereading = stage("Reading the wordings more closely", read, 0.7)
        earlier = previous.second if previous else None
        second, opinions = SecondOpinion.fit(larger, examples, readings, points, targets, earlier, rereading)

    flow = AuthoredFlow.of(corpus)
    answered = np.array([bool(answer) for answer in examples.answers])
    answers = answer_vectors(readings.vectors[: len(answered)], reader.store.look_up(examples.answers), answered)
    trials = try_folds(
        examples, readings, context, kernel, answers, flow, opinions, stage("Testing on unseen wordings", 0.7, 0.85)
    )
    weighing = stage("Working out when to be sure", 0.85, 1.0)
    alike = find_alike(corpus, readings.vectors[: len(answered)])
    scorer = Scorer.fit(trials.shortlisted.take(trials.trainable), lambda: weighing(0))
    names, members = tuple(question.key for question in corpus.questions), csr_array(targets.T)
    held_out, thresholds = cross_fit(trials, examples, readings.vectors, members, alike, corpus.error_rate, weighing)
    experts = next(fit_experts(examples, readings, answers, flow, [None]))
    wordings = tuple(row.turn.text if row.questions else "" for row in examples.rows)
    weighing(1)
    banked = None
    if corpus.bank:
        lending, trying = stage("Reading the bank", 1.0, 1.7), stage("Testing with the bank", 1.7, 2.0)
        prepared = prepare_bank(
            corpus, examples, lexicon, alike, encoder, previous.banked if previous else None, lending
        )
        banked, held_out, thresholds = fit_bank(*prepared, examples, trials, held_out, trying)
        trying(1)
    parts = ridge, experts, scorer, wordings, members, second, alike, examples.answers, banked
    ranker = QuestionRanker(names, thresholds, reader, axes, *parts)
    return QuestionTraining(ranker, held_out)
