"""From a script's lines to the questions that they answer."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ranking.bank.bank import Bank
from ranking.bank.frames import Frame

OPENING = "reason for the visit"
FAMILY_HISTORY = "family history"
_SECTIONS = ("medical conditions", "medications", "allergies", "habits", "social history", "patient's perspective")
"""Under these headings, a label such as "Onset" is about the line before, and not about the complaint."""
_NOUNS = {"bowel habit": "the change in your bowels", "urinary symptoms": "the trouble passing urine"}
_ASKED_WITH_THEIR_SUBJECT = ("previous episodes", "present state", "side", "baseline")
_LABEL_WORDS = 6
"""A line with no label is named by this many of its own words, if nothing else names it."""


@dataclass(frozen=True, slots=True)
class Line:
    heading: str
    label: str
    words: str


@dataclass(frozen=True, slots=True)
class Description:
    subject: str
    aspect: str
    """Each is the name of one of the bank's entries, or "" if the line shows none."""
    question: str


def describe_lines(bank: Bank, lines: Sequence[Line]) -> list[Description]:
    """What each line is about, and a question that it answers. No two get the same question."""
    complaint = find_complaint(bank, lines)
    described: list[Description] = []
    taken: set[str] = set()
    for place, line in enumerate(lines):
        before = described[-1].subject if place and lines[place - 1].heading == line.heading else ""
        subject, aspect, wordings = _describe(bank, line, complaint, before, first=not place)
        hint = line.label or " ".join(line.words.split()[:_LABEL_WORDS])
        # A second wording would mean the same as the first, so only the label can tell two such lines apart.
        choices = [wordings[0], *(f"{wordings[0]} ({each})" for each in (hint, f"{hint}, line {place + 1}"))]
        described.append(Description(subject, aspect, next(each for each in choices if each.casefold() not in taken)))
        taken.add(described[-1].question.casefold())
    return described


def find_complaint(bank: Bank, lines: Sequence[Line]) -> Frame:
    """The symptoms and body parts of the opening line, or else of the first line that has any."""
    openings = [line for line in lines if OPENING in bank.frame(line.label or line.heading, label=True).subjects]
    for line in [*openings, *lines]:
        frame = bank.frame(line.words)
        symptoms = _complaints(bank, frame)
        if symptoms or frame.sites:
            return Frame(symptoms, frame.sites, parts=frame.parts)
    return Frame()


def read_label(bank: Bank, label: str, heading: Frame, said: Frame) -> Frame:
    """What a label is about, under its heading: "Drugs" is one thing among allergies, and another among habits."""
    frame = bank.frame(label, label=True)
    subjects = list(frame.subjects)
    if re.fullmatch(r"drugs?", label.strip(), re.IGNORECASE):
        meant = {"allergies": "drug allergies", "medications": "medications"}
        named = ["medications" for name in said.subjects if bank.kind(name) == "drug"]
        subjects = [*(meant[name] for name in heading.subjects if name in meant), *named][:1] or subjects
    if heading.subjects == (FAMILY_HISTORY,) and any(bank.kind(name) == "condition" for name in subjects):
        subjects = [name for name in subjects if bank.kind(name) == "condition"]
    if any(name in ("birth history", "gestation") for name in subjects):
        subjects = [name for name in subjects if name != "pregnancy"]
    return replace(frame, subjects=tuple(subjects))


def noun_for(bank: Bank, subject: str) -> str:
    """How a wording speaks of a subject: "the cough", "your diabetes", or just "it"."""
    if not subject or subject in _NOUNS:
        return _NOUNS.get(subject, "it")
    if subject.endswith("s") and not subject.endswith(("ss", "is", "us")) and subject != "diabetes":
        return "it"
    articles = {"symptom": "the", "drug": "the", "condition": "the", "body": "the trouble with your"}
    return f"{articles[bank.kind(subject)]} {subject}" if bank.kind(subject) in articles else "it"


def _describe(bank: Bank, line: Line, complaint: Frame, before: str, first: bool) -> tuple[str, str, Sequence[str]]:
    heading = bank.frame(line.heading, label=True)
    said = bank.frame(line.words)
    label = read_label(bank, line.label, heading, said)
    if line.label.rstrip().endswith("?") and len(line.label.split()) > 3:
        return _first(label.named), _first(label.aspects), [line.label.strip()]
    if _is_family_history(bank, heading, label, said):
        return FAMILY_HISTORY, "", _family_wordings(bank, label)
    if not label.named and not label.aspects:
        label = _guess_label(bank, line, heading, said, first)
    if OPENING in label.subjects:
        return OPENING, "", bank.wordings(OPENING)
    if not re.search(r"[,;/&+]|\b(?:and|or)\b", line.label):
        label = replace(label, subjects=_main_subject(bank, label.subjects))
    subject, aspect = _first(label.named), _first(label.aspects)
    if aspect and not subject:
        subject = _implied_subject(bank, heading, said, complaint, before)
    elif not aspect or noun_for(bank, subject) == "it" or aspect in _ASKED_WITH_THEIR_SUBJECT:
        return subject, aspect, _subject_wordings(bank, label) if subject else _unknown_wordings(line)
    return subject, aspect, bank.aspect_wordings(aspect, noun_for(bank, subject))


