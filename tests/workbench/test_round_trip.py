"""Export, edit in a spreadsheet, import: what was edited changes, and nothing else does."""

import csv
import io
import os
import shutil
import subprocess

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from authoring.base.errors import Refusal
from authoring.dialogues.models import Turn
from authoring.editing.characters import create_character
from authoring.exchange.exporting import export_character
from authoring.exchange.formats.sheet_writer import response_cells, turn_cells
from authoring.exchange.gather import gather_content, gather_dialogues
from authoring.exchange.tables import write_workbook
from tests.workbench.conftest import chat, import_text

MORE = {
    "shared_csv": "question,answer,class\nAny fever?,No.,Denies\nAny rash?,No.,Denies",
    "responses_csv": "response,class,text,conditions\nagain,Do you smoke?,As I said: never.,asked again",
    "facts_csv": "fact,value\nage,46",
    "kept_csv": "dialogue,text,question,kept_out\n3,hm,Any rash?,yes",
}


@pytest.fixture
def case(patient):
    import_text(patient, **MORE)
    return patient


def exported(character, **options):
    book = CalamineWorkbook.from_filelike(io.BytesIO(export_character(character, ".xlsx", **options)))
    return {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}


def row_with(sheets, name, text):
    return next(row for row in sheets[name] if text in row)


def edited(character, name, text, column, value, **options):
    sheets = exported(character, **options)
    row_with(sheets, name, text)[sheets[name][0].index(column)] = value
    return write_workbook(sheets)


def says(character, question):
    return [each.text for each in character.questions.get(text=question).response_class.responses.all()]


def everything(character):
    """One entry for each thing that a cell can stand for."""
    content, state = gather_content(character, ids=True), {}
    ids = {question.text: question.id for question in content.questions}
    for each in content.questions:
        plain = [r.text for r in content.responses if r.response_class == each.response_class and not r.conditions]
        state |= {(each.id, "question"): each.text, (each.id, "topic"): each.topic}
        state |= {(each.id, "variant"): sorted(each.variants), (each.id, "answer"): plain}
    for dialogue in gather_dialogues(character, logs=False):
        for turn in dialogue.turns:
            cells = turn_cells(turn) | {"dialogue": dialogue.name}
            state |= {
                (turn.row, column): ids.get(cell, cell) if column == "question" else cell
                for column, cell in cells.items()
            }
    for pk, response in zip(character.responses.values_list("pk", flat=True), content.responses, strict=True):
        elsewhere = ("class", "text") if not response.conditions else ("class",)
        state |= {
            (f"response {pk}", name): cell for name, cell in response_cells(response).items() if name not in elsewhere
        }
    return state | {("fact", "fact"): list(content.facts), ("fact", "value"): list(content.facts.values())}


