"""Fits the first stage's experts, to all the examples or without a fold."""

import numpy as np

from ranking.encoder import Vectors
from ranking.features.concepts import ConceptProfiles
from ranking.features.dialogue import RECENT, AuthoredFlow, PastTurn, Transitions
from ranking.features.meaning import CentroidFitter
from ranking.features.patterns import PatternRecords
from ranking.features.words import WordProfiles
from ranking.loglinear import Booleans
from ranking.matrices import with_values
from ranking.questions.examples import Examples
from ranking.questions.experts import Experts
from ranking.questions.reading import Readings


class ExpertFitter:
    """Holds what all the folds share. Threads may share it."""

    def __init__(self, examples: Examples, readings: Readings, answers: Vectors, flow: AuthoredFlow) -> None:
        self._examples, self._readings, self._answers, self._flow = examples, readings, answers, flow
        self._centroids = CentroidFitter(readings.vectors, examples.targets)
        self._words = readings.words.counts[:, np.flatnonzero(readings.words.places >= 0)]
        self._turns = np.flatnonzero(~examples.authored & (examples.targets.sum(axis=1) > 0))
        rows, turns = examples.rows, self._turns.tolist()
        past_turns = [PastTurn(row.questions, 1.0, row.turn.response) for row in rows]
        histories = [past_turns[row - min(rows[row].position or 0, RECENT) : row] for row in turns]
        self._cues, self._cue_weights = flow.cues(histories, readings.longest_matches()[self._turns])
        self._asked = np.array([rows[row].questions[0] for row in turns], dtype=int)
        written = {readings.keys[row] for row in np.flatnonzero(examples.authored).tolist()}
        self._turns_as_written = np.array([row for row in turns if readings.keys[row] in written], dtype=int)

    def without(self, fold: int | None) -> Experts:
        """For None, they have seen everything."""
        seen = self._examples.folds != fold if fold is not None else np.ones(len(self._examples.rows), bool)
        members = with_values(self._examples.members, seen[self._examples.members.indices]).copy()
        members.eliminate_zeros()
        kept = seen[self._turns]
        return Experts(
            self._centroids.without(np.flatnonzero(~seen)),
            self._answers,
            WordProfiles.fit(self._words, members),
            ConceptProfiles.fit(self._readings.concepts, members),
            PatternRecords.fit(self._readings.matches, members),
            self._flow,
            Transitions.fit(self._cues[kept], self._cue_weights[kept], self._asked[kept], members.shape[0]),
            self._undisputed_wordings(seen),
            members @ (~self._examples.authored).astype(np.float32),
        )

    def _undisputed_wordings(self, seen: Booleans) -> dict[str, tuple[int, ...]]:
        rows, keys = self._examples.rows, self._readings.keys
        wordings: dict[str, tuple[int, ...]] = {}
        for row in np.flatnonzero(seen & self._examples.authored).tolist():
            wordings[keys[row]] = tuple(sorted({*wordings.get(keys[row], ()), *rows[row].questions}))
        for row in self._turns_as_written[seen[self._turns_as_written]].tolist():
            if set(wordings.get(keys[row], ())).isdisjoint(rows[row].questions):
                wordings.pop(keys[row], None)
        return wordings
