"""No reply, label or change is hidden from the author."""

import pytest

from authoring.assessment.models import ChecklistItem
from authoring.history.inheritance import inheritance
from authoring.reports.models import Failure
from authoring.worker.retraining import train_now
from tests.workbench.conftest import create_annotated_patient, import_text

SMOKE, DRINK = "Do you smoke?", "Do you drink?"
CONDITIONAL = """response,class,text,conditions
a,work,I drive a bus.,first time
b,work,"As I said, a bus.",asked again
"""


def test_a_copy_lists_what_is_unchanged_until_it_is_edited_or_accepted(owner):
    owner.character = original = create_annotated_patient()
    original.memberships.get_or_create(user=owner.user, role=3)
    owner.post("copy-character", name="Copy")
    owner.character = copy = original.copies.get()
    before = inheritance(copy)
    assert before.briefing and before.checklist and before.facts
    assert "As I said" in owner.read("inherited")
    assert owner.url("inherited") in owner.read("status")

    import_text(copy, facts_csv=f"fact,value\n{before.facts[0].name},changed")
    assert len(inheritance(copy)) == len(before) - 1
    owner.post("inherited")
    assert owner.url("inherited") not in owner.read("status")


def test_the_editor_shows_every_reply_and_flags_those_never_said(character, author):
    import_text(character, questions_csv="question,class\nYour job?,work", responses_csv=CONDITIONAL)
    question = character.questions.get()
    assert all(text in author.read("question", question.pk) for text in ("I drive a bus.", "As I said, a bus."))

    import_text(character, responses_csv="response,class,text\nc,work,I am retired.")
    assert "This is never said" in author.read("response-class", question.response_class_id)

    character.responses.exclude(name="b").delete()
    assert "there may be nothing to say" in author.read("question", question.pk)


def test_a_merge_shows_what_goes_and_lets_the_author_choose(patient, author):
    smoke = patient.questions.get(text=SMOKE)
    asked = author.post("merge-question", smoke.pk, into=DRINK).json()
    assert "Never." in str(asked) and len(asked["choices"]) == 2
    assert patient.questions.count() == 5

    author.post("merge-question", smoke.pk, into=DRINK, confirmed=smoke.pk)
    assert patient.responses.filter(text="Never.").exists()
    assert patient.questions.count() == 4


def test_filing_a_text_again_moves_it(published, author):
    for question in (SMOKE, DRINK):
        author.post("file-text", text="a pint", question=question)

    assert [each.text for each in published.questions.filter(variants__text="a pint")] == [DRINK]


@pytest.mark.parametrize("search", ["Plumstead", "don’t", "don't"])
def test_search_finds_what_the_list_shows(patient, author, search):
    sheets = {"a_csv": "question,answer\nAny travel?,I don't leave {town}.", "b_csv": "fact,value\ntown,Plumstead"}
    import_text(patient, **sheets)

    assert list(author.get("questions", q=search).context["page"]) == [patient.questions.get(text="Any travel?").pk]


def test_the_history_has_both_texts_of_an_answer_and_each_publication(published, author):
    author.post("save-question", published.questions.get(text=SMOKE).pk, answer="Ten a day.", was_answer="Never.")
    train_now(published)
    author.post("publish", 1)
    history = author.read("history")

    assert "Ten a day." in history and "Never." in history
    assert [action.summary for action in published.actions.all()[:2]] == ["Rolled back to model 1", "Published model 2"]


def test_a_failed_turn_with_two_labels_shows_both_and_keeps_the_other(patient, author):
    sheet = f"dialogue,text,question,second_question\n7,where is the pain,{SMOKE},{DRINK}"
    import_text(patient, two_csv=sheet)
    train_now(patient)
    failure = Failure.objects.get(text="where is the pain", turn_id__isnull=False)
    [row] = [row for row in author.get("report-failures").context["rows"] if row["failure"] == failure]
    assert {row["truth"].text, *(each.text for each in row["also"])} == {SMOKE, DRINK}

    author.post("relabel", failure.pk, question="Where does it hurt?")
    label = patient.dialogues.get(name="7").turns.get().annotations.standing().get()
    assert label.also_asked.count() == 1


def test_a_question_is_the_same_with_or_without_its_question_mark(patient, author):
    assert author.post("add-checklist-items", question="do you smoke").status_code == 200
    assert author.post("add-question", question="Do you smoke").status_code == 422


def test_adding_a_topic_takes_the_typed_section_in_the_lists_own_spelling(patient, author):
    author.post("add-checklist-items", question="Any allergies?", section="Background")
    author.post("add-checklist-items", topic=patient.topics.get(name="Habits").pk, section="background")
    item = ChecklistItem.objects.first()

    assert [each.section for each in ChecklistItem.objects.all()] == ["Background"] * 3
    assert "above 0" in author.post("change-checklist-item", item.pk, weight="-1", was_weight="1").json()["message"]
