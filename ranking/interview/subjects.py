"""Evidence from the bank: the subjects, body parts, people and aspects that an ask shares with each line."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from ranking.bank import Bank, Frame
from ranking.bank.bank import SUBJECT_KINDS
from ranking.bank.lines import FAMILY_HISTORY, OPENING
from ranking.interview.asks import Ask
from ranking.interview.case import ALL_WELL, NEGATION, Case
from ranking.interview.meaning import Columns
from ranking.interview.state import State
from ranking.loglinear import Booleans, Floats

ABOUT_OTHERS = (FAMILY_HISTORY, "sick contacts", "household", "second-hand smoke", "living situation", "marital status")
"""Subjects whose lines speak for other people, whether or not they name them."""
_OF_YOU = re.compile(r"^(?:do|have|are|did|were) you (?!know|aware|have any (?:family|history))")
_NEAR_ASPECTS = (
    {"onset", "speed of onset", "circumstances", "order of events", "diagnosis"},
    {"site", "side", "radiation"},
    {"pattern", "time of day", "frequency", "course", "length of episodes", "waking", "present state"},
    {"aggravating factors", "triggers", "position", "time of day"},
    {"relieving factors", "treatment tried", "response to treatment"},
    {"character", "appearance", "colour", "consistency", "amount"},
    {"impact", "exercise tolerance", "severity"},
    {"amount", "dose", "frequency", "past use"},
)


class Holders:
    """Which lines hold each name, and which hold something narrower or akin."""

    def __init__(self, rows: Sequence[Iterable[str]], bank: Bank) -> None:
        self._bank, self._nothing = bank, np.zeros(len(rows), dtype=np.float32)
        self._same: dict[str, Floats] = {}
        self._below: dict[str, Floats] = {}
        self.counts = self._nothing.copy()
        for line, names in enumerate(rows):
            for name in dict.fromkeys(names):
                self.counts[line] += 1
                self._same.setdefault(name, self._nothing.copy())[line] = 1
                for above in bank.broader(name) if name in bank.subjects else ():
                    self._below.setdefault(above, self._nothing.copy())[line] = 1
        self.any = np.minimum(self.counts, 1)

    def same(self, names: Iterable[str]) -> Floats:
        return self._either(self._same, names)

    def count(self, names: Iterable[str]) -> Floats:
        return sum((self._same[name] for name in names if name in self._same), self._nothing)

    def narrower(self, names: Iterable[str]) -> Floats:
        return self._either(self._below, names)

    def broader(self, names: Iterable[str]) -> Floats:
        return self.same(above for name in names for above in self._bank.broader(name))

    def akin(self, names: Iterable[str]) -> Floats:
        return self.narrower(self._bank.subjects[name].parent for name in names)

    def related(self, names: Sequence[str]) -> Floats:
        return np.maximum(self.same(names), np.maximum(self.narrower(names), self.broader(names)))

    def _either(self, table: dict[str, Floats], names: Iterable[str]) -> Floats:
        rows = [table[name] for name in names if name in table]
        return np.maximum.reduce(rows) if len(rows) > 1 else rows[0] if rows else self._nothing


class Subjects:
    def __init__(self, case: Case, bank: Bank) -> None:
        self._case, self._bank = case, bank
        entries = case.entries

        def holders(rows: Iterable[Iterable[str]]) -> Holders:
            return Holders(list(rows), bank)

        self.asked = holders(each.asks.subjects for each in entries)
        self.said = holders(each.says.subjects for each in entries)
        self.about = holders((*each.about, *each.asks.parts) for each in entries)
        self._under = holders(each.under.subjects for each in entries)
        self._all = holders(self._everything(Frame.join([each.asks, each.says])) for each in entries)
        self._asked_sites = holders(each.asks.sites for each in entries)
        self._sites = holders((*each.asks.sites, *each.says.sites) for each in entries)
        self._people = holders(self.relatives(Frame.join([each.asks, each.says])) for each in entries)
        self._asked_people = holders(
            [name for name in self.relatives(each.asks) if bank.subjects[name].parent] for each in entries
        )
        self._asked_drugs = holders(
            [name for name in each.asks.subjects if bank.kind(name) == "drug" and bank.subjects[name].parent]
            for each in entries
        )
        # "I come out in a rash" under allergies, or "I'm afraid it's cancer", affirms no rash and no cancer.
        self._in_passing = self.asked.related(["allergies", "patient's perspective"])
        self._volunteered = np.array([not each.only_if_asked for each in entries])
        self._whole_names = self.asked.same(bank.implied)
        self._aspects = holders(each.asks.aspects for each in entries)
        self._given = holders(each.gives for each in entries)
        self._family = np.maximum(
            self.asked.same([FAMILY_HISTORY]), self._under.same([FAMILY_HISTORY]) * self._people.any
        )
        self._others = np.maximum(self._family, self.asked.same(ABOUT_OTHERS))
        self._symptoms = np.array(
            [any(bank.kind(name) == "symptom" for frame in e.affirms for name in frame.subjects) for e in entries]
        ) * (1 - self._aspects.any)
        self.of_complaint = self.about.related(case.complaint.subjects)
        general = {entry.parent for entry in bank.subjects.values()}
        self._fixed = {
            "line_subjects": self.asked.any,
            "line_aspects": self._aspects.any,
            "line_of_family": self._family,
            "line_of_complaint": self.of_complaint,
            "line_opens": self.asked.same([OPENING]),
            "line_denies": np.array([bool(NEGATION.search(e.answer) or ALL_WELL.search(e.answer)) for e in entries]),
            "line_affirms": np.array([any(frame.subjects for frame in each.affirms) for each in entries]),
            "line_name_length": np.log1p([len(each.question.split()) for each in entries]),
            "line_is_general": np.array([any(name in general for name in each.asks.subjects) for each in entries]),
            "line_is_a_view": self.asked.related(["patient's perspective"]),
            "line_asks_back": np.array([each.asks_back for each in entries]),
            "line_length": np.log1p([len(each.answer.split()) for each in entries]),
        }

    def relatives(self, frame: Frame) -> list[str]:
        return [name for name in frame.people if name not in self._case.patient]

    def of_lines(self, ask: Ask, turn: Frame) -> Columns:
        frame, columns = ask.frame, dict(self._fixed)
        subjects = frame.subjects
        for name, held in (("asked", self.asked), ("said", self.said)):
            columns[f"subject_{name}"] = held.same(subjects)
            columns[f"narrower_{name}"] = held.narrower(subjects)
            columns[f"broader_{name}"] = held.broader(subjects)
            columns[f"akin_{name}"] = held.akin(subjects)
        related = self._all.related(subjects)
        site = self._sites.related(frame.sites)
        aspect = self._aspects.same(frame.aspects)
        near = {name for group in _NEAR_ASPECTS if group.intersection(frame.aspects) for name in group}
        about = self.about.related([*subjects, *frame.parts])
        everything = self._everything(frame)
        covered = sum((self._all.related([name]) for name in everything), np.zeros_like(related))
        people = self.relatives(frame)
        of_family = FAMILY_HISTORY in subjects or any(self._bank.within(name, "family") for name in people)
        return columns | {
            "subject_about": about,
            "subject_under": self._under.related(subjects),
            "part_shared": self._all.same([*frame.parts, *subjects]) * (1 - self.asked.same(subjects)),
            "all_covered": (covered == len(everything)) * bool(everything),
            "share_covered": covered / max(len(everything), 1),
            "share_of_line": self.asked.count(subjects) / np.maximum(self.asked.counts, 1),
            "other_subject": self.asked.any * (1 - np.maximum(related, about)) * bool(subjects),
            "unasked_subject": self.asked.any * (1 - self.of_complaint) * (not subjects),
            "site": site,
            "same_site": self._sites.same(frame.sites),
            "other_site": self._asked_sites.any * (1 - site) * bool(frame.sites),
            "unasked_site": self._asked_sites.any * (not frame.sites),
            "person": self._people.related(people),
            "family_both": self._family * of_family,
            "family_unasked": self._family * (not of_family),
            "other_person": (1 - np.maximum(self._people.related(people), self._others)) * bool(people or of_family),
            "aspect": aspect,
            "aspect_share": self._aspects.count(frame.aspects) / max(len(frame.aspects), 1),
            "near_aspect": self._aspects.same(near),
            "aspect_given": self._given.same(frame.aspects),
            "other_aspect": self._aspects.any * (1 - aspect) * bool(frame.aspects),
            "unasked_aspect": self._aspects.any * (not frame.aspects),
            "aspect_and_subject": aspect * about,
            "given_and_subject": self._given.same(frame.aspects) * np.maximum(about, related),
            "unsaid_symptom": self._symptoms * ("associated symptoms" in frame.aspects),
            "complaint_itself": self.of_complaint * self._aspects.any * self._names_complaint(frame),
            "lead_subject": self.about.related([*ask.lead.subjects, *ask.lead.parts]) * (not subjects),
            "excepted": self._all.same(ask.excepted.subjects),
            "turn_subject": self._all.related(turn.subjects),
            "turn_aspect": self._aspects.same(turn.aspects),
        }

    def of_ask(self, ask: Ask) -> dict[str, float]:
        frame, complaint = ask.frame, self._case.complaint
        kinds = {self._bank.kind(name) for name in frame.named}
        missing = [name for name in frame.subjects if not self._all.related([name]).any()]
        return {f"names_{kind}": kind in kinds for kind in SUBJECT_KINDS} | {
            "subjects": min(len(frame.subjects), 3),
            "names_aspect": bool(frame.aspects),
            "subject_missing": bool(missing),
            "all_missing": bool(missing) and len(missing) == len(frame.subjects),
            "site_missing": any(not self._sites.related([name]).any() for name in frame.sites),
            "aspect_missing": bool(frame.aspects) and not self._aspects.same(frame.aspects).any(),
            "names_complaint": self._names_complaint(frame),
            "names_its_site": any(name in complaint.sites for name in frame.sites),
            "asks_for_more": "associated symptoms" in frame.aspects,
            "sets_aside": bool(ask.excepted.named),
        }

    def ruled_out(self, ask: Ask, state: State) -> Booleans:
        """The lines that are a near miss: about another person, body part or drug, or no longer the subject."""
        frame, out = ask.frame, np.zeros_like(self._others)
        people = self.relatives(frame)
        if people and frame.subjects and not re.search(r"\byou\b", ask.text):
            out += self.asked.related(frame.subjects) * (1 - np.maximum(self._people.related(people), self._others))
        if people and not any(self._bank.subjects[name].parent == "" for name in people):
            out += self._asked_people.any * (1 - self._people.related([*people]))
        if frame.sites and not frame.aspects:
            near = np.maximum(self._sites.related(frame.sites), self.asked.related(frame.subjects) * self._whole_names)
            out += self._asked_sites.any * (1 - near) * self.about.related([*frame.subjects, *frame.parts])
        if drugs := [name for name in frame.subjects if self._bank.kind(name) == "drug"]:
            out += self._asked_drugs.any * (1 - self._all.related(drugs))
        if frame.subjects and not frame.people and FAMILY_HISTORY not in frame.subjects and _OF_YOU.search(ask.text):
            out += self._family
        if self._has_left_the_complaint(ask, state):
            out += self.of_complaint * self._aspects.any * (1 - self._all.related(state.subjects))
        return out > 0

    def _has_left_the_complaint(self, ask: Ask, state: State) -> bool:
        """Whether an ask such as "when did that start?" follows a line on another subject, and so is about that."""
        if ask.frame.named or ask.lead.named or "onset" not in ask.frame.aspects or not state.subjects:
            return False
        if state.since or re.search(r"\b(?:this|all|these|symptoms)\b", ask.text):
            return False
        last = state.last[-1]
        if self.of_complaint[last] or self._fixed["line_denies"][last] or self._aspects.any[last]:
            return False
        kind = self._bank.kind(state.subjects[0])
        return kind in ("condition", "drug", "topic") or (kind == "symptom" and "that" in ask.text.split())

    def unsaid_symptoms(self, ask: Ask, state: State) -> list[int]:
        """For "any other symptoms?", the lines that affirm one and have not been said."""
        frame = ask.frame
        if "associated symptoms" not in frame.aspects or (frame.subjects and not self._names_complaint(frame)):
            return []
        lines = np.flatnonzero(self._symptoms * self._volunteered * (1 - self._in_passing) * (1 - self._family))
        opens = self._fixed["line_opens"]
        return [line for line in lines.tolist() if line not in state.said and not opens[line]]

    def on_the_complaint(self, frame: Frame) -> list[int]:
        """If a frame names just the complaint, the lines that describe it."""
        if frame.aspects or not self._names_complaint(frame):
            return []
        return np.flatnonzero(self._aspects.any * self.about.related(frame.subjects) * self._volunteered).tolist()

    def names(self, ask: Ask, line: int) -> bool:
        """Whether a question, or an item of a list, names just what a line's own question does."""
        frame, asked = ask.frame, self._case.entries[line].asks
        if ask.clause.form == "statement" and ask.items == 1:
            return False
        if frame.aspects or asked.aspects:
            return not set(frame.aspects).isdisjoint(asked.aspects) and ask.items > 1
        return not set(frame.subjects).isdisjoint(asked.subjects)

    def listed_under(self, ask: Ask) -> Booleans:
        """Where a script gives each condition or drug a line of its own, "any conditions?" wants them all."""
        subjects = ask.frame.subjects
        if (
            not subjects
            or ask.frame.sites
            or set(ask.frame.aspects) - {"previous episodes", "present state", "baseline"}
        ):
            return np.zeros(len(self._others), bool)
        family = FAMILY_HISTORY in subjects
        wanted = [name for name in subjects if name != FAMILY_HISTORY] or ["medical conditions"]
        narrower = (
            self._all.narrower(wanted) if family else np.maximum(self.asked.narrower(wanted), self.asked.same(wanted))
        )
        return narrower * (1 - self._aspects.any) * (self._family == family) * self._volunteered > 0

    def continuing(self, line: int) -> list[int]:
        """The other lines on a line's subject, in the script's order."""
        about = self._case.entries[line].about
        same = np.maximum(self.about.same(about), self.about.narrower(about))
        if OPENING in about:
            same = np.maximum(same, self._aspects.any * self.of_complaint)
        return np.flatnonzero(same * (self._family == self._family[line]) * self._volunteered).tolist()

    def mentioned(self, frame: Frame) -> bool:
        """Whether any line speaks of one of a frame's subjects, or of something narrower."""
        return bool(np.maximum(self._all.same(frame.subjects), self._all.narrower(frame.subjects)).any())

    def affirming(self, frame: Frame) -> list[int]:
        """The lines that affirm all that a frame names, or something narrower, in one clause."""
        wanted, within = [*frame.subjects, *frame.sites], self._bank.within
        return [
            line
            for line, entry in enumerate(self._case.entries if frame.subjects else ())
            if bool(self._family[line]) == bool(self.relatives(frame) or FAMILY_HISTORY in frame.subjects)
            if not self._in_passing[line]
            for clause in entry.affirms
            if all(any(within(name, each) for name in clause.named) for each in wanted if each != FAMILY_HISTORY)
            and clause.subjects
        ]

    def is_withheld(self, frame: Frame) -> bool:
        withheld = self._case.withheld
        names = frame.subjects or frame.sites
        return any(self._bank.within(name, each) for name in (*withheld.named, *withheld.parts) for each in names)

    def _names_complaint(self, frame: Frame) -> bool:
        return any(name in (*self._case.complaint.subjects, *self._case.complaint.parts) for name in frame.subjects)

    @staticmethod
    def _everything(frame: Frame) -> tuple[str, ...]:
        return (*frame.subjects, *frame.sites, *frame.parts)
