"""Held-out evidence for every example: what the second stage learns from, and what the report shows."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ranking.encoder import Vectors
from ranking.features.dialogue import PastTurn
from ranking.loglinear import Booleans, Integers
from ranking.questions.examples import FOLDS, Examples
from ranking.questions.expert_fitting import ExpertFitter
from ranking.questions.experts import COLUMN, FEATURES, SHORTLIST, Experts, Shortlists
from ranking.questions.kernel import CHUNK
from ranking.questions.ranker import REMEMBERED_TURNS
from ranking.questions.reading import Readings
from ranking.questions.regression import Regression
from ranking.questions.scorer import LabelledShortlists, Scorer
from ranking.questions.second_opinion import Opinions, reconsider
from ranking.threads import in_parallel

CROSS_FITS = 3
ENOUGH_TRIALS = 6000
"""The second stage has a few dozen weights, which more held-out texts than this do not improve."""


@dataclass(frozen=True, eq=False)
class Trials:
    """The labelled examples of some folds, in order, as experts that had not seen them found them."""

    rows: Integers
    questions: Integers
    shortlisted: LabelledShortlists
    trainable: Booleans
    """Which of them to learn from."""

    def parts(self, examples: Examples) -> Integers:
        """The part of a cross-fit that each belongs to."""
        # A variant goes by its place, not its fold: where each question has one variant, all are in the same fold.
        return np.where(examples.authored, np.arange(len(examples.rows)), examples.folds)[self.rows] % CROSS_FITS


@dataclass(frozen=True, eq=False)
class FirstStage:
    """All that it takes to try a fold."""

    examples: Examples
    readings: Readings
    context: Vectors
    regression: Regression
    fitter: ExpertFitter
    second: Opinions | None

    def enough_folds(self) -> int:
        """How many of the first folds it takes to hold `ENOUGH_TRIALS`."""
        folds = self.examples.folds[self.examples.labelled]
        sizes = np.bincount(folds[folds >= 0], minlength=FOLDS)[self.examples.held_out_folds]
        return int(np.searchsorted(np.cumsum(sizes), ENOUGH_TRIALS)) + 1

    def try_folds(self, folds: Sequence[int], progress: Callable[[float], None]) -> Trials:
        examples = self.examples
        rows = np.flatnonzero(np.isin(examples.folds, folds))
        shape = len(rows), min(SHORTLIST, len(examples.answers))
        questions, closeness = np.zeros(shape, dtype=int), np.zeros(shape, dtype=np.float32)
        values = np.zeros((*shape, len(FEATURES)), dtype=np.float32)
        waiting = deque[tuple[Booleans, Experts, Shortlists]]()
        for fold, (experts, shortlists) in zip(folds, in_parallel(self._shortlist, folds), strict=True):
            progress(0.7 * len(waiting) / len(folds))
            in_fold = examples.folds[rows] == fold
            questions[in_fold] = shortlists.questions
            waiting.append((in_fold, experts, shortlists))
        neighbours = self.regression.neighbours(rows, questions)
        while waiting:
            progress(1 - 0.3 * len(waiting) / len(folds))
            in_fold, experts, shortlists = waiting.popleft()
            its_rows, shortlists = rows[in_fold], shortlists.with_neighbours(neighbours[in_fold])
            if self.second is not None:
                ask = partial(np.take, self.second[its_rows], axis=0)
                shortlists = reconsider(shortlists, ask, examples.labelled[its_rows])
            histories = _guessed_histories(examples, its_rows, shortlists, experts)
            closeness[in_fold], values[in_fold] = shortlists.closeness, experts.in_dialogue(shortlists, histories)
        right = np.take_along_axis(examples.targets[rows].astype(bool).toarray(), questions, axis=1)
        # A variant that is also under another question is bound to fail without its own copy, which teaches nothing.
        trainable = ~(examples.authored[rows] & values[:, :, COLUMN["exact"]].any(axis=1))
        kept = examples.labelled[rows]
        shortlisted = LabelledShortlists(values, closeness, right).take(kept)
        return Trials(rows[kept], questions[kept], shortlisted, trainable[kept])

    def _shortlist(self, fold: int) -> tuple[Experts, Shortlists]:
        experts, rows = self.fitter.without(fold), np.flatnonzero(self.examples.folds == fold)
        scores, starts = self.regression.scores_without(fold), range(CHUNK, len(rows), CHUNK)
        chunks = zip(np.split(rows, starts), np.split(scores, starts), strict=True)
        parts = [experts.shortlist(self.readings.take(each), self.context[each], kernel) for each, kernel in chunks]
        return experts, Shortlists.join(parts)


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
    for row, question, belief in zip(rows.tolist(), guessed, confidences[:, 0].tolist(), strict=True):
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
