"""Held-out evidence for every example: what the second stage learns from, and what the report shows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from ranking.encoder import Vectors
from ranking.features.dialogue import AuthoredFlow, PastTurn
from ranking.loglinear import Booleans, Integers
from ranking.questions.examples import Examples
from ranking.questions.experts import COLUMN, FEATURES, SHORTLIST, Experts, Shortlists, fit_experts
from ranking.questions.held_out import HeldOut
from ranking.questions.kernel import CHUNK, KernelScores
from ranking.questions.pooling import pool_of
from ranking.questions.ranker import REMEMBERED_TURNS, best_guesses
from ranking.questions.reading import Readings
from ranking.questions.scorer import LabelledShortlists, Scorer
from ranking.questions.second_opinion import Opinions, reconsider
from ranking.questions.thresholds import ENOUGH_TEXTS, Thresholds, choose_thresholds

CROSS_FITS = 3


@dataclass(frozen=True, eq=False)
class Trials:
    """The labelled examples but for the names, in order, as experts that had not seen them found them."""

    rows: Integers
    questions: Integers
    shortlisted: LabelledShortlists
    trainable: Booleans
    """Which of them to learn from."""

    def parts(self, examples: Examples) -> Integers:
        """The part of a cross-fit that each belongs to."""
        # A variant goes by its place, not its fold: where each question has one variant, all are in the same fold.
        return np.where(examples.authored, np.arange(len(examples.rows)), examples.folds)[self.rows] % CROSS_FITS


def try_folds(
    examples: Examples,
    readings: Readings,
    context: Vectors,
    kernel: KernelScores,
    answers: Vectors,
    flow: AuthoredFlow,
    second: Opinions | None,
    progress: Callable[[float], None],
) -> Trials:
    shape = len(examples.rows), min(SHORTLIST, len(answers))
    questions, closeness = np.zeros(shape, dtype=int), np.zeros(shape, dtype=np.float32)
    values = np.zeros((*shape, len(FEATURES)), dtype=np.float32)
    folds = examples.held_out_folds
    for fold, experts in zip(folds, fit_experts(examples, readings, answers, flow, folds), strict=True):
        rows, parts = np.flatnonzero(examples.folds == fold), []
        for chunk in np.split(rows, range(CHUNK, len(rows), CHUNK)):
            progress(fold / len(folds))
            parts.append(experts.shortlist(readings.take(chunk), context[chunk], kernel.take(chunk)))
        shortlists = Shortlists.join(parts)
        if second is not None:
            shortlists = reconsider(shortlists, partial(np.take, second[rows], axis=0), examples.labelled[rows])
        questions[rows], closeness[rows] = shortlists.questions, shortlists.closeness
        values[rows] = experts.in_dialogue(shortlists, _guessed_histories(examples, rows, shortlists, experts))
    rows = np.flatnonzero(examples.labelled & (examples.folds >= 0))
    right = np.array([[each in examples.rows[row].questions for each in questions[row].tolist()] for row in rows], bool)
    shortlisted = LabelledShortlists(values[rows], closeness[rows], right.reshape(-1, shape[1]))
    # A variant that is also under another question is bound to fail without its own copy, and that teaches nothing.
    repeated = values[rows, :, COLUMN["exact"]].any(axis=1)
    return Trials(rows, questions[rows], shortlisted, ~(examples.authored[rows] & repeated))


def cross_fit(
    trials: Trials,
    examples: Examples,
    vectors: Vectors,
    members: csr_array,
    alike: csr_array,
    error_rate: float,
    progress: Callable[[float], None],
) -> tuple[tuple[HeldOut, ...], Thresholds]:
    """Score each trial with a second stage that has not seen it. Those scores also set the model's thresholds."""
    shortlisted = trials.shortlisted
    names = [row.turn.questions[0] for row in examples.rows[: members.shape[0]]]
    order, confidences = np.zeros(trials.questions.shape, dtype=int), np.zeros(trials.questions.shape)
    parts = trials.parts(examples)
    scorers = []
    for part in range(CROSS_FITS):
        in_part = parts == part
        step = partial(progress, (part + 1) / (CROSS_FITS + 1))
        scorers.append(Scorer.fit(shortlisted.take(trials.trainable & ~in_part), step))
        order[in_part], confidences[in_part] = scorers[part].rank(
            shortlisted.values[in_part], shortlisted.closeness[in_part], pool_of(alike, trials.questions[in_part])
        )
    right = shortlisted.right[np.arange(len(order)), order[:, 0]]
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
    held_out = []
    for trial, guesses in enumerate(best_guesses(names, trials.questions, order, confidences)):
        row, part = examples.rows[trials.rows[trial]], parts[trial]
        decision = unseen[part].decide(guesses[0].confidence)
        outcome = HeldOut(row.turn.text, row.turn.questions, row.dialogue, row.position, guesses, decision)
        if not right[trial]:
            winner = trials.questions[trial, order[trial, 0]]
            wordings = members.indices[members.indptr[winner] : members.indptr[winner + 1]]
            wordings = wordings[examples.folds[wordings] != row.fold]
            nearest = wordings[(vectors[wordings] @ vectors[trials.rows[trial]]).argmax()]
            # If the right question missed the shortlist, the last one on it shows what the winner had going for it.
            rival = next((place for place in order[trial] if shortlisted.right[trial, place]), order[trial, -1])
            reasons = scorers[part].reasons(
                shortlisted.values[trial, order[trial, 0]], shortlisted.values[trial, rival]
            )
            outcome = replace(outcome, variant=examples.rows[nearest].turn.text, reasons=reasons)
        held_out.append(outcome)
    return tuple(held_out), thresholds


def _guessed_histories(
    examples: Examples, rows: Integers, shortlists: Shortlists, experts: Experts
) -> list[list[PastTurn]]:
    """What came before each of one fold's rows, as the ranker would have guessed it and not as it was annotated."""
    order, confidences = Scorer().rank(experts.in_dialogue(shortlists, [()] * len(rows)), shortlists.closeness)
    guessed = shortlists.questions[np.arange(len(rows)), order[:, 0]].tolist()
    earlier, later = np.divmod(experts.flow.follows, len(experts.flow.topics))
    expects = dict(zip(later.tolist(), earlier.tolist(), strict=True))
    past_turns: list[PastTurn] = []
    histories = []
    for row, question, belief in zip(rows, guessed, confidences[:, 0].tolist(), strict=True):
        example = examples.rows[row]
        if example.position is None:
            # A rejoinder's variant is tried where it would be said.
            histories.append([PastTurn((expects[each],)) for each in example.questions if each in expects])
        else:
            histories.append(past_turns[len(past_turns) - min(example.position, REMEMBERED_TURNS) :])
        # Callers do not always know the replies, so some dialogues are tried without them.
        past_turns.append(
            PastTurn((question,), belief, example.turn.response if (example.dialogue or 0) % 4 < 3 else "")
        )
    return histories
