"""A corpus as one table of texts: the questions' names, then the variants, then every turn."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ranking.copies import copy_groups
from ranking.corpus import Corpus, Turn
from ranking.loglinear import Booleans, Integers
from ranking.matrices import indicator
from ranking.text import tidy

FOLDS = 10
FEWER_FOLDS, MOST_GROUPS = (5, 2), 12_000
"""A regression needs a prototype for each `Example.group`. So with thousands of questions, folds are joined."""


@dataclass(frozen=True, slots=True)
class Example:
    turn: Turn
    questions: tuple[int, ...]
    fold: int
    """It is held out with the others of its fold. A name has -1, and is never held out."""
    dialogue: int | None = None
    position: int | None = None

    @property
    def group(self) -> tuple[tuple[int, ...], int, bool]:
        """The same for examples that a regression may take as one."""
        return self.questions, self.fold, self.dialogue is None


@dataclass(frozen=True, eq=False)
class Examples:
    rows: tuple[Example, ...]
    folds: Integers
    labelled: Booleans
    """False for a turn that is only context."""
    authored: Booleans
    answers: tuple[str, ...]
    """The text of each question's first response, or ""."""

    @cached_property
    def held_out_folds(self) -> list[int]:
        return np.unique(self.folds[self.folds >= 0]).tolist()

    @cached_property
    def targets(self) -> csr_array:
        """(examples, questions)"""
        return indicator([row.questions for row in self.rows], len(self.answers))

    @cached_property
    def members(self) -> csr_array:
        """(questions, examples)"""
        return csr_array(self.targets.T)

    @classmethod
    def of(cls, corpus: Corpus) -> "Examples":
        place = {question.key: i for i, question in enumerate(corpus.questions)}
        if not place:
            raise ValueError("A character needs at least one question before it can be trained.")
        if len(place) < len(corpus.questions):
            twice = next(each.key for i, each in enumerate(corpus.questions) if place[each.key] != i)
            raise ValueError(f"Two questions are both named “{twice}”. Merge them, or rename one.")
        rows = [Example(Turn(each.text, (each.key,)), (i,), -1) for i, each in enumerate(corpus.questions)]
        # Every question loses its first variant in the same fold. Otherwise the one that is a wording short would
        # be the right one, and the second stage would learn that.
        rows += [
            Example(Turn(text, (question.key,)), (i,), number % FOLDS)
            for i, question in enumerate(corpus.questions)
            for number, text in enumerate(question.variants)
        ]
        copies, folds = copy_groups(corpus.dialogues), dict[int, int]()
        for number, dialogue in enumerate(corpus.dialogues):
            annotated = [at for at, turn in enumerate(dialogue.turns) if turn.questions or turn.out_of_scope]
            fold = folds.setdefault(copies[number], len(folds) % FOLDS) if annotated else 0
            # What follows the last annotated turn is the context of nothing.
            for position, turn in enumerate(dialogue.turns[: max(annotated, default=-1) + 1]):
                if missing := [name for name in turn.questions if name not in place]:
                    raise ValueError(f"Dialogue {dialogue.name} names “{missing[0]}”, which is not a question.")
                questions = tuple(place[name] for name in dict.fromkeys(turn.questions))
                rows.append(Example(turn, questions, fold, number, position))
        for fewer in FEWER_FOLDS:
            if len(rows) > MOST_GROUPS and len({row.group for row in rows}) > MOST_GROUPS:
                rows = [replace(row, fold=row.fold % fewer) if row.fold >= 0 else row for row in rows]
        answers = {response.response_class: response.text for response in reversed(corpus.responses)}
        return cls(
            tuple(rows),
            np.array([row.fold for row in rows]),
            np.array([bool(row.questions) or row.turn.out_of_scope for row in rows]),
            np.array([row.dialogue is None for row in rows]),
            tuple(tidy(answers.get(question.response_class, "")) for question in corpus.questions),
        )
