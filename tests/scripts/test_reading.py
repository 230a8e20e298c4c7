"""The scripts here, and in the files beside this one, are model-written."""

import csv
import io
import re
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from pypdf import PdfWriter

from authoring.base.errors import Refusal
from authoring.exchange.files import File
from authoring.exchange.formats.station import read_station
from authoring.exchange.scripts.checklist import MarkMatcher
from authoring.exchange.scripts.inline import escaped
from authoring.exchange.scripts.reader import read_script
from authoring.exchange.scripts.voice import from_second_person, from_third_person
from ranking.bank import load_bank

HERE = Path(__file__).parent
WORDS = "It began on Monday, and I can't shake it off."


def read(name, data=None):
    return read_station(File(name, (HERE / name).read_bytes() if data is None else data), None)


def said(station):
    return {line.label: line.words for line in station.lines}


def texts(station, role):
    return [entry.text for entry in station.of_role(role)]


@pytest.mark.parametrize("heading", ["## HPC", "**HPC**", "HPC", "HPC:", "HPC\n---", "2. HPC"])
@pytest.mark.parametrize(
    "line",
    ["Onset: {}", "- **Onset:** “{}”", '* Onset – "{}"', "• Onset - {}", "| Onset | {} |", "Onset\t{}", "**Onset** {}"],
)
def test_a_line_is_the_same_in_any_layout(heading, line):
    [found] = read_script(f"{heading}\n{line.format(WORDS)}").entries

    assert (found.heading, found.label, found.words, found.flag) == ("HPC", "Onset", WORDS, "")


def test_a_wrapped_line_is_one_line():
    text = "Onset: It began on Monday while I was out in the garden, and\nit has not stopped.\nSite: It's here."

    assert (
        said(read_script(text))["Onset"] == "It began on Monday while I was out in the garden, and it has not stopped."
    )


@pytest.mark.parametrize(
    "line",
    [
        "Alcohol (only if asked): I drink a lot.",
        "Alcohol: I drink a lot. [Only if asked directly]",
        "Alcohol: “I drink a lot.” – only if asked",
        "If asked about alcohol, say “I drink a lot.”",
        "If asked about alcohol: You drink a lot.",
    ],
)
def test_only_if_asked_is_noted_and_not_said(line):
    assert said(read_script(line)) == {"Alcohol (only if asked)": "I drink a lot."}


@pytest.mark.parametrize(
    ("told", "spoken"),
    [
        ("You have had it for two days", "I have had it for two days."),
        ("You live alone and are retired.", "I live alone and am retired."),
        (
            "It wakes you, and you were sick when your son rang you up.",
            "It wakes me, and I was sick when my son rang me up.",
        ),
        ("You're sure that your legs are weak.", "I'm sure that my legs are weak."),
        ("Light makes you feel ill, so you keep to yourself.", "Light makes me feel ill, so I keep to myself."),
    ],
)
def test_the_second_person_is_offered_in_the_first(told, spoken):
    [line] = read_script(f"Story: {told}").lines

    assert from_second_person(told) == spoken
    assert (line.text, line.words, line.flag) == (told, spoken, "converted")


def test_speech_that_says_you_or_he_is_left_alone():
    lines = {
        "Opening": "My son is poorly.",
        "Fever": "He has been hot (very hot) since 10:30.",
        "Character": "It's as if someone sat on your chest.",
        "Question": "Do you think it's serious?",
        "Home": "I live with my mum.",
    }

    assert said(read_script("\n".join(f"{label}: {words}" for label, words in lines.items()))) == lines


def test_notes_and_the_third_person_are_flagged():
    lines = read_script("Onset: 2/7\nSmoking: She smokes and lives with her son.\nAlcohol: Denies").lines

    assert [(line.flag, line.words) for line in lines] == [("terse", "2/7"), ("third person", ""), ("terse", "No.")]
    assert from_third_person(lines[1].text) == "I smoke and live with my son."


def test_a_whole_station_in_plain_text():
    station = read("chest-pain.txt")

    assert texts(station, "briefing")[1:] == ["Take a focused history", "Present your findings to the examiner"]
    assert said(station).items() >= {"Age": "58", "Radiation": "Left arm and jaw", "Severity": "8/10"}.items()
    assert "No palpitations." in [line.words for line in station.lines]
    assert texts(station, "diagnosis") == ["Acute coronary syndrome"]
    assert texts(station, "finding") == ["BP 150/90, HR 102", "ST elevation in II, III, aVF"]
    assert len(texts(station, "direction")) == 3
    assert not re.search("candidate|anxious|coronary|Washes", " ".join(line.words for line in station.lines))


