import io
import zipfile

import pytest
import xlsxwriter
from ruamel.yaml import YAML

from authoring.base.errors import Refusal
from authoring.exchange.files import File
from authoring.exchange.formats import rasa_writer
from authoring.exchange.importing import read_files
from authoring.exchange.package import Package
from ranking.corpus import Condition, Question, Response

QNA_HEADER = ["Question", "Answer", "Source", "Metadata", "IsContextOnly", "Prompts", "QnaId"]
ODS = (
    '<d xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0" '
    'xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"><table:table table:name="S">{}</table:table></d>'
)


def read(path, data, origin=""):
    [reading] = read_files([File(path, data.encode() if isinstance(data, str) else data, origin)])
    return reading


def notices(reading):
    return " ".join(map(str, [*reading.notices, *(reading.bot_import.notices if reading.bot_import else ())]))


def zipped(files):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return output.getvalue()


def workbook(value, number_format, header=("question", "answer"), stray=None):
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, header)
        sheet.write(1, 0, "How much?")
        sheet.write(1, 1, value, book.add_format({"num_format": number_format}))
        if stray:
            sheet.write(stray, " ")
    return output.getvalue()


def open_document(*rows):
    cell = "<table:table-cell><text:p>{}</text:p></table:table-cell>"
    written = (
        r if isinstance(r, str) else f"<table:table-row>{''.join(map(cell.format, r))}</table:table-row>" for r in rows
    )
    return zipped({"content.xml": ODS.format("".join(written))})


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (1, "0%", "100%"),
        (0.125, "0.0%", "12.5%"),
        (20, "$#,##0", "$20"),
        (1200, '"$"#,##0_);\\("$"#,##0\\)', "$1,200"),
        (9.5, "[$£-809]#,##0.00", "£9.50"),
        (2134, "00000", "02134"),
        (38, '0.0" °C"', "38.0 °C"),
        (0.9, "General", "0.9"),
        (0.1 + 0.2, "General", "0.3"),
    ],
)
def test_a_number_is_read_as_its_cell_shows_it(value, number_format, text):
    assert read("q.xlsx", workbook(value, number_format)).package.answers == {"How much?": [text]}
    assert read("q.xlsx", workbook(value, number_format, QNA_HEADER)).package.responses[0].text == text


@pytest.mark.parametrize("header", [("question", "answer"), QNA_HEADER])
@pytest.mark.parametrize(("value", "number_format"), [(45483, "d/m"), (0.7, "# ?/10")])
def test_a_date_or_a_fraction_is_refused_with_its_cell(value, number_format, header):
    with pytest.raises(Refusal, match="row 2, column B"):
        read("q.xlsx", workbook(value, number_format, header))


def test_an_open_document_gives_the_text_that_is_shown():
    data = open_document(["question", "answer"], ["How sure?", "100<text:s/>%"])

    assert read("q.ods", data).package.answers == {"How sure?": ["100 %"]}


def test_a_far_cell_is_refused_in_any_workbook():
    gap = '<table:table-row table:number-rows-repeated="900000"><table:table-cell/></table:table-row>'

    with pytest.raises(Refusal, match="column T and row 900,002"):
        read("q.ods", open_document(["question"], gap, [""] * 19 + ["x"]))
    with pytest.raises(Refusal, match="column I and row 1,048,576"):
        read("q.xlsx", workbook(1, "General", stray="I1048576"))
    assert read("q.xlsx", workbook(1, "General", stray="I5000")).package.answers == {"How much?": ["1"]}


def test_millions_of_empty_rows_are_passed_over_or_refused():
    sheet = "question,answer\nq,a" + "\n" * 3_000_000

    assert read("q.zip", zipped({"q.csv": sheet})).package.answers == {"q": ["a"]}
    with pytest.raises(Refusal, match="3,000,001 rows"):
        read("q.csv", sheet + "r,b")


