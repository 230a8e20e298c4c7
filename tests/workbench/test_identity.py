"""Questions, learners and characters are known by what they are, and not by what they are called."""

import pytest

from authoring.assessment.checklists import add_items
from authoring.assessment.grading import grade_dialogue
from authoring.base.errors import Refusal
from authoring.editing.characters import character_named, create_character
from authoring.exchange.exporting import export_character
from tests.workbench.conftest import Member, chat, import_text


def rename(author, text, new):
    author.post("save-question", author.character.questions.get(text=text).pk, question=new, was_question=text)


@pytest.fixture
def smoker(published, author):
    """An interview that has earned one of two marks."""
    add_items(published, list(published.questions.filter(topic__name="Habits")), by=author.user)
    return chat(published, "do you smoke")[0]


def test_a_grade_survives_a_reused_text_and_a_move_to_another_bedside(smoker, author):
    rename(author, "Do you smoke?", "Do you smoke now?")
    author.post("add-question", question="Do you smoke?")
    moved = create_character("Moved", owner=author.user)

    import_text(moved, all_json=export_character(author.character, ".json"))

    assert grade_dialogue(moved.dialogues.get(learner__isnull=False)).score == 0.5


def test_a_merged_id_leads_on_through_further_merges_and_an_export(smoker, author):
    questions = author.character.questions
    author.merge(questions.get(text="Do you smoke?").pk, "Any allergies?")
    author.merge(questions.get(text="Any allergies?").pk, "When did it start?")
    moved = create_character("Moved", owner=author.user)

    import_text(moved, all_json=export_character(author.character, ".json"))

    assert grade_dialogue(smoker).score == grade_dialogue(moved.dialogues.get(learner__isnull=False)).score == 0.5


def test_an_old_export_finds_its_question_by_id_and_leaves_the_new_holder_of_its_text_alone(patient, author):
    exported = export_character(patient, ".json")
    rename(author, "Do you smoke?", "Do you smoke now?")
    author.post("add-question", question="Do you smoke?")

    assert import_text(patient, all_json=exported).is_empty
    assert not patient.questions.get(text="Do you smoke?").variants.exists()


def test_a_newer_export_brings_its_rename_and_the_question_that_took_the_old_text(patient, author):
    moved = create_character("Moved", owner=author.user)
    import_text(moved, all_json=export_character(patient, ".json"))
    rename(author, "Do you smoke?", "Do you smoke now?")
    author.post("add-question", question="Do you smoke?")

    import_text(moved, all_json=export_character(patient, ".json"))

    assert set(moved.questions.values_list("uid", "text")) == set(patient.questions.values_list("uid", "text"))


def test_a_report_follows_a_question_whose_text_has_passed_to_another(published, author):
    smoking = published.questions.get(text="Do you smoke?")
    rename(author, "Do you smoke?", "Do you smoke now?")
    author.post("add-question", question="Do you smoke?")

    rows = author.get("report-questions").context["rows"]

    assert next(row["current"] for row in rows if row["question"] == "Do you smoke?") == smoking


def test_erasing_lists_namesakes_and_spares_those_that_are_not_ticked(published, owner):
    first, second, third = (chat(published, "hello", learner=name)[0] for name in ("Sam", "sam", "SAM"))

    assert owner.get("learner-result", first.pk).context["namesakes"] == [second, third]
    owner.post("erase-learner", first.pk, namesakes=third.pk)
    assert [each.learner_name for each in published.dialogues.exclude(learner=None)] == ["sam"]


def test_two_teachers_can_each_have_a_mr_lee_and_a_command_says_how_to_pick_one(owner):
    other = create_character("mr lee", owner=Member("bo", owner.character).user)

    with pytest.raises(
        Refusal, match=f"(?s)Mr Lee#{owner.character.pk}, owned by olive.*mr lee#{other.pk}, owned by bo"
    ):
        character_named("Mr Lee")
    assert character_named(f"Mr Lee#{other.pk}") == other
    with pytest.raises(Refusal, match="taken"):
        create_character("MR LEE", owner=owner.user)


def test_a_turn_can_be_annotated_with_any_number_of_questions(published, author):
    dialogue, _ = chat(published, "smoke, drink or allergies")
    asked = list(published.questions.order_by("-pk")[:3])
    add_items(published, asked, by=author.user)
    author.send("decide", turns=[dialogue.turns.get().pk], questions=[question.pk for question in asked])
    moved = create_character("Moved", owner=author.user)

    import_text(moved, all_xlsx=export_character(published, ".xlsx"))

    assert grade_dialogue(dialogue).earned == 3
    assert moved.dialogues.last().turns.get().annotations.get().also_asked.count() == 2
