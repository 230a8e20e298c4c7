import csv
import io
import zipfile
from datetime import date

import pytest
import xlsxwriter
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from authoring.base.errors import Refusal
from authoring.base.wording import one_line
from authoring.editing.characters import create_character
from authoring.editing.questions import fields_of
from authoring.exchange import files
from authoring.exchange.exporting import export_character
from authoring.exchange.files import File
from authoring.exchange.formats import sheet_writer
from authoring.exchange.gather import gather_content, gather_dialogues
from authoring.exchange.importing import read_files
from authoring.exchange.package import Package
from authoring.exchange.stamps import Stamper
from authoring.exchange.tables import write_workbook
from ranking import Question, Response
from tests.workbench.conftest import DIALOGUES, QUESTIONS, chat, create_annotated_patient, import_text

CLEAN = 'question,variant,answer\nCafé?,"tea, or coffee; milk",£3 “please”\nAge?,007,46\n'
SAVED_AS = {
    "semicolons": 'question;variant;answer\r\nCafé?;"tea, or coffee; milk";£3 “please”\r\nAge?;007;46\r\n'.encode(
        "cp1252"
    ),
    "unicode text": "question\tvariant\tanswer\r\nCafé?\ttea, or coffee; milk\t£3 “please”\r\nAge?\t007\t46".encode(
        "utf-16"
    ),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "old Mac line ends": CLEAN.replace("\n", "\r").encode(),
    "a title and empty rows": ("Questions, for Mr Lee\n\n" + CLEAN.replace("\n", "\n,,\n\n")).encode(),
    "a separator hint": ("sep=,\n" + CLEAN).encode(),
    "headers as typed": CLEAN.replace("question,variant,answer", " Question , VARIANTS,Answer,,").encode(),
    "another order": 'answer,notes,variant,question\n£3 “please”,x,"tea, or coffee; milk",Café?\n46,,007,Age?'.encode(),
    "two files joined": (CLEAN + "question,variant,answer\n").encode(),
}
seeded = settings(derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck))


def read(data, name="sheet.csv"):
    return read_files([File(name, data)])[0].package


def zipped(entries):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in entries.items():
            archive.writestr(name, text)
    return data.getvalue()


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_sheet_as_people_save_it_reads_like_a_clean_one(way):
    package = read(SAVED_AS[way])

    assert package.questions == [Question("Café?", ("tea, or coffee; milk",)), Question("Age?", ("007",))]
    assert package.answers == {"Café?": ["£3 “please”"], "Age?": ["46"]}


def test_a_workbook_gives_numbers_as_typed_and_rows_as_shown():
    rows = [[""], ["My patient"], ["Question", "Answer"], ["Age?", 46]]

    assert read(write_workbook({"Notes": [["hello"]], "Main": rows}), "a.xlsx").answers == {"Age?": ["46"]}
    with pytest.raises(Refusal, match=r"a\.xlsx, sheet “Main”, row 5"):
        read(write_workbook({"Main": [*rows, ["", "No."]]}), "a.xlsx")


def workbook_with(fill):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["question", "variant"])
        fill(sheet)
    return data.getvalue()


def test_a_question_merged_down_beside_its_variants_counts_for_each():
    def fill(sheet):
        sheet.merge_range("A2:A3", "Age?")
        sheet.write_column("B2", ["how old", "your age"])

    assert read(workbook_with(fill), "a.xlsx").questions == [Question("Age?", ("how old", "your age"))]


def test_a_stray_cell_in_a_far_corner_is_refused_before_it_takes_the_memory():
    with pytest.raises(Refusal, match="column ZZ and row 20,000"):
        read(workbook_with(lambda sheet: sheet.write("ZZ20000", "x")), "a.xlsx")


def test_a_cell_with_an_error_is_refused():
    with pytest.raises(Refusal, match="B2 holds a formula’s error"):
        read(workbook_with(lambda sheet: sheet.write_formula("B2", "=1/0", None, "#DIV/0!")), "a.xlsx")


