"""All the evidence for one ask: about the ask itself, and about each line on its shortlist.

The weights are shared by every patient, so no feature may grow with the number of lines or examples.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ranking.bank import Bank, Frame
from ranking.interview.asks import Ask
from ranking.interview.case import NEGATION, Case
from ranking.interview.meaning import Columns, LookUp, Meaning
from ranking.interview.overlap import Overlap
from ranking.interview.state import State
from ranking.interview.subjects import Subjects
from ranking.loglinear import Floats, Integers

SHORTLIST = 12
FORMS = ("wh", "about", "yes-no", "any", "request", "statement")
_SHORTLISTING = {
    "wording": 1.0,
    "line": 1.0,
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
_COMPARED = ("question", "answer", "answer_clause", "wording", "line", "bank_question", "turn_line", "words_in_line")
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
    ask_features: Sequence[str]


class Witness:
    """Gathers the evidence from one case."""

    def __init__(self, case: Case, bank: Bank, look_up: LookUp) -> None:
        self.case, self.bank, self.look_up = case, bank, look_up
        self.meaning, self.subjects, self._overlap = Meaning(case, bank, look_up), Subjects(case, bank), Overlap(case)
        headings = {entry.heading: place for place, entry in enumerate(case.entries)}
        self._headings = np.array([headings[entry.heading] if entry.heading else -1 for entry in case.entries])

    def gather(self, asks: Sequence[Ask], state: State) -> list[Evidence]:
        texts = texts_of(asks)
        turn, vectors = texts[0], self.look_up(texts)
        frame, of_state = Frame.join(ask.frame for ask in asks), self._of_state(state)
        found = []
        for at, ask in enumerate(asks):
            vector = vectors[1 + at]
            columns = self.meaning.of_lines(vector, vectors[1 + len(asks) + at], vectors[0])
            columns |= self._overlap.of_lines(ask.text, turn) | self.subjects.of_lines(ask, frame) | of_state
            columns["kept_subject"] = of_state["present_subject"] * (not ask.frame.subjects)
            columns["kept_subject_and_aspect"] = columns["kept_subject"] * columns["aspect"]
            columns["rough"] = np.sum([weight * columns[name] for name, weight in _SHORTLISTING.items()], axis=0)
            columns |= {f"{name}_behind": columns[name] - columns[name].max() for name in (*_COMPARED, "rough")}
            lines = np.argsort(-columns["rough"], kind="stable")[:SHORTLIST]
            alone = self.meaning.of_ask(vector, vectors[0]) | self._overlap.of_ask(ask.text) | self.subjects.of_ask(ask)
            alone |= _of_form(asks, at) | {
                "early": 1 / (1 + state.turns),
                "turns": np.log1p(min(state.turns, 60)),
                "since_a_line": np.log1p(min(state.since, 8)),
                "after_a_denial": state.denied,
                "on_the_complaint": any(name in self.case.complaint.subjects for name in state.subjects),
            }
            table = np.array(list(columns.values()), dtype=np.float32)[:, lines].T
            found.append(Evidence(ask, lines, table, np.array([*alone.values()], np.float32), [*columns], [*alone]))
        return found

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
    """What the encoder reads of a turn: the whole, then each ask, then each ask's clause."""
    clauses = [ask.clause.text for ask in asks]
    return [" ".join(dict.fromkeys(clauses)), *(ask.text for ask in asks), *clauses]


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
        "question_before": any(asking[other] and apart[other] for other in range(at)),
        "subject_elsewhere": any(each.frame.subjects for each, other in zip(asks, apart, strict=True) if other),
    }
