"""Finds the questions that earn each item of a mark scheme."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from authoring.base.wording import bare, key_of
from authoring.exchange.scripts.headings import MNEMONICS
from authoring.exchange.scripts.station import Entry
from ranking.bank import Bank, Frame

DENIABLE_KINDS = ("symptom", "condition", "drug")

_NOT_ASKING = re.compile(
    r"\b(?:wash|introduc|explain|advis|summari[sz]|thank|examines|empath|rapport|listen|jargon|eye contact|consent"
    r"|diagnos[ei]s|differential|manage|prescrib|refers?|reassur|suggest|offers?|recommend|signpost|safety.?net|orders?"
    r"|open(?:-ended)? and closed|professional|structur|recogni[sz]|counsel|arrang|requests?|perform|measur|palpat)",
    re.IGNORECASE,
)
_LEAD = re.compile(
    r"^(?:\w+ly )?(?:asks?|[ei]nquires?|elicits?|explores?|establishes|checks?|confirms?|screens?|takes?|obtains?"
    r"|determines|clarifies|identifies|assesses|covers|excludes|rules out)(?:ed)?\b(?: (?:about|for|re|if|whether))?"
    r"(?: (?:the|an?|any|patient(?:['’]s)?)\b)*",
    re.IGNORECASE,
)
_SPELLED_OUT = dict(zip(("SOCRATES", "OPQRST", "OLDCARTS", "ICE", "FIFE"), map(", ".join, MNEMONICS), strict=True))


@dataclass(frozen=True, slots=True)
class Earned:
    """A mark's share that one question earns."""

    question: str
    weight: float
    is_new: bool = False
    """The script has no line for it, so it is added with the denial that the patient would give anyway."""


class MarkMatcher:
    def __init__(
        self, bank: Bank, lines: Sequence[tuple[str, Entry]], others: Sequence[str], unsaid: Sequence[str]
    ) -> None:
        """`lines` pairs each question with its line, and `others` are the character's further questions."""
        self._bank = bank
        self._by_text = {bare(key_of(text)): text for text in (*others, *(question for question, _ in lines))}
        self._lines = [
            (question, line, Frame.join([bank.frame(line.label, label=True), bank.frame(question)]))
            for question, line in lines
        ]
        self._said = {question: bank.frame(line.words or line.text) for question, line in lines}
        self._withheld = {name for text in unsaid for name in bank.frame(text).subjects}

    def earned_by(self, mark: Entry) -> list[Earned]:
        """An item that names several things is shared among their questions."""
        if question := self._by_text.get(bare(key_of(mark.question or mark.text))):
            return [Earned(question, mark.weight)]
        if mark.question or _NOT_ASKING.search(mark.text.partition("(")[0]):
            return []
        text = _LEAD.sub("", mark.text).strip()
        text = re.sub(rf"\b({'|'.join(_SPELLED_OUT)})\b", lambda found: _SPELLED_OUT[found[0]], text)
        found: dict[str, bool] = {}
        for part in re.split(r"[,;:()/]|\b(?:and|or|including)\b|e\.g\.", text):
            found |= self._questions(part.strip())
        return [Earned(question, round(mark.weight / len(found), 2) or 0.01, new) for question, new in found.items()]

    def _questions(self, part: str) -> dict[str, bool]:
        if labelled := [question for question, line, _ in self._lines if part and key_of(line.label) == key_of(part)]:
            return {labelled[0]: False}
        frame = self._bank.frame(part, label=True)
        for aspect in frame.aspects:
            alike = [(q, line) for q, line, asked in self._lines if aspect == line.aspect or aspect in asked.aspects]
            alike.sort(key=lambda pair: (pair[1].aspect != aspect, pair[1].subject not in frame.subjects))
            if alike:
                return {alike[0][0]: False}
        found = {}
        # With no line for its aspect, "onset of the cough" is not earned by asking about the cough.
        for subject in [name for name in frame.subjects if not frame.aspects or self._bank.kind(name) != "symptom"]:
            if question := self._about(subject):
                found[question] = False
            elif self._bank.kind(subject) in DENIABLE_KINDS and not self._is_withheld(subject) and not frame.people:
                question = self._bank.wordings(subject)[0]
                found[self._by_text.get(bare(key_of(question)), question)] = bare(key_of(question)) not in self._by_text
        return found

    def _about(self, subject: str) -> str:
        """The line that asks just that, or else something narrower, or else one whose words mention it."""
        within = self._bank.within
        tests = (
            lambda question, line, asked: subject == line.subject and not line.aspect,
            lambda question, line, asked: subject == line.subject or subject in asked.subjects,
            lambda question, line, asked: any(within(name, subject) for name in asked.subjects),
            lambda question, line, asked: any(within(name, subject) for name in self._said[question].subjects),
        )
        return next((line[0] for test in tests for line in self._lines if test(*line)), "")

    def _is_withheld(self, subject: str) -> bool:
        return any(self._bank.within(name, subject) or self._bank.within(subject, name) for name in self._withheld)
