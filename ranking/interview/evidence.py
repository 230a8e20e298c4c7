"""All the evidence for one ask: about the ask itself, and about each line on its shortlist.

The weights are shared by every patient, so no feature may grow with the number of lines or examples.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ranking.bank import Bank, Frame
from ranking.encoder import Vectors
from ranking.interview.asks import Ask
from ranking.interview.case import NEGATION, Case
from ranking.interview.clauses import as_one_text
from ranking.interview.meaning import Columns, LookUp, Meaning
from ranking.interview.overlap import LikeWords, Overlap, Phrasing, compared_words
from ranking.interview.state import State
from ranking.interview.subjects import Subjects
from ranking.loglinear import Floats, Integers

SHORTLIST = 16
LONG_INTERVIEW = 60
LONG_SILENCE = 8
"""Turns are counted no further than this, in all and since the last line was said."""
FORMS = ("wh", "about", "yes-no", "any", "request", "statement")
_SHORTLISTING = {
    "wording": 1.0,
    "line": 1.0,
    "question_centred": 1.0,
    "words_phrased": 0.5,
    "answer_clause": 0.5,
    "turn_line": 0.5,
    "subject_asked": 0.3,
    "subject_said": 0.3,
    "narrower_asked": 0.25,
    "narrower_said": 0.2,
    "broader_asked": 0.15,
    "aspect": 0.3,
    "aspect_given": 0.1,
    "family_both": 0.3,
    "is_last": 0.2,
    "is_next": 0.2,
    "same_heading": 0.1,
}
_COMPARED = (
    "question",
    "answer",
    "answer_clause",
    "wording",
    "line",
    "bank_question",
    "turn_line",
    "words_in_line",
    "question_centred",
    "words_phrased",
    "words_like_line",
)
"""These are also given as their distance from the best line's."""
_CUES = {
    "says_it": r"\b(?:it|this|they|them)\b",
    "says_that": r"\b(?:that|those)\b",
    "says_other": r"\b(?:other|else|otherwise|another|more)\b",
    "says_i": r"\b(?:i|we|let)\b",
    "says_will": r"\b(?:will|going to|gonna|should|need to|would like|want to|might|could be)\b",
    "says_you": r"\b(?:you|your)\b",
    "says_any": r"\bany",
    "says_or": r"\bor\b",
    "says_able": r"\b(?:able|can you)\b",
    "says_ever": r"\b(?:ever|past|before|history)\b",
    "says_lately": r"\b(?:recent|recently|lately|changes?|new)\b",
    "says_well": r"\b(?:okay|ok|alright|fine|normal|normally)\b",
    "recalls": r"\byou (?:said|mentioned|told|say)\b|\bsounds like\b",
    "says_how": r"\bhow\b",
    "says_past": r"\b(?:did|was|were)\b",
    "says_you_first": r"^(?:no|you|your|it|she|he|there)\b",
    "checks": r"^(?:is that|are those) (?:right|correct|ok|okay|all)\b",
    "says_not": NEGATION.pattern,
}


@dataclass(frozen=True, eq=False)
class Evidence:
    ask: Ask
    lines: Integers
    """The shortlist, as places in the case."""
    of_lines: Floats
    """(shortlist, line features)"""
    of_ask: Floats
    line_features: Sequence[str]
    alone: bool
    """Whether its turn has no other ask."""


