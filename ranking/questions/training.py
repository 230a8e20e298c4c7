"""From a corpus to a question ranker and its held-out predictions."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ranking.corpus import Corpus
from ranking.encoder import Encoder, load_encoder
from ranking.features.dialogue import AuthoredFlow
from ranking.features.meaning import answer_vectors
from ranking.questions.banked_training import fit_bank, prepare_bank
from ranking.questions.cross_fitting import CrossFit, cross_fit
from ranking.questions.examples import Examples
from ranking.questions.expert_fitting import ExpertFitter
from ranking.questions.held_out import HeldOut
from ranking.questions.kernel import Points
from ranking.questions.lexicon import Lexicon
from ranking.questions.pooling import find_alike
from ranking.questions.ranker import QuestionRanker
from ranking.questions.reading import Reader, context_of
from ranking.questions.regression import Regression
from ranking.questions.scorer import Scorer
from ranking.questions.second_opinion import SecondOpinion, suited_to
from ranking.questions.trials import FirstStage, Trials
from ranking.questions.workings import Workings
from ranking.threads import one_blas_thread

Progress = Callable[[str, float], None]
FOLDS_AT_ONCE = 2


class QuestionTraining:
    def __init__(self, ranker: QuestionRanker, find_held_out: Callable[[], tuple[HeldOut, ...]]) -> None:
        self.ranker, self._find_held_out = ranker, find_held_out

    @property
    def held_out(self) -> tuple[HeldOut, ...]:
        """Worked out when first asked for, so that the ranker need not wait for it."""
        found = self._find_held_out()
        # This also frees all that it was worked out from.
        self._find_held_out = lambda: found
        return found


def train_questions(
    corpus: Corpus, *, encoder: Encoder | None, previous: QuestionRanker | None = None, progress: Progress | None = None
) -> QuestionTraining:
    """Train a ranker, and predict each variant and annotated turn without its own label.

    With no `encoder` it uses words alone. `previous` saves doing the same work again, and changes the result by
    rounding at most. `progress` gets the stage and the fraction of the whole that is done, and may raise to cancel.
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
    reader, readings = Reader.fit(
        lexicon, examples, encoder, previous.reader if previous else None, reading, by_clauses=bool(corpus.bank)
    )
    earlier = [range(at - (row.position or 0), at) for at, row in enumerate(examples.rows)]
    context = context_of(readings.vectors, earlier)
    points = Points.of(readings.vectors, readings.terms, context)
    workings = previous.workings if previous else Workings()
    regression = Regression(points, examples, workings.first, stage("Learning the questions", 0.6 * read, read))

    second, opinions, second_inverted = None, None, None
    if larger:
        rereading = stage("Reading the wordings more closely", read, 0.7)
        second, opinions, second_inverted = SecondOpinion.fit(
            larger, examples, readings, points, previous.second if previous else None, workings.second, rereading
        )

    vectors, answered = readings.vectors, np.array([bool(answer) for answer in examples.answers])
    answers = answer_vectors(vectors[: len(answered)], reader.store.look_up(examples.answers), answered)
    fitter = ExpertFitter(examples, readings, answers, AuthoredFlow.of(corpus))
    first_stage = FirstStage(examples, readings, context, regression, fitter, opinions)
    folds = examples.held_out_folds
    enough = len(folds) if corpus.bank else first_stage.enough_folds()
    trials = first_stage.try_folds(folds[:enough], stage("Testing on unseen wordings", 0.7, 0.9))
    weighing = stage("Working out when to be sure", 0.9, 1.0)
    alike = find_alike(corpus, vectors[: len(answered)])
    scorer = Scorer.fit(trials.shortlisted.take(trials.trainable))
    weighing(0.5)
    crossed = cross_fit(trials, examples, scorer, alike, corpus.error_rate)
    find_held_out: Callable[[], tuple[HeldOut, ...]] = partial(_held_out, crossed, trials, first_stage, folds[enough:])
    thresholds = crossed.thresholds
    weighing(1)
    banked = None
    if corpus.bank:
        lending, trying = stage("Reading the bank", 1.0, 1.7), stage("Testing with the bank", 1.7, 2.0)
        prepared = prepare_bank(
            corpus, examples, lexicon, alike, encoder, previous.banked if previous else None, lending
        )
        banked, held_out, thresholds = fit_bank(*prepared, examples, trials, find_held_out(), trying)
        find_held_out = partial(tuple, held_out)
        trying(1)
    ranker = QuestionRanker(
        questions=tuple(question.key for question in corpus.questions),
        thresholds=thresholds,
        reader=reader,
        ridge=regression.ridge,
        experts=fitter.without(None),
        scorer=scorer,
        wordings=tuple(row.turn.text if row.questions else "" for row in examples.rows),
        members=examples.members,
        second=second,
        alike=alike,
        answers=examples.answers,
        banked=banked,
        workings=Workings(regression.inverted, second_inverted),
    )
    return QuestionTraining(ranker, find_held_out)


@one_blas_thread()
def _held_out(crossed: CrossFit, trials: Trials, first_stage: FirstStage, untried: list[int]) -> tuple[HeldOut, ...]:
    vectors = first_stage.readings.vectors
    found = crossed.held_out(trials, vectors)
    # A few at a time, since a large character's trials take much memory.
    for start in range(0, len(untried), FOLDS_AT_ONCE):
        further = first_stage.try_folds(untried[start : start + FOLDS_AT_ONCE], lambda _: None)
        found |= crossed.held_out(further, vectors)
    return tuple(found[row] for row in sorted(found))