@pytest.mark.parametrize(
    ("header", "ids", "context_only", "follows"),
    [
        (QNA_HEADER, ("1", "2"), "false", ()),
        (QNA_HEADER, ("1.0", "2.0"), "True", ("Any pills?",)),
        ([*QNA_HEADER[:4], "Is Context Only", "Prompts", "Qna Id"], ("1", "2"), "true", ("Any pills?",)),
    ],
)
def test_a_prompt_makes_a_rejoinder_only_of_what_needs_its_context(header, ids, context_only, follows):
    prompts = '[{"QnaId": 2, "DisplayText": "Dose"}, {"QnaId": 9, "DisplayText": "Lost"}]'
    rows = [header, ["Any pills?", "One.", "", "", "false", prompts, ids[0]]]
    rows.append(["How many?", "Two.", "", "", context_only, "[]", ids[1]])

    reading = read("kb.tsv", "\n".join(map("\t".join, rows)))

    assert (reading.package.questions[1].follows, reading.package.questions[1].variants) == (follows, ("Dose",))
    assert "“Lost” leads to no row" in notices(reading)


def test_a_responder_that_reuses_a_gambit_says_its_text():
    package = read("a.top", "topic: ~a ()\nt: DIET () I eat well.\n#! do you eat\nu: (eat) ^reuse(DIET)\n").package

    assert [(each.response_class, each.text) for each in package.responses] == [("do you eat", "I eat well.")]
    assert package.questions[0].response_class == "do you eat"


def test_one_overlong_answer_costs_only_its_rule():
    reading = read("a.top", f"topic: ~a ()\nu: LONG (a) {'word ' * 2500}\nu: SHORT (b) Fine.\n")

    assert [each.text for each in reading.package.responses] == ["Fine."]
    assert [(each.file, each.line) for each in reading.bot_import.notices if "10,000" in each.cause] == [("a.top", 2)]


@pytest.mark.parametrize("line_end", ["\n", "\r"])
def test_a_custom_action_in_rasa_is_reported(line_end):
    text = """version: "3.1"
nlu:
- intent: scan
  examples: |
    - what did it show
responses:
  utter_more:
  - text: More?
rules:
- rule: scan
  steps:
  - intent: scan
  - action: action_look_up
  - action: utter_more
"""
    reading = read("bot.yml", text.replace("\n", line_end))

    assert reading.package.questions[0].variants == ("what did it show",)
    assert "“action_look_up” has no text, and was left out" in notices(reading)


def test_a_notice_about_a_column_starts_with_the_file():
    assert read("mine.csv", "question,notes,answer\nq,n,a").notices[0].startswith("mine.csv: the column “notes”")


def test_text_that_is_not_unicode_gets_a_sample_of_what_was_read():
    sheet = "question,answer\nBoli?,Да"

    assert "“Boli?,Äà”" in notices(read("q.csv", sheet.encode("cp1251")))
    assert read("q.csv", sheet).notices == read("q.csv", sheet.encode("utf-16")).notices == []


def test_a_zipped_agent_in_a_folder_is_read():
    intent = '{"name": "smoke", "responses": [{"messages": [{"type": 0, "lang": "en", "speech": "No."}]}]}'
    agent = zipped({"agent.json": '{"language": "en"}', "intents/smoke.json": intent})

    assert [each.text for each in read("bot/agent.zip", agent, "bot").package.responses] == ["No."]


@pytest.mark.parametrize(("name", "separator"), [("faq.csv", ","), ("faq.csv", ";"), ("faq.txt", "\t")])
def test_two_columns_with_no_header_are_questions_and_answers(name, separator):
    reading = read(name, f"Do you smoke?{separator}No.\nWhere is it?{separator}Here.\n")

    assert reading.package.answers == {"Do you smoke?": ["No."], "Where is it?": ["Here."]}
    assert "no header row" in notices(reading)


def test_a_rasa_export_avoids_what_rasa_reads_in_its_own_way():
    response = Response("r", "c", "I pay ${rent} at {Age}.", conditions=(Condition("fact", "AGE", "54"),))
    package = Package(
        questions=[Question("Back?", response_class="c")], responses=[response], facts={"age": "54", "rent": "9"}
    )

    text = rasa_writer.write(package).decode()

    document = YAML(typ="safe").load(text)
    [[variation]] = document["responses"].values()
    assert "back" not in document["intents"]
    assert 'text: "I pay ${rent} at {age}."' in text
    assert variation["condition"][0]["name"] == "age"