@settings(max_examples=120, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_changing_any_one_cell_changes_exactly_that_or_the_preview_says_why_not(case, data):
    sheets, before = exported(case), everything(case)
    name = data.draw(st.sampled_from(sorted(sheets)))
    header, row = sheets[name][0], data.draw(st.sampled_from(sheets[name][1:]))
    column = data.draw(st.sampled_from([each for each in header if each not in ("row_id", "class", "conditions")]))
    value = data.draw(
        st.sampled_from(["", "yes", "=Zoë", "Quokka"]).filter(lambda new: new != row[header.index(column)])
    )
    row[header.index(column)] = value

    with transaction.atomic():
        try:
            reasons = import_text(case, out_xlsx=write_workbook(sheets)).kept
        except Refusal as refusal:
            reasons = [str(refusal)]
        after = everything(case)
        transaction.set_rollback(True)

    changed = [key for key in before if before[key] != after.get(key, before[key])]
    if reasons:
        assert (changed, "row" in reasons[0]) == ([], True)
    else:
        [(_, what)] = changed
        assert what == {"text": "answer" if row[0] != "again" and name == "Responses" else "text"}.get(column, column)
        assert value in str(after[changed[0]]) or (name, column) == ("Dialogues", "question")


def test_a_workbook_that_libreoffice_has_saved_changes_only_the_edited_cell(case, tmp_path):
    if not shutil.which("soffice") and not os.environ.get("CI"):
        pytest.skip("LibreOffice is not installed")
    (tmp_path / "out.xlsx").write_bytes(edited(case, "Dialogues", "since when", "text", "since when?"))

    for ending in ("xlsx", "ods"):
        command = ["soffice", f"-env:UserInstallation=file://{tmp_path}/profile", "--headless", "--convert-to", ending]
        subprocess.run(
            [*command, "--outdir", tmp_path / "saved", tmp_path / "out.xlsx"], check=True, capture_output=True
        )
        outcome = import_text(case, **{f"out_{ending}": (tmp_path / "saved" / f"out.{ending}").read_bytes()})

        assert (outcome.summary, outcome.kept) == ("changed 1 turn" if ending == "xlsx" else "nothing new", [])


def test_the_answer_of_one_of_two_questions_that_share_a_class_changes_alone(case):
    import_text(case, out_xlsx=edited(case, "Questions", "Any rash?", "answer", "On my arm."))

    assert (says(case, "Any rash?"), says(case, "Any fever?")) == (["On my arm."], ["No."])


def test_a_class_cell_leads_a_question_elsewhere_or_parts_it_and_a_condition_can_be_cleared(case):
    import_text(case, out_xlsx=edited(case, "Questions", "Any allergies?", "class", "Denies"))
    import_text(case, out_xlsx=edited(case, "Questions", "Any rash?", "class", ""))
    import_text(case, out_xlsx=edited(case, "Responses", "again", "conditions", ""))

    assert [each.text for each in case.response_classes.get(name="Denies").questions.all()] == [
        "Any allergies?",
        "Any fever?",
    ]
    assert says(case, "Any rash?") == ["No."]
    assert not case.responses.get(name="again").conditions.exists()


def test_an_edit_made_here_after_the_export_stays_whether_or_not_the_file_changed_that_cell(case, author):
    untouched, clashing = export_character(case, ".xlsx"), edited(case, "Questions", "Do you drink?", "answer", "Gin.")
    question = case.questions.get(text="Do you drink?")
    author.post("save-question", question.pk, answer="Wine.", was_answer="A beer on Fridays.")

    assert import_text(case, out_xlsx=untouched).is_empty
    assert "has been changed here since the export" in import_text(case, out_xlsx=clashing).kept[0]
    assert says(case, "Do you drink?") == ["Wine."]


def test_an_edit_made_after_the_preview_stays_and_the_new_preview_is_shown(case, author):
    preview = author.preview(new_csv="question,answer\nDo you drink?,Gin.")
    question = case.questions.get(text="Do you drink?")
    author.post("save-question", question.pk, answer="Wine.", was_answer="A beer on Fridays.")

    again = author.confirm(preview)

    assert ("Nothing was imported" in again.text, "Wine. → Gin." in again.text) == (True, True)
    assert says(case, "Do you drink?") == ["Wine."]
    author.confirm(again)
    assert says(case, "Do you drink?") == ["Gin."]


def test_a_persons_label_is_changed_only_on_the_authors_word(case, author, annotator):
    turn, smoking = Turn.objects.get(text="ever drink wine"), case.questions.get(text="Do you smoke?")
    annotator.send("decide", turns=[turn.pk], questions=[smoking.pk])
    preview = author.preview(out_xlsx=edited(case, "Dialogues", "ever drink wine", "question", "Do you drink?"))
    assert "nat annotated this turn as “Do you smoke?”" in preview.text

    author.confirm(author.post("import-job", preview.context["job"].pk, settle="on"), settle="on")

    assert [(each.author, each.question.text) for each in turn.annotations.standing()] == [
        (author.user, "Do you drink?")
    ]


def test_a_label_can_be_changed_and_changed_back(case):
    for label in ("Any rash?", "When did it start?"):
        import_text(case, out_xlsx=edited(case, "Dialogues", "since when", "question", label))

        assert Turn.objects.get(text="since when").annotations.get().question.text == label


def test_a_copied_row_is_a_new_row_and_importing_it_twice_adds_it_once(case):
    sheets = exported(case)
    for name, text, new in (("Questions", "any alcohol", "any booze"), ("Dialogues", "since when", "for how long")):
        original = row_with(sheets, name, text)
        sheets[name].insert(sheets[name].index(original) + 1, [new if cell == text else cell for cell in original])

    assert import_text(case, out_xlsx=write_workbook(sheets)).summary == "added 1 variant, 1 turn"
    assert import_text(case, out_xlsx=write_workbook(sheets)).is_empty
    assert [turn.text for turn in case.dialogues.first().turns.all()][1:3] == ["since when", "for how long"]


def test_another_characters_rows_are_new_rows(case):
    other = create_character("Other", owner=None)

    import_text(other, out_xlsx=edited(case, "Dialogues", "since when", "text", "since when?"))

    assert (other.questions.count(), Turn.objects.of(other).count()) == (7, 7)
    assert Turn.objects.of(case).filter(text="since when").exists()


def test_an_export_without_names_holds_none_and_an_edit_of_it_keeps_them(published):
    dialogue, _ = chat(published, "I'm Sam, wher does it hurt")
    rows = list(csv.reader(io.StringIO(export_character(published, ".dialogues.csv", names=False).decode())))
    fixed = edited(published, "Dialogues", rows[-1][1], "text", "I'm [name], where does it hurt", names=False)

    import_text(published, out_xlsx=fixed)

    assert "Sam" not in str(rows)
    assert dialogue.turns.get().text == "I'm Sam, where does it hurt"