def test_a_mark_is_shared_among_the_questions_that_earn_it():
    station = read("chest-pain.txt")
    matcher = MarkMatcher(load_bank(), [(line.suggested, line) for line in station.lines], [], [])

    earned = {mark.text: matcher.earned_by(mark) for mark in station.of_role("mark")}

    assert earned["Washes hands and introduces self"] == []
    assert [each.weight for each in earned["Explores pain using SOCRATES"]] == [0.5] * 8
    assert [each.is_new for each in earned["Asks about shortness of breath and palpitations"]] == [True, False]


def test_prose_becomes_lines_and_keeps_its_secret():
    prose = (
        "You have come in because of headaches. You take aspirin. Your mother gets migraine. She is 70. "
        "The diagnosis is a tumour. Be abrupt."
    )

    station = read("prose.txt", f"Role player brief\n\n{prose}".encode())

    assert [line.words for line in station.lines][1:] == ["I take aspirin.", "My mother gets migraine. She is 70."]
    assert station.lines[0].subject == "reason for the visit"
    assert (texts(station, "diagnosis"), texts(station, "direction")) == (
        ["The diagnosis is a tumour."],
        ["Be abrupt."],
    )


def test_the_briefing_ends_before_what_a_learner_must_not_read():
    text = "**Door note**\nA cough.\n\n**Case summary**\nThe patient has cancer.\n\n**HPI**\nOnset: “Monday.”"

    station = read_script(text)

    assert (texts(station, "briefing"), texts(station, "note")) == (["A cough."], ["The patient has cancer."])


def test_directions_end_at_the_next_heading():
    station = read_script("BEHAVIOUR:\n- Sit still\n\nYOUR STORY (only if asked):\n- Site: left knee\n- Age: ____")

    assert (texts(station, "direction"), said(station)) == (["Sit still"], {"Site": "left knee"})


def test_a_patient_may_speak_under_the_heading_of_findings():
    assert said(read_script("## O/E\nBending: It hurts when I bend.")) == {"Bending": "It hurts when I bend."}
    assert not read_script("## O/E\nAbdomen: Soft, and tender on the left.").lines


@pytest.mark.parametrize("name", ["tables.docx", "tables.pdf"])
def test_word_and_pdf_with_tables(name):
    station = read(name)

    assert said(station).items() >= {"Name": "Aisha Khan", "Age": "22", "Alcohol": "I don’t drink."}.items()
    assert said(station)["Smoking"].endswith("since my grandmother became ill last year.")
    assert texts(station, "briefing") == ["Please take a history from this patient."]
    assert texts(station, "direction") == ["Lie still and wince when you move.", "looks down"]
    assert [mark.weight for mark in station.of_role("mark")] == [2, 1]


def blank_pdf(pages):
    writer, output = PdfWriter(), io.BytesIO()
    for _ in range(pages):
        writer.add_blank_page(100, 100)
    writer.write(output)
    return output.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.pdf", blank_pdf(1), "may be a scan"),
        ("a.pdf", blank_pdf(61), "61 pages"),
        ("a.pdf", b"%PDF-1.4 cut", "damaged"),
        ("a.docx", b"PK cut", "damaged"),
        ("a.doc", b"old", "Save the script as .docx"),
        ("a.md", b"", "no line for the patient"),
        ("a.md", b"# Mark scheme\n- Asks about fever", "no line for the patient"),
        ("a.md", b"Site: Here.\n" * 1001, "1,001 lines"),
        ("a.md", b"word\n" * 50_000, "250,000 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(name, data, message):
    with pytest.raises(Refusal, match=f"^{name}.*{message}"):
        read(name, data)


PIECES = [
    *"\n\n\n  \t-*|:#\"“”'()[].?",
    "**",
    "HPC",
    "Mark scheme",
    "Diagnosis",
    "you",
    "I",
    "She",
    "only if asked",
    "2",
]


@seed(1)
@settings(max_examples=400, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.just("{}"), max_size=40))
def test_no_word_is_dropped_silently(pieces):
    names = [f"zq{number}x" for number in range(pieces.count("{}"))]

    station = read_script("".join(pieces).format(*(f" {name} " for name in names)))

    kept = repr(station).casefold()
    assert [name for name in names if name not in kept] == []


@seed(2)
@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from([*" *_\\[]()&#:|<>`'.", "amp;", "you", "sighs", "é", "a"]), min_size=1, max_size=20))
def test_any_words_survive_being_written_as_a_line(pieces):
    words = " ".join(f"So {''.join(pieces)}".split())

    assert said(read_script(f"- **Site:** “{escaped(words, brackets=True)}”")) == {"Site": words}


def test_every_line_of_the_public_stations_is_read_exactly(shared):
    for script in sorted((shared / "data" / "stations").glob("*/script.md")):
        with script.with_name("lines.csv").open(encoding="utf-8") as file:
            expected = [row["answer"] for row in csv.DictReader(file)]

        assert [line.words for line in read_script(script.read_text(encoding="utf-8")).lines] == expected