def test_a_hidden_sheet_stays_out_and_a_date_may_name_a_dialogue():
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"default_date_format": "d/m"}) as book:
        log, hidden = book.add_worksheet("Log"), book.add_worksheet("Old")
        log.write_row("A1", ["dialogue", "text"])
        log.write_row("A2", [date(2026, 10, 7), "hello"])
        hidden.write_column("A1", ["question", "Outdated?"])
        hidden.hide()

    (reading,) = read_files([File("a.xlsx", data.getvalue())])

    assert [dialogue.name for dialogue in reading.package.dialogues] == ["2026-10-07"]
    assert reading.notices == ["a.xlsx, sheet “Old” is hidden or empty, and was ignored."]


def test_a_title_or_repeated_header_never_becomes_a_question():
    assert read(b"Questions\nquestion\nAge?\nQUESTION\n").questions == [Question("Age?")]


def test_each_line_of_a_variant_cell_is_a_variant():
    assert read(b'question,variant\nAge?,"how old\nyour age"').questions[0].variants == ("how old", "your age")


def test_variants_may_stand_side_by_side():
    assert read(b"question,Variant 1,Variant 2\nAge?,how old,your age").questions[0].variants == ("how old", "your age")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("question,variant\nAge?,how old\n,your age", "bad.csv, row 3: the “question” cell is empty"),
        ("question\nDo you smoke, or drink?", "bad.csv, row 2: “or drink\\?” is in a column that has no name"),
        ('question,answer\nAge?,"46\nName?,Lee', "bad.csv, row 2: a quotation mark"),
        ("question,topic\nAge?,Basics\nage?,Social", "bad.csv, row 3: .* has the topic “Social” here"),
        ("dialogue,text\n1,hello\n,bye", "bad.csv, row 3: the “dialogue” cell is empty"),
        ("dialogue,text,question,response\n1,hi,Hello,r9", "bad.csv, row 2: there is no response “r9”"),
        ("dialogue,utterance,question\n1,hi,Hello", "bad.csv: no header row"),
        ("response,class,text,conditions\nr,c,Hi,on Tuesdays", "bad.csv, row 2: “on Tuesdays” is not a condition"),
        ("question\n" + "x" * 601, "bad.csv, row 2: .* the limit is 600"),
        ("", "bad.csv: no header row"),
    ],
)
def test_an_error_names_file_row_and_cause_and_changes_nothing(character, text, message):
    with pytest.raises(Refusal, match=message):
        import_text(character, good_csv=QUESTIONS, bad_csv=text)

    assert not character.questions.exists()
    assert not character.actions.exists()


def test_importing_twice_changes_nothing(patient):
    revision = patient.revision

    assert import_text(patient, dialogues_csv=DIALOGUES, questions_csv=QUESTIONS).is_empty
    assert patient.revision == revision


def test_another_class_may_reuse_a_dialogues_name_and_repeat_a_turn(patient):
    outcome = import_text(patient, log_csv="dialogue,text\n1,hello\n1,hello")

    assert outcome.summary == "added 1 dialogue, 2 turns"


def test_a_corrected_sheet_updates_answers_and_labels(patient):
    outcome = import_text(
        patient,
        questions_csv=QUESTIONS.replace("Never.", "Ten a day."),
        dialogues_csv=DIALOGUES.replace("wine,", "wine,Do you drink?").replace(
            "when,When did it start?", "when,do you smoke?"
        ),
    )

    assert outcome.summary == "added 1 annotation; changed 1 answer, 1 annotation"
    assert fields_of(patient.questions.get(text="Do you smoke?"))["answer"] == "Ten a day."


def test_the_preview_says_what_will_change_and_changes_nothing(patient, author):
    sheet = SimpleUploadedFile("new.csv", b"question,answer,notes\nDo you smoke?,Ten a day.,x\nAny rash?,No.,")

    preview = author.post("preview-import", files=sheet)

    assert all(words in preview.text for words in ("add 1 question", "Never. → Ten a day.", "“notes” is not used"))
    assert patient.questions.count() == 5
    author.confirm(preview)
    assert patient.questions.count() == 6


def unstamped(character):
    return [row.rpartition(b",")[0] for row in export_character(character, ".dialogues.csv").splitlines()]


