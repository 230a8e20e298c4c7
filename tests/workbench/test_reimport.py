"""Files that come back after the character has moved on."""

import re

import pytest

from authoring.base.errors import Refusal
from authoring.chat.turns import finish_dialogue, take_turn
from authoring.dialogues.models import Turn
from authoring.dialogues.verdicts import verdicts
from authoring.editing.characters import create_character
from authoring.editing.questions import fields_of
from authoring.exchange.exporting import export_character
from authoring.exchange.gather import gather_content
from tests.workbench.conftest import DIALOGUES, chat, create_annotated_patient, import_text
from tests.workbench.test_questions import form


@pytest.mark.parametrize("ending", ["json", "xlsx", "csv", "top", "yml"])
def test_an_old_export_leaves_a_renamed_or_merged_question_its_answer(patient, author, ending):
    old = export_character(patient, f"old.{ending}")
    smoking = patient.questions.get(text="Do you smoke?")
    author.post("save-question", smoking.pk, **form(smoking, question="Are you a smoker now?"))
    author.merge(patient.questions.get(text="When did it start?").pk, "Where does it hurt?")

    import_text(patient, **{f"old_{ending}": old})

    assert {question.text: fields_of(question)["answer"] for question in patient.questions.all()} == {
        "Where does it hurt?": "In my lower back.",
        "Are you a smoker now?": "Never.",
        "Do you drink?": "A beer on Fridays.",
        "Any allergies?": "",
    }
    assert patient.responses.count() == 3


def test_a_new_answer_leaves_no_old_one_to_contradict_it(patient):
    import_text(patient, two_csv="question,answer\nDo you smoke?,Never.\nDo you smoke?,Not ever.")

    outcome = import_text(patient, one_csv="question,answer\nDo you smoke?,Twenty a day.")

    assert [each.text for each in patient.responses.filter(response_class__name="Do you smoke?")] == ["Twenty a day."]
    assert "removed 1 answer" in outcome.summary


@pytest.mark.parametrize("name", ["log.dialogues.csv", "log.json"])
def test_an_export_made_without_names_and_mid_interview_adds_no_dialogue(published, name):
    dialogue, _ = chat(published, "I'm Sam, where does it hurt")
    exported = export_character(published, name, names=False)
    take_turn(dialogue, "do you smoke")

    assert import_text(published, **{name.replace(".", "_"): exported}).is_empty


def test_a_sheet_can_keep_an_imported_turn_out(patient):
    marked = DIALOGUES.replace("question\n", "question,kept_out\n").replace("it start?", "it start?,yes")

    assert import_text(patient, log_csv=marked).summary == "changed 1 turn"
    assert Turn.objects.get(kept_out=True).text == "since when"


def test_an_old_export_does_not_set_an_annotator_against_themself(patient, annotator):
    turn, drink = Turn.objects.get(text="ever drink wine"), patient.questions.get(text="Do you drink?")
    annotator.send("decide", turns=[turn.pk], questions=[])
    old = export_character(patient, ".json")
    annotator.send("decide", turns=[turn.pk], questions=[drink.pk])

    assert import_text(patient, old_json=old).is_empty
    assert verdicts(turn.annotations.all())[turn.pk].question_ids == (drink.pk,)


def test_json_keeps_settings_dismissals_and_an_interview_with_no_turns(published, author):
    site = published.questions.get(text="Where does it hurt?")
    author.post("set-retraining", automatic="on")
    author.post("change-variant", site.variants.first().pk, accept="")
    author.post("keep-apart", site.pk, other="Do you smoke?")
    finish_dialogue(chat(published, learner="Jo")[0])
    copy = create_character("Copy", owner=None)

    import_text(copy, all_json=export_character(published, ".json"))

    content = gather_content(copy)
    assert content.retrains_itself
    assert content.accepted_overlaps == {site.text: ["where is the pain"]}
    assert content.kept_apart == {site.text: ["Do you smoke?"]}
    assert copy.dialogues.filter(learner__name="Jo").exists()


def test_two_spellings_of_a_fact_are_one_fact(character):
    import_text(character, a_csv="fact,value\npain site,back")
    import_text(character, b_csv="fact,value\npain_site,leg")

    assert gather_content(character).facts == {"pain site": "leg"}


@pytest.mark.parametrize("ending", ["json", "xlsx", "csv", "top", "yml"])
def test_an_export_changes_nothing_in_the_character_that_it_came_from(ending):
    demo = create_annotated_patient()

    assert import_text(demo, **{f"demo_{ending}": export_character(demo, f".{ending}")}).summary == "nothing new"


def test_two_learners_who_said_the_same_in_chats_of_one_name_are_both_kept(published):
    chat(published, "where does it hurt", learner="Sam Rivera")
    elsewhere = export_character(published, ".json").replace(b"Sam Rivera", b"Jo March")

    assert import_text(published, all_json=elsewhere).added["dialogue"] == 1


def test_a_tag_with_a_comma_survives_a_workbook(patient):
    patient.responses.update(tags=["Sad, then calm", "Nod"])
    copy = create_character("Copy", owner=None)

    import_text(copy, all_xlsx=export_character(patient, ".xlsx"))

    assert copy.responses.first().tags == ["Sad, then calm", "Nod"]


def test_a_rasa_export_leaves_shared_classes_and_conditional_responses_as_they_are(character):
    responses = "response,class,text,conditions\nhabits #1,habits,As I said.,asked again\nhabits #2,habits,Never.,"
    questions = "question,class\nDo you smoke?,habits\nDo you vape?,habits\nhabits,habits"
    import_text(character, r_csv=responses, q_csv=questions)

    outcome = import_text(character, own_yml=export_character(character, ".yml"))

    assert (outcome.summary, outcome.notices) == ("nothing new", [])


@pytest.mark.parametrize(
    ("part", "edit", "message"),
    [
        (r'"started": "[^"]+"', '"started": "2026-03-01T09:30:00"', "not a real time with its zone"),
        (r'"created": "[^"]+"', '"created": "0001-01-01T00:00:00+05:00"', "not a real time with its zone"),
        (r'"guesses": \[[^]]+\]', '"guesses": []', "log has no guesses"),
    ],
)
def test_a_time_or_log_that_was_spoilt_by_hand_is_refused_with_its_dialogue(published, part, edit, message):
    chat(published, "do you smoke")
    edited = re.sub(part, edit, export_character(published, ".json").decode())

    with pytest.raises(Refusal, match=f"all.json, dialogue “.+”: .*{message}"):
        import_text(create_character("Copy", owner=None), all_json=edited)


@pytest.mark.parametrize("ending", ["xlsx", "yml"])
def test_names_with_punctuation_come_back_as_they_are(patient, author, ending):
    response = patient.responses.first()
    author.post("add-concept", name="x-ray", words="radiograph")
    author.post("change-response", response.pk, focus='"back, low"', text=response.text, was_text=response.text)

    assert patient.responses.first().focus == ["back_low"]
    assert import_text(patient, **{f"own_{ending}": export_character(patient, f".{ending}")}).is_empty
