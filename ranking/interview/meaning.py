"""Evidence from sentence vectors: how close an ask is to each line, and to the bank's own wordings."""

from collections.abc import Callable, Sequence

import numpy as np

from ranking.bank import Bank
from ranking.encoder import Vectors
from ranking.interview.case import Case
from ranking.loglinear import Floats
from ranking.matrices import unit_rows
from ranking.text import content_words, plain

LookUp = Callable[[Sequence[str]], Vectors]
Columns = dict[str, Floats]

CENTRE_DOUBT = 10
"""With few lines their mean is no neutral point, so it is shrunk as if by this many empty ones."""
CONTEXT = 0.5
"""How much the last line said counts beside the ask."""
SHARPNESS = 15.0
"""Turns cosines into shares: a wording that is 0.1 further off gets under a quarter as much."""


class Groups:
    """Several texts for each of several things."""

    def __init__(self, groups: Sequence[Sequence[str]], look_up: LookUp) -> None:
        self._vectors = look_up([text for group in groups for text in group])
        self._starts = np.cumsum([0, *map(len, groups)])[:-1]
        self.centres = unit_rows(np.add.reduceat(self._vectors, self._starts))

    def nearest(self, vectors: Vectors) -> Floats:
        """The cosine to each thing's nearest text."""
        return np.maximum.reduceat(vectors @ self._vectors.T, self._starts, axis=-1)


def bank_wordings(bank: Bank) -> dict[str, list[list[str]]]:
    """The plain wordings of each remark, of each aspect, and of each subject that has its own."""
    return {
        "remark": [[*map(plain, each.wordings or (each.name,))] for each in bank.remarks.values()],
        "aspect": [[*map(plain, bank.aspect_wordings(name) or (name,))] for name in bank.aspects],
        "subject": [[*map(plain, each.wordings)] for each in bank.subjects.values() if each.wordings],
    }


def texts_to_encode(case: Case, bank: Bank) -> list[str]:
    own = [text for e in case.entries for text in (e.label, e.heading, *e.clauses, *e.wordings)]
    own += [word for e in case.entries for word in content_words(f"{e.question} {e.label} {e.answer}")]
    return [*own, *(text for groups in bank_wordings(bank).values() for group in groups for text in group)]


class Meaning:
    def __init__(self, case: Case, bank: Bank, look_up: LookUp) -> None:
        entries = case.entries
        self.questions = look_up([each.question for each in entries])
        self._labels = look_up([each.label for each in entries])
        self._headings = look_up([each.heading for each in entries]) * [[bool(each.heading)] for each in entries]
        self._clauses = Groups([each.clauses for each in entries], look_up)
        self._wordings = Groups([each.wordings for each in entries], look_up)
        self.answers = look_up([each.answer for each in entries])
        self._whole = unit_rows(self.questions + self._labels + self.answers + self._wordings.centres)
        # What all of a patient's lines share, such as "the pain", tells none of them apart.
        self._centre = self._whole.sum(axis=0) / (len(entries) + CENTRE_DOUBT)
        self._centred = {
            "line": unit_rows(self._whole - self._centre),
            "question": unit_rows(self.questions - self._centre),
        }
        groups = bank_wordings(bank)
        self.remarks = Groups(groups["remark"], look_up)
        self._remark_names = list(bank.remarks)
        self._bank = Groups([*groups["remark"], *groups["aspect"], *groups["subject"]], look_up)
        self._bounds = np.cumsum([len(groups["remark"]), len(groups["aspect"])])
        self._profiles = np.sqrt(_shares(self._bank.nearest(self._wordings.centres)))
        self._answer_profiles = np.sqrt(_shares(self._bank.nearest(self.answers)))
        in_bank = self._bank.nearest(self.questions)
        others = self.questions @ self.questions.T - np.eye(len(entries))
        self._fixed = {
            "line_is_usual": in_bank[:, self._bounds[0] :].max(axis=1),
            "line_is_a_remark": in_bank[:, : self._bounds[0]].max(axis=1),
            "line_has_a_twin": others.max(axis=1),
        }

    def in_bank(self, asks: Vectors) -> Floats:
        """(asks, the bank's remarks, aspects and subjects): the cosine to each one's nearest wording."""
        return np.array([self._bank.nearest(each) for each in asks])

    def of_lines(self, ask: Vectors, in_bank: Floats, clause: Vectors, turn: Vectors, last: int | None) -> Columns:
        """Given the vectors of an ask, of its clause and of the whole turn, and the last line said."""
        centred, profile = unit_rows((ask - self._centre)[None])[0], np.sqrt(_shares(in_bank))
        in_context = ask if last is None else unit_rows((ask + CONTEXT * self._whole[last])[None])[0]
        return self._fixed | {
            "line_centred": self._centred["line"] @ centred,
            "question_centred": self._centred["question"] @ centred,
            "line_in_context": self._whole @ in_context,
            "bank_answer": self._answer_profiles @ profile,
            "question": self.questions @ ask,
            "label": self._labels @ ask,
            "heading": self._headings @ ask,
            "answer": self.answers @ ask,
            "answer_clause": self._clauses.nearest(ask),
            "wording": self._wordings.nearest(ask),
            "wordings": self._wordings.centres @ ask,
            "line": self._whole @ ask,
            "bank_question": self._profiles @ profile,
            "clause_line": self._whole @ clause,
            "turn_wording": self._wordings.nearest(turn),
            "turn_answer": self.answers @ turn,
            "turn_line": self._whole @ turn,
        }

    def nearest_remark(self, vector: Vectors) -> tuple[str, float]:
        cosines = self.remarks.nearest(vector)
        return self._remark_names[int(cosines.argmax())], float(cosines.max())

    def of_ask(self, ask: Vectors, in_bank: Floats, turn: Vectors) -> dict[str, float]:
        remarks, aspects, subjects = np.split(in_bank, self._bounds)
        return {
            "like_a_remark": remarks.max(),
            "like_an_aspect": aspects.max(),
            "like_a_subject": subjects.max(),
            "remark_share": _shares(in_bank)[: len(remarks)].sum(),
            "beyond_the_lines": max(aspects.max(), subjects.max()) - self._wordings.nearest(ask).max(),
            "turn_like_a_remark": self.remarks.nearest(turn).max(),
            "like_its_turn": float(ask @ turn),
        }


def _shares(cosines: Floats) -> Floats:
    weights = np.exp(SHARPNESS * (cosines - 1))
    return weights / weights.sum(axis=-1, keepdims=True)
