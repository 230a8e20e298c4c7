"""What learners commonly ask of such a case, and a corpus leaves open."""

from dataclasses import dataclass

from ranking.bank.bank import bank_of
from ranking.bank.frames import Frame
from ranking.bank.lines import FAMILY_HISTORY, Line, find_complaint, noun_for
from ranking.corpus import Corpus

EVERYONE = "everyone"
GENERAL_STEP = 0.5
"""How much less likely each general question is than the one before, where a step in a complaint's list is 1."""


@dataclass(frozen=True, slots=True)
class Gap:
    subject: str
    aspect: str
    question: str
    denied: bool
    """Whether the patient now says no to it. Otherwise it says that it is not sure."""


def find_gaps(corpus: Corpus) -> list[Gap]:
    """The likeliest first."""
    bank = bank_of(corpus)
    answers = {response.response_class: response.text for response in reversed(corpus.responses)}
    answered = [each for each in corpus.questions if each.response_class in answers]
    lines = [Line(each.topic, each.label or each.text, answers[each.response_class]) for each in answered]
    complaint = find_complaint(bank, lines)
    covered: set[str] = set()
    for question, line in zip(answered, lines, strict=True):
        asked = Frame.join([bank.frame(question.text), bank.frame(question.label, label=True)])
        subjects = {*asked.subjects, *bank.frame(line.words).subjects}
        # A father's diabetes does not answer for the patient's own.
        subjects = {FAMILY_HISTORY} if FAMILY_HISTORY in subjects else subjects
        covered |= {*asked.aspects, *subjects, *(above for name in subjects for above in bank.broader(name))}
    ranks: dict[str, float] = {}
    for case, names in bank.commonly_asked.items():
        if case == EVERYONE or any(bank.within(name, case) for name in complaint.named):
            for place, name in enumerate(names):
                rank = place * GENERAL_STEP if case == EVERYONE else place + 1
                ranks[name] = min(rank, ranks.get(name, rank))
    main = next(iter(complaint.named), "")
    return [
        Gap(main, name, bank.aspect_wordings(name, noun_for(bank, main))[0], False)
        if name in bank.aspects
        else Gap(name, "", bank.wordings(name)[0], bank.kind(name) != "fact")
        for name in sorted(ranks, key=ranks.__getitem__)
        if name not in covered
    ]
