import subprocess
import sys

import pytest

from ranking import BankEntry, Corpus, Question, Response
from ranking.bank import Line, describe_lines, find_gaps, load_bank
from ranking.bank.files import read_bank, read_entries

BANK = load_bank("history")


def test_the_bank_is_large_and_refers_only_to_its_own_entries():
    entries = [entry for entry in read_bank("history") if entry.name in BANK.subjects and entry.kind != "asked"]
    assert len(BANK.subjects) >= 500
    assert len(BANK.aspects) >= 50
    assert all(aspect.wordings for aspect in BANK.aspects.values())
    assert {name[1:] for entry in entries for name in entry.names if name[0] == "~"} <= BANK.subjects.keys()
    assert {name for names in BANK.commonly_asked.values() for name in names} <= {*BANK.subjects, *BANK.aspects}
    assert all(BANK.replies.values())


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("any dyspnea", "shortness of breath"),
        ("have you been out of breath", "shortness of breath"),
        ("did you try Tylenol", "paracetamol"),
        ("have you lost any weight", "weight loss"),
        ("is there blood when you cough", "coughing up blood"),
        ("does your tummy hurt", "abdominal pain"),
    ],
)
def test_a_subject_is_found_by_any_of_its_names(text, subject):
    assert BANK.frame(text).subjects == (subject,)


def test_shorthand_counts_only_in_a_label():
    assert BANK.frame("CP", label=True).subjects == ("chest pain",)
    assert not BANK.frame("ha, I see").subjects
    assert not BANK.frame("let's go back to that").sites


def test_lines_get_their_questions_from_label_heading_and_complaint():
    lines = [
        Line("PC", "", "I've had a terrible cough."),
        Line("HPC", "Onset", "Two days ago."),
        Line("HPC", "SOB", "Only on the stairs."),
        Line("HPC", "N/V", "None."),
        Line("FH", "Diabetes", "My father has it."),
        Line("Allergies", "Drugs", "Penicillin."),
        Line("Background", "Drugs", "I take ramipril."),
    ]
    described = describe_lines(BANK, lines)
    assert (described[1].subject, described[1].aspect) == ("cough", "onset")
    assert [each.question for each in described] == [
        "What brings you in today?",
        "When did the cough start?",
        "Have you been short of breath?",
        "Have you had any trouble with nausea or vomiting?",
        "Is there any diabetes in your family?",
        "Are you allergic to any medicines?",
        "Do you take any medications?",
    ]


def test_no_two_lines_get_the_same_question():
    lines = [Line("", "", "")] * 3 + [Line("SH", "Smoking", "No.")] * 3
    assert len({each.question for each in describe_lines(BANK, lines)}) == len(lines)


def test_gaps_suit_the_complaint_and_leave_out_what_is_answered():
    answers = {"What brings you in?": "A bad cough.", "Do you smoke?": "No.", "When did it start?": "On Monday."}
    corpus = Corpus(
        tuple(Question(text, response_class=text) for text in answers),
        responses=tuple(Response(text, text, answer) for text, answer in answers.items()),
    )
    gaps = [gap.aspect or gap.subject for gap in find_gaps(corpus)]
    assert gaps.index("medications") < gaps.index("coughing up blood") < gaps.index("diet")
    assert not {"smoking", "onset", "cough", "radiation"} & set(gaps)


def test_an_extension_adds_names_and_subjects_and_survives_a_cycle():
    extension = (
        BankEntry("symptom", "Dizziness", names=("swimmy",)),
        BankEntry("drug", "zorbex", "painkillers"),
        BankEntry("drug", "one", "two"),
        BankEntry("drug", "two", "one"),
    )
    bank = load_bank("history", extension)
    assert bank.frame("do you feel swimmy").subjects == ("dizziness",)
    assert bank.within("zorbex", "medications")
    assert bank.broader("one") == {"two"}
    assert not BANK.frame("do you feel swimmy").subjects


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="no bank called “tarot”"):
        load_bank("tarot")
    with pytest.raises(ValueError, match="cannot be a “colour”"):
        load_bank("history", (BankEntry("colour", "red"),))
    with pytest.raises(ValueError, match=r"Line 2 of mine\.txt"):
        read_entries("[symptom]\n? Any cough?", "mine.txt")


def test_the_bank_needs_no_numpy():
    code = "import sys, ranking.bank as b; b.load_bank().frame('a cough'); print('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"
