"""Adds what a patient has been taught to what the shared weights make of an ask."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ranking.interview.network import ACTS
from ranking.loglinear import Candidates, Floats, fit

REASONS = ("the bank", "the bank", "this patient's own examples", "a nearly identical wording", "its pattern")
PRIOR = np.array([1.0, 0.0, 0.2, 4.0, 3.0])
PULL = np.array([1e5, 1e5, 10.0, 1.0, 3.0])
HALF_SAY_TURNS = 400
"""With this many annotated turns, the shared weights have half of their first say."""
LASTING_SAY = 0.3
OWN = 2
"""The place of the first feature that comes from the patient's own examples."""
ANY_LINE_ODDS = np.array([9.0, 3.0])
"""What a nearly identical wording, and a pattern, add to the log odds that a line is meant at all."""
UNLIKELY = 1e-4
"""No line is taken to be less likely than this, so that examples can raise one that the shared weights rule out."""
DOUBT = 0.01
PLAUSIBLE = 0.1
"""A second feature tells apart only the lines that the shared weights find about this likely, or more."""
NEARLY_IDENTICAL = 0.8
"""The cosine at which a wording starts to count as nearly identical."""


@dataclass(frozen=True, eq=False)
class Opinion:
    """What the patient's own wordings, annotations and patterns say of a text. Each has a value for every question."""

    confidences: Floats
    nearness: Floats
    """The cosine to the nearest of its wordings."""
    matched: Floats
    promised: Floats
    """The log odds that the author has fixed, by `Question.follows`."""

    def features(self, shared: Floats) -> Floats:
        """(questions, `REASONS`), given the shared weights' chances for the lines and acts."""
        lines = shared[: -len(ACTS)]
        taught = np.clip((self.nearness - NEARLY_IDENTICAL) / (1 - NEARLY_IDENTICAL), 0, 1)
        lines = lines / max(lines.sum(), UNLIKELY)
        return np.column_stack(
            [
                np.log(lines + UNLIKELY),
                np.log(lines + PLAUSIBLE),
                np.log(self.confidences + DOUBT),
                taught,
                self.matched,
            ]
        )


def blend(shared: Floats, opinion: Opinion, weights: Floats) -> Floats:
    """The chance of each line and act.

    Annotators label the turns that ask for a line far more often than those that were rightly denied. So examples
    are trusted to say which line is meant, but only a text's likeness to them may move the odds that any line is.
    """
    features = opinion.features(shared)
    scores = features @ weights + opinion.promised
    lines = np.exp(scores - scores.max())
    acts, best = shared[-len(ACTS) :] + UNLIKELY, int(scores.argmax())
    own = opinion.confidences[best]
    odds = np.log((1 - acts.sum() + 4 * UNLIKELY) / acts.sum()) + features[best, OWN + 1 :] @ ANY_LINE_ODDS
    odds += weights[OWN] * max(np.log((own + DOUBT) / (1 - own + DOUBT)), 0) + opinion.promised[best]
    share = 1 / (1 + np.exp(-odds))
    return np.concatenate([share * lines / lines.sum(), (1 - share) * acts / acts.sum()])


def labelled_rows(shared: Floats, opinion: Opinion, right: Sequence[int]) -> Floats:
    """A held-out text's features, then 1 for a right line, then how many lines the row stands for.

    Most lines have no evidence at all, and so share one row.
    """
    features = opinion.features(shared)
    labels = np.isin(np.arange(len(features)), right)
    bare = ~labels & (shared[: len(features)] == 0) & (opinion.nearness == 0) & (opinion.confidences == 0)
    table = np.column_stack([features, labels, np.where(bare, bare.sum(), 1)])
    return np.concatenate([table[~bare], table[bare][:1]])


def fit_blend(texts: Sequence[Floats], turns: int) -> Floats:
    """From each held-out text's `labelled_rows`, and the number of annotated turns.

    The shared weights' say is set, and not fitted: they may have seen these very turns, and would seem better than
    they are.
    """
    if not texts:
        return PRIOR.copy()
    say = 1 / (1 + (turns / HALF_SAY_TURNS) ** 2)
    prior = np.array([say, LASTING_SAY * (1 - say), *PRIOR[OWN:]])
    table = np.concatenate(texts)
    candidates = Candidates(np.array([len(each) for each in texts]), table[:, :-2], offset=np.log(table[:, -1]))
    return np.maximum(fit(candidates, table[:, -2] > 0, l2=PULL, prior=prior), 0)