@pytest.mark.parametrize("ending", ["csv", "xlsx", "json"])
def test_an_export_reads_back_the_same(patient, ending):
    data, copy = export_character(patient, f"out.{ending}"), create_character("Copy", owner=None)

    import_text(copy, **{f"out_{ending}": data})

    assert gather_content(copy) == gather_content(patient)
    assert unstamped(copy) == unstamped(patient) or ending == "csv"
    assert import_text(patient, **{f"out_{ending}": data}).is_empty


def test_a_workbook_keeps_the_demos_conditions_tags_and_facts(character):
    demo = create_annotated_patient()

    import_text(character, demo_xlsx=export_character(demo, ".xlsx"))

    assert set(gather_content(character).responses) == set(gather_content(demo).responses)
    assert gather_content(character).facts == gather_content(demo).facts


def test_json_keeps_logs_and_who_annotated(published, annotator):
    dialogue, _ = chat(published, "do you smoke", "zzz")
    annotator.send("decide", turns=[dialogue.turns.last().pk], questions=[])
    copy = create_character("Copy", owner=annotator.user)

    import_text(copy, all_json=export_character(published, ".json"))

    assert gather_dialogues(copy) == gather_dialogues(published)


def test_a_damaged_or_newer_json_file_is_refused_with_its_place():
    with pytest.raises(Refusal, match="questions, 1, text"):
        read(b'{"bedside_format": 1, "character": {"questions": [{"text": 7}]}}', "a.json")
    with pytest.raises(Refusal, match="newer Bedside"):
        read(b'{"bedside_format": 99}', "a.json")


def test_a_formula_is_exported_as_text(character):
    import_text(character, sheet_csv="question,answer\n=1+1,@home")

    assert list(csv.reader(io.StringIO(export_character(character, ".csv").decode())))[1][:3] == ["'=1+1", "", "'@home"]
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(export_character(character, ".xlsx"))).read(
        "xl/worksheets/sheet1.xml"
    )


texts = st.text("=+-@'\",;\t| _x0Dé漢\\", min_size=1, max_size=12).map(one_line).filter(bool)


@seeded
@given(question=texts, variant=texts, answer=texts)
def test_any_text_survives_both_kinds_of_sheet(question, variant, answer):
    reply = f"{answer}\n{answer}"
    package = Package(
        questions=[Question(question, (variant,), response_class=question)],
        responses=[Response(f"{question} #1", question, reply)],
    )

    for name, write in (("a.csv", sheet_writer.question_csv), ("a.xlsx", sheet_writer.workbook)):
        back = read(write(package, Stamper(1)), name)
        assert (back.questions, back.answers) == ([Question(question, (variant,))], {question: [reply]})


@seeded
@given(
    start=st.sampled_from(
        [b"", b"question,variant\n", b"dialogue;text;question\n", b"PK\x03\x04", b'{"bedside_format"']
    ),
    rest=st.binary(max_size=60),
    ending=st.sampled_from(["csv", "xlsx", "xls", "json", "zip"]),
)
def test_any_bytes_give_a_result_or_a_message_that_names_the_file(start, rest, ending):
    try:
        assert read_files([File(f"odd.{ending}", start + rest)])
    except Refusal as refusal:
        assert "odd." in str(refusal)


def test_a_zip_is_read_like_a_folder(character):
    outcome = import_text(
        character, all_zip=zipped({"p/q.csv": QUESTIONS, "p/README": "hi", "__MACOSX/p/._q.csv": "x"})
    )

    assert outcome.added["question"] == 5
    assert outcome.notices == ["all.zip/p/README: not in a format that Bedside reads, so it was ignored."]


@pytest.mark.parametrize("path", ["../q.csv", "/etc/q.csv", "a\\..\\..\\q.csv", "C:q.csv"])
def test_a_zip_that_names_a_path_outside_itself_is_refused(path):
    with pytest.raises(Refusal, match="outside itself"):
        read(zipped({path: QUESTIONS}), "a.zip")


@pytest.mark.parametrize("name", ["a.zip", "a.xlsx"])
def test_a_zip_that_expands_past_the_limit_is_refused(monkeypatch, name):
    monkeypatch.setattr(files, "SIZE_LIMIT", files.MEGABYTE)

    with pytest.raises(Refusal, match="the limit is 1 MB"):
        read(zipped({"q.csv": "a" * 3 * files.MEGABYTE}), name)
