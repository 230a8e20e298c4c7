"""Scores each trial with a second stage that has not seen it. That sets the thresholds, and is what a report shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from ranking.encoder import Vectors
from ranking.loglinear import Floats, Integers
from ranking.matrices import filled_columns
from ranking.questions.examples import Examples
from ranking.questions.held_out import HeldOut
from ranking.questions.pooling import pool_of
from ranking.questions.ranker import best_guesses
from ranking.questions.scorer import Scorer
from ranking.questions.thresholds import ENOUGH_TEXTS, Thresholds, choose_thresholds
from ranking.questions.trials import CROSS_FITS, Trials
from ranking.threads import in_parallel


@dataclass(frozen=True, eq=False)
class CrossFit:
    examples: Examples
    alike: csr_array
    scorers: Sequence[Scorer]
    part_thresholds: Sequence[Thresholds]
    """These two hold, for each part, what was fitted without it."""
    thresholds: Thresholds

    def held_out(self, trials: Trials, vectors: Vectors) -> dict[int, HeldOut]:
        """By the row of each example. `vectors` are those of all the examples."""
        examples, shortlisted, parts = self.examples, trials.shortlisted, trials.parts(self.examples)
        orders, confidences = _rank(trials, parts, self.scorers, self.alike)
        names = [row.turn.questions[0] for row in examples.rows[: len(examples.answers)]]
        held_out = {}
        for trial, guesses in enumerate(best_guesses(names, trials.questions, orders, confidences)):
            row, part, order = examples.rows[trials.rows[trial]], parts[trial], orders[trial]
            decision = self.part_thresholds[part].decide(guesses[0].confidence)
            outcome = HeldOut(row.turn.text, row.turn.questions, row.dialogue, row.position, guesses, decision)
            if not outcome.right:
                wordings = filled_columns(examples.members, trials.questions[trial, order[0]])
                wordings = wordings[examples.folds[wordings] != row.fold]
                nearest = wordings[(vectors[wordings] @ vectors[trials.rows[trial]]).argmax()]
                # If the right question missed the shortlist, the last on it shows what the winner had going for it.
                rival = next((place for place in order if shortlisted.right[trial, place]), order[-1])
                values = shortlisted.values[trial]
                reasons = self.scorers[part].reasons(values[order[0]], values[rival])
                outcome = replace(outcome, variant=examples.rows[nearest].turn.text, reasons=reasons)
            held_out[int(trials.rows[trial])] = outcome
        return held_out


def cross_fit(trials: Trials, examples: Examples, whole: Scorer, alike: csr_array, error_rate: float) -> CrossFit:
    """`whole` is the second stage that has seen every trial."""
    shortlisted, parts = trials.shortlisted, trials.parts(examples)

    def leave_out(part: int) -> Scorer:
        return Scorer.fit(shortlisted.take(trials.trainable & (parts != part)), near=whole)

    scorers = list(in_parallel(leave_out, range(CROSS_FITS)))
    order, confidences = _rank(trials, parts, scorers, alike)
    pooled = pool_of(alike, trials.questions)(order)
    will_do = np.count_nonzero(np.take_along_axis(shortlisted.right, order, axis=1) & pooled, axis=1) > 0
    # Real turns say more about what learners will type than an author's variants do.
    turns = ~examples.authored[trials.rows]
    counted = turns if turns.sum() >= ENOUGH_TEXTS else trials.trainable
    choose = partial(choose_thresholds, authored=bool(2 * turns[counted].sum() < counted.sum()))
    *unseen, thresholds = (
        choose(confidences[counted & (parts != part), 0], will_do[counted & (parts != part)], error_rate)
        for part in range(CROSS_FITS + 1)
    )
    return CrossFit(examples, alike, scorers, unseen, thresholds)


def _rank(trials: Trials, parts: Integers, scorers: Sequence[Scorer], alike: csr_array) -> tuple[Integers, Floats]:
    order, confidences = np.zeros(trials.questions.shape, dtype=int), np.zeros(trials.questions.shape)
    for part, scorer in enumerate(scorers):
        in_part = parts == part
        shortlisted, pool = trials.shortlisted.take(in_part), pool_of(alike, trials.questions[in_part])
        order[in_part], confidences[in_part] = scorer.rank(shortlisted.values, shortlisted.closeness, pool)
    return order, confidences