def _guess_label(bank: Bank, line: Line, heading: Frame, said: Frame, first: bool) -> Frame:
    """For a line whose label is missing, or is nothing that the bank knows."""
    sections = [name for name in heading.subjects if name != OPENING and bank.kind(name) != "symptom"]
    if line.label:
        return Frame(said.subjects[:1] or tuple(sections[:1]))
    history = any(word in line.heading.casefold() for word in ("history", "hx"))
    answered = bank.aspects_answered(line.words)
    if (OPENING in heading.subjects and not history) or (first and not sections and _complaints(bank, said)):
        return Frame((OPENING,))
    if sections:
        narrower = [name for name in said.subjects if any(bank.within(name, section) for section in sections)]
        listed = sections[0] in ("medical conditions", "medications", "allergies", FAMILY_HISTORY)
        return Frame(tuple(sections[:1] if listed else (narrower or said.subjects or sections)[:1]))
    if answered and (not said.subjects or any(bank.within(name, "pain") for name in said.subjects)):
        return Frame(aspects=answered[:1])
    return Frame(said.subjects[:2], said.sites[:1], parts=said.parts) if said.named else Frame(aspects=answered[:1])


def _main_subject(bank: Bank, subjects: Sequence[str]) -> tuple[str, ...]:
    """Of the subjects of a label that is no list, the narrowest, and of those the first: "Gestational age at birth"."""
    return tuple(sorted(subjects, key=lambda name: (bank.kind(name) == "circumstance", -len(bank.broader(name))))[:1])


def _implied_subject(bank: Bank, heading: Frame, said: Frame, complaint: Frame, before: str) -> str:
    """What a label such as "Onset" is the onset of."""
    if named := _complaints(bank, heading):
        return named[0]
    if any(name in heading.subjects for name in _SECTIONS[:-1]):
        return before or _first(said.subjects)
    spoken = _complaints(bank, said)
    known = [name for name in complaint.subjects if any(bank.within(name, each) for each in spoken)]
    return _first([*known, *complaint.subjects, *spoken, *complaint.sites])


def _is_family_history(bank: Bank, heading: Frame, label: Frame, said: Frame) -> bool:
    if FAMILY_HISTORY in label.subjects:
        return True
    about_health = all(bank.kind(name) == "condition" for name in label.subjects)
    relatives = any(bank.within(name, "family") for name in (*said.people, *label.people))
    return FAMILY_HISTORY in heading.subjects and about_health and (relatives or len(heading.subjects) == 1)


def _family_wordings(bank: Bank, label: Frame) -> Sequence[str]:
    conditions = [name for name in label.subjects if name not in (FAMILY_HISTORY, "medical conditions")]
    if people := [name for name in label.people if name != "family"]:
        return [f"Has there been any illness in your {people[0]}?"]
    return [f"Is there any {_either(conditions)} in your family?"] if conditions else bank.wordings(FAMILY_HISTORY)


def _subject_wordings(bank: Bank, label: Frame) -> Sequence[str]:
    subjects = label.subjects or label.named
    kinds = {bank.kind(name) for name in subjects}
    if set(subjects) <= {"name", "age", "date of birth"} and len(subjects) > 1:
        return [f"Could you tell me your {' and '.join(subjects)}?"]
    if len(subjects) > 1 and kinds == {"symptom"}:
        return [f"Have you had any trouble with {_either(subjects)}?"]
    if kinds == {"symptom"} and label.sites and subjects[0] not in bank.implied:
        return [f"Have you had any {subjects[0]} in your {label.sites[0]}?"]
    return [" ".join(bank.wordings(name)[0] for name in subjects[:2])]


def _unknown_wordings(line: Line) -> Sequence[str]:
    name = (line.label or line.heading).strip(" :?.")
    name = name.lower() if name[1:].islower() else name
    return [f"Can you tell me about this: {name}?" if name else "Can you tell me more?"]


def _complaints(bank: Bank, frame: Frame) -> tuple[str, ...]:
    """The symptoms that a patient may come with, which a heading such as "Systemic" does not name."""
    symptoms = [name for name in frame.subjects if bank.kind(name) == "symptom"]
    return tuple(name for name in symptoms if not name.endswith(" symptoms") or name in _NOUNS)


def _either(names: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _first(names: Iterable[str]) -> str:
    return next(iter(names), "")