class Witness:
    """Gathers the evidence from one case."""

    def __init__(self, case: Case, bank: Bank, look_up: LookUp) -> None:
        self.case, self.bank, self.look_up = case, bank, look_up
        self.meaning, self.subjects, self._overlap = Meaning(case, bank, look_up), Subjects(case, bank), Overlap(case)
        self._phrasing, self._like_words = Phrasing(case), LikeWords(case, look_up)
        headings = {entry.heading: place for place, entry in enumerate(case.entries)}
        self._headings = np.array([headings[entry.heading] if entry.heading else -1 for entry in case.entries])

    def gather(self, asks: Sequence[Ask], state: State) -> list[Evidence]:
        vectors, of_state = self.look_up(texts_of(asks)), self._of_state(state)
        in_bank = self.meaning.in_bank(vectors[1 : 1 + len(asks)])
        tables = [self._of_lines(asks, at, vectors, in_bank[at], state) | of_state for at in range(len(asks))]
        for ask, columns in zip(asks, tables, strict=True):
            columns["kept_subject"] = of_state["present_subject"] * (not ask.frame.subjects)
            columns["kept_subject_and_aspect"] = columns["kept_subject"] * columns["aspect"]
            columns["rough"] = np.sum([weight * columns[name] for name, weight in _SHORTLISTING.items()], axis=0)
            columns |= {f"{name}_behind": columns[name] - columns[name].max() for name in (*_COMPARED, "rough")}
        found = []
        for at, (ask, columns) in enumerate(zip(asks, tables, strict=True)):
            others = [each["rough"] for each in tables if each is not columns] or [columns["rough"]]
            columns["rough_for_others"] = np.max(others, axis=0) - columns["rough"].max()
            columns["rough_best_for_another"] = np.any([each == each.max() for each in others], axis=0) * (
                len(asks) > 1
            )
            lines = np.argsort(-columns["rough"], kind="stable")[:SHORTLIST]
            table = np.array(list(columns.values()), dtype=np.float32)[:, lines].T
            of_ask = self._of_ask(ask, vectors[1 + at], in_bank[at], vectors[0], state) | _of_form(asks, at)
            found.append(
                Evidence(ask, lines, table, np.array([*of_ask.values()], np.float32), [*columns], len(asks) == 1)
            )
        return found

    def _of_lines(self, asks: Sequence[Ask], at: int, vectors: Vectors, in_bank: Floats, state: State) -> Columns:
        """`vectors` are those of `texts_of(asks)`."""
        ask, last = asks[at], state.last[-1] if state.last else None
        return (
            self.meaning.of_lines(vectors[1 + at], in_bank, vectors[1 + len(asks) + at], vectors[0], last)
            | self._overlap.of_lines(ask.text, " ".join(each.text for each in asks))
            | self._phrasing.of_lines(ask.text)
            | self._like_words.of_lines(ask.text)
            | self.subjects.of_lines(ask, Frame.join(each.frame for each in asks))
        )

    def _of_ask(self, ask: Ask, vector: Vectors, in_bank: Floats, turn: Vectors, state: State) -> dict[str, float]:
        return {
            **self.meaning.of_ask(vector, in_bank, turn),
            **self._overlap.of_ask(ask.text),
            **self.subjects.of_ask(ask),
            "early": 1 / (1 + state.turns),
            "turns": np.log1p(min(state.turns, LONG_INTERVIEW)),
            "since_a_line": np.log1p(min(state.since, LONG_SILENCE)),
            "after_a_denial": state.denied,
            "on_the_complaint": any(name in self.case.complaint.subjects for name in state.subjects),
        }

    def _of_state(self, state: State) -> Columns:
        places, last = np.arange(len(self._headings)), list(state.last)
        said = np.isin(places, list(state.said))
        ahead = places - last[-1] if last else places + 1
        heading = self._headings[last[-1]] if last else -1
        likeness = self.meaning.answers @ self.meaning.answers[last[-1]] if last else np.zeros(len(places))
        return {
            "said": said,
            "is_last": np.isin(places, last),
            "was_just_said": np.isin(places, last) * (state.since == 0),
            "is_next": ahead == 1,
            "nearness": (ahead != 0) / np.maximum(np.abs(ahead), 1),
            "same_heading": (self._headings == heading) & (heading >= 0),
            "like_the_last": likeness * (ahead != 0),
            "present_subject": self.subjects.about.related(state.subjects),
            "says_present_subject": self.subjects.said.related(state.subjects),
        }


def texts_of(asks: Sequence[Ask]) -> list[str]:
    """What the encoder reads of a turn: the whole, then each ask, each ask's clause, and single words."""
    clauses = [ask.clause for ask in asks]
    words = [word for ask in asks for word in compared_words(ask.text)]
    return [as_one_text(clauses), *(ask.text for ask in asks), *(each.text for each in clauses), *words]


def _of_form(asks: Sequence[Ask], at: int) -> dict[str, float]:
    ask = asks[at]
    form, words = ask.clause.form, len(ask.text.split())
    asking = [each.clause.form != "statement" or each.clause.marked for each in asks]
    apart = [each.clause is not ask.clause for each in asks]
    return {
        **{f"form_{name}": form == name for name in FORMS},
        **{name: bool(re.search(cue, ask.text)) for name, cue in _CUES.items()},
        "marked": ask.clause.marked,
        "length": np.log1p(words),
        "short": words <= 3,
        "turn_length": np.log1p(sum(len(each.text.split()) for each in asks)),
        "in_a_list": ask.items > 1,
        "alone": len(asks) == 1,
        "last_clause": ask.clause is asks[-1].clause,
        "question_after": any(asking[other] and apart[other] for other in range(at + 1, len(asks))),
        "check_after": any(re.search(_CUES["checks"], each.text) for each in asks[at + 1 :]),
        "turn_marked": any(each.clause.marked for each in asks),
        "question_before": any(asking[other] and apart[other] for other in range(at)),
        "subject_elsewhere": any(each.frame.subjects for each, other in zip(asks, apart, strict=True) if other),
    }
