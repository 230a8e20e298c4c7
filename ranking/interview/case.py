"""A patient's questions and answers, as the bank reads them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ranking.bank import Bank, Frame, Line
from ranking.bank.bank import clauses_of
from ranking.bank.lines import FAMILY_HISTORY, OPENING, find_complaint, noun_for, read_label
from ranking.corpus import Corpus, Question, Response
from ranking.responses.slots import fill_slots
from ranking.text import plain

NEGATION = re.compile(r"\b(?:no|not|never|none|nothing|nor|neither|without|nobody|denies|nil)\b")
ALL_WELL = re.compile(r"\b(?:fine|normal|normally|okay|good|well|as usual|unchanged|steady)\b")
_IF_ASKED = re.compile(r"\(?(?:only )?if asked(?: directly)?\)?", re.IGNORECASE)
LINES_ABOUT_A_CHILD = 0.25


@dataclass(frozen=True, slots=True)
class Entry:
    """One question of the case. Its texts are `plain`."""

    question: str
    label: str
    heading: str
    answer: str
    clauses: tuple[str, ...]
    wordings: tuple[str, ...]
    """Its text, and what the bank lends it. Its variants are left to the patient's own ranker."""
    asks: Frame
    says: Frame
    under: Frame
    """What the question and label, the answer, and the heading are about."""
    about: tuple[str, ...]
    """Its subjects, with those that it leaves unsaid: "Onset" is about the complaint."""
    affirms: tuple[Frame, ...]
    """The clauses of its answer that are no denial."""
    gives: tuple[str, ...]
    """The aspects that its answer seems to give."""
    asks_back: bool
    only_if_asked: bool
    """Whether the script says that it is never volunteered."""


@dataclass(frozen=True, slots=True)
class Case:
    entries: tuple[Entry, ...]
    complaint: Frame
    withheld: Frame
    patient: tuple[str, ...]
    """Where a parent tells the story, the words for the child. They name the patient, and no relative."""

    @classmethod
    def of(cls, corpus: Corpus, bank: Bank) -> "Case":
        classes: dict[str, list[Response]] = {}
        for response in corpus.responses:
            classes.setdefault(response.response_class, []).append(response)
        responses = [classes.get(each.response_class, []) if each.response_class else [] for each in corpus.questions]
        texts = [[fill_slots(response.text, corpus.facts) for response in each] for each in responses]
        lines = [
            Line(question.topic, question.label or question.text, answers[0] if answers else "")
            for question, answers in zip(corpus.questions, texts, strict=True)
        ]
        complaint = find_complaint(bank, lines)
        entries = tuple(_entry(bank, *row, complaint) for row in zip(corpus.questions, responses, texts, strict=True))
        withheld = Frame.join([Frame(), *(bank.frame(text, label=True) for text in corpus.withheld)])
        return cls(entries, complaint, withheld, _child_words(bank, entries))


def _entry(
    bank: Bank, question: Question, responses: Sequence[Response], answers: Sequence[str], complaint: Frame
) -> Entry:
    intended = [
        name.replace("_", " ") for each in responses[:1] for name in (each.intention.topic, *each.intention.focus)
    ]
    known = [name for name in intended if name in bank.subjects or name in bank.aspects]
    under = bank.frame(question.topic, label=True)
    says = Frame.join([Frame(), *map(bank.frame, answers)])
    named = [read_label(bank, each, under, says) for each in (question.label, *known)]
    asks = Frame.join([bank.frame(question.text), *named])
    symptoms = tuple(name for name in under.subjects if bank.kind(name) == "symptom")
    about = asks.subjects or (() if asks.people or not asks.aspects else symptoms or complaint.subjects[:1])
    about = (*about, *complaint.subjects) if OPENING in about else about
    answer = answers[0] if answers else ""
    clauses = [plain(clause) for text in answers for clause in clauses_of(text)]
    affirms = [bank.frame(_affirmed_part(clause)) for clause in clauses if not ALL_WELL.search(clause)]
    symptom = len(asks.subjects) == 1 and bank.kind(asks.subjects[0]) == "symptom"
    if symptom and answer and not any(NEGATION.search(each) or ALL_WELL.search(each) for each in clauses):
        # "A bit hot last night" affirms the fever that it answers for, in words of its own.
        affirms.append(Frame(asks.subjects, asks.sites, parts=asks.parts))
    return Entry(
        plain(question.text),
        plain(_IF_ASKED.sub("", question.label) or question.text),
        plain(question.topic),
        plain(answer),
        tuple(dict.fromkeys([plain(answer), *map(plain, clauses_of(answer))])),
        tuple(dict.fromkeys(map(plain, [question.text, *_lent_wordings(bank, asks, about)]))),
        asks,
        says,
        under,
        about,
        tuple(affirms),
        bank.aspects_answered(answer),
        "?" in answer,
        bool(_IF_ASKED.search(f"{question.label} {question.topic}")),
    )


def _affirmed_part(clause: str) -> str:
    return NEGATION.split(clause)[0]


def _lent_wordings(bank: Bank, asks: Frame, about: Sequence[str]) -> list[str]:
    noun = noun_for(bank, about[0] if about else "")
    if FAMILY_HISTORY in asks.subjects:
        return list(bank.wordings(FAMILY_HISTORY))
    if asks.people and asks.subjects:
        return []
    if asks.aspects and (noun != "it" or not asks.subjects):
        nouns = dict.fromkeys([noun, "it"])
        return [text for aspect in asks.aspects[:2] for each in nouns for text in bank.aspect_wordings(aspect, each)]
    if asks.sites and not any(name in bank.implied for name in asks.subjects):
        return [f"Any {subject} in your {asks.sites[0]}?" for subject in asks.subjects]
    return [text for subject in (asks.subjects or asks.people)[:3] for text in bank.wordings(subject)]


def _child_words(bank: Bank, entries: Sequence[Entry]) -> tuple[str, ...]:
    pronouns = Counter(bool(re.search(r"\b(?:he|she)\b", entry.answer)) for entry in entries)
    if pronouns[True] < LINES_ABOUT_A_CHILD * len(entries):
        return ()
    return tuple(name for name in bank.subjects if bank.within(name, "children"))
