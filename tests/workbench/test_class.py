import csv
import io

import pytest
from django.apps import apps
from django.test import Client

from authoring.assessment.grading import grade_dialogue
from authoring.base.errors import Refusal, TooFast
from authoring.chat import turns as chatting
from authoring.chat.turns import finish_dialogue, take_turn
from authoring.dialogues.logs import Log, log_to_json
from authoring.dialogues.privacy import without_name
from authoring.editing.characters import create_character
from authoring.exchange.exporting import export_character
from authoring.worker.retraining import train_now
from ranking import Exchange, Guess
from tests.workbench.conftest import chat, import_text, run_waiting_jobs

SECRET = "did the “quokka’s” bite hurt your back, or was it the long walk home from the zoo afterwards"


@pytest.fixture
def shared_patient(published, author):
    for text in ("Where does it hurt?", "Do you smoke?", "Do you drink?"):
        author.post("add-checklist-items", question=text)
    item = published.questions.get(text="Where does it hurt?").checklist_item
    author.post("change-checklist-item", item.pk, weight="2", was_weight="1")
    author.post("sharing")
    published.refresh_from_db()
    return published


def start(character):
    return Client().post(f"/talk/{character.share_token}/", {"name": "Sam"})["Location"]


def say(address, text, request_id=""):
    return Client().post(f"{address}say/", {"text": text, "request_id": request_id}, content_type="application/json")


def logged_as(character, decision, question, confidence):
    dialogue, _ = chat(character)
    uid = character.questions.get(text=question).uid
    exchange = Exchange("hm", (Guess(uid, confidence),), decision, (uid,), "Do you mean…?")
    dialogue.turns.create(position=0, text="hm", log=log_to_json(Log(exchange, 1, {uid: question})))
    return dialogue


def test_nothing_before_the_finish_reveals_the_checklist(shared_patient):
    address = start(shared_patient)

    assert say(address, "where does it hurt").json() == {"reply": "In my lower back."}
    page = Client().get(address).text
    assert "In my lower back." in page
    assert "smoke" not in page

    Client().post(f"{address}finish/")
    page = Client().get(address).text
    assert "Score: 50%" in page
    assert "Do you smoke?" in page
    assert say(address, "do you smoke").status_code == 422


def test_a_revoked_link_stops_working(shared_patient, author):
    address = start(shared_patient)

    author.post("sharing", revoke="")

    assert Client().get(f"/talk/{shared_patient.share_token}/").status_code == 404
    assert say(address, "hello").status_code == 404


def test_a_new_link_revives_no_interview_and_takes_no_feedback_away(shared_patient, author):
    finished, unfinished, old = start(shared_patient), start(shared_patient), shared_patient.share_token
    Client().post(f"{finished}finish/")
    author.post("sharing", revoke="")
    author.post("sharing")
    shared_patient.refresh_from_db()

    assert "Score: 0%" in Client().get(finished).text
    assert say(unfinished.replace(old, shared_patient.share_token), "hello").status_code == 404


def test_a_fallback_is_logged_with_its_model_best_guess_and_confidence(published):
    dialogue, _ = chat(published, "xqzv wibble")

    log = dialogue.turns.get().log
    assert (log["decision"], log["model"]) == ("fallback", 1)
    assert published.questions.filter(uid=log["guesses"][0]["question"]).exists()
    assert 0 <= log["guesses"][0]["confidence"] < 0.5


def test_a_clarification_earns_nothing_and_is_flagged_until_it_is_corrected(shared_patient, author):
    dialogue = logged_as(shared_patient, "clarify", "Do you smoke?", 0.4)
    turn = dialogue.turns.get()
    assert (grade_dialogue(dialogue).score, grade_dialogue(dialogue).doubtful_turn_ids) == (0, [turn.pk])
    finish_dialogue(dialogue)
    assert "Do you smoke?" in author.read("grade-review")

    author.post("correct-turn", turn.pk, question=shared_patient.questions.get(text="Do you smoke?").pk)

    assert (grade_dialogue(dialogue).score, grade_dialogue(dialogue).doubtful_turn_ids) == (0.25, [])


def test_a_yes_after_a_clarification_earns_the_mark_and_never_trains(shared_patient):
    dialogue = logged_as(shared_patient, "clarify", "Do you smoke?", 0.4)

    assert take_turn(dialogue, "yes").exchange.reply == "Never."
    assert grade_dialogue(dialogue).score == 0.25
    assert dialogue.turns.last().kept_out


def test_a_correction_also_takes_away_a_mark_that_was_not_earned(shared_patient, annotator):
    dialogue = logged_as(shared_patient, "answer", "Do you smoke?", 0.99)

    annotator.send("decide", turns=[dialogue.turns.get().pk], questions=[])

    assert grade_dialogue(dialogue).score == 0


def test_adding_to_the_checklist_can_be_undone(patient, author):
    author.post("add-checklist-items", question="Do you smoke?")

    author.undo()

    assert author.get("checklist").context["size"] == 0


def test_a_question_that_counts_as_an_item_earns_its_mark(shared_patient):
    onset, site = (shared_patient.questions.get(text=text) for text in ("When did it start?", "Where does it hurt?"))
    onset.counts_as.create(counts_as=site)

    assert grade_dialogue(chat(shared_patient, "when did it start")[0]).score == 0.5


def test_marks_survive_a_merge(shared_patient, author):
    dialogue, _ = chat(shared_patient, "when did it start")

    onset = shared_patient.questions.get(text="When did it start?")
    author.post("merge-question", onset.pk, into="Where does it hurt?", confirmed=onset.pk)

    assert grade_dialogue(dialogue).score == 0.5


def test_the_instructor_sees_scores_and_most_missed_and_exports_them(shared_patient, author):
    for name, texts in (("=Sam", ["where does it hurt", "do you smoke"]), ("Jo", ["where does it hurt"])):
        finish_dialogue(chat(shared_patient, *texts, learner=name)[0])

    missed = author.get("class").context["missed"]
    rows = list(csv.DictReader(io.StringIO(author.get("export-grades", format="csv").text)))

    assert [(item.question.text, count) for item, count in missed] == [("Do you drink?", 2), ("Do you smoke?", 1)]
    assert [(row["learner"], row["percent"]) for row in rows] == [("'=Sam", "75.0"), ("Jo", "50.0")]


def test_one_dialogue_is_slowed_down_and_the_classroom_is_not(published, monkeypatch):
    monkeypatch.setattr(chatting, "TURNS_A_MINUTE", 2)
    dialogue, _ = chat(published, "hello", "hello")

    with pytest.raises(TooFast):
        take_turn(dialogue, "hello")
    assert chat(published, "hello")[1][0].reply


def test_an_overlong_turn_is_refused(published):
    with pytest.raises(Refusal, match="the limit is 2,000"):
        chat(published, "a " * 1_500)


@pytest.mark.parametrize(
    ("learner", "text", "scrubbed"),
    [
        ("Sam Rivera", "hi, I'm sam rivera, a student", "hi, I'm [name], a student"),
        ("Sam Rivera", "My name is Sammy Jones and I study here", "My name is [name] and I study here"),
        ("Sam Rivera", "this is Dr. Anna Maria Lopez, any pain?", "this is Dr. [name], any pain?"),
        ("Sam Rivera", "my name is anna lopez do you smoke", "my name is [name] do you smoke"),
        ("Sam Rivera", "is it the same as before", "is it the same as before"),
        ("王伟", "你好我是王伟", "你好我是[name]"),
        ("s1234567", "s1234567 here", "[name] here"),
        ("jsmith42", "I'm John Smith", "I'm [name]"),
        ("Samuel Jones", "I'm Sam", "I'm [name]"),
        ("José Núñez", "Jose here", "[name] here"),
        ("Anh Do", "I am anh do, what do you do for work", "I am [name], what do you do for work"),
        ("Will, group 10", "I'm will. Will you rate it from 1 to 10", "I'm [name]. Will you rate it from 1 to 10"),
    ],
)
def test_names_are_taken_out_of_turns_and_everyday_words_stay(learner, text, scrubbed):
    assert without_name(text, learner) == scrubbed
    assert without_name(scrubbed, learner) == scrubbed


def test_dialogues_can_be_exported_without_names(published, annotator):
    dialogue, _ = chat(published, "I'm Sam, where does it hurt")
    annotator.send("decide", turns=[dialogue.turns.get().pk], questions=[])

    exported = export_character(published, ".json", names=False).decode()

    assert "I'm [name], where does it hurt" in exported
    assert not any(name in exported for name in ("Sam", "Rivera", '"nat"'))


def everything_stored():
    rows = (row for table in apps.get_models() for row in table._base_manager.values_list())
    return repr([[bytes(cell) if isinstance(cell, memoryview) else cell for cell in row] for row in rows])


def test_erasing_a_learner_leaves_their_text_nowhere(published, owner):
    site = published.questions.get(text="Where does it hurt?")
    first, _ = chat(published, SECRET, "where is the pain", learner="Zaphod")
    second, _ = chat(published, "quokka again", learner="zaphod")
    other, _ = chat(published, "do you smoke")
    owner.send("decide", turns=[first.turns.first().pk], questions=[])
    owner.send("decide", turns=[first.turns.first().pk], questions=[site.pk])
    owner.post("add-variants", site.pk, variants=SECRET)
    edit = {"variant": "did a quokka bite you", "was_variant": SECRET}
    owner.post("change-variant", site.variants.last().pk, **edit)
    owner.post("pin-check", site.pk, text="Quokka again?")
    train_now(published)
    owner.post("publish", 2, anyway="yes")
    owner.post("copy-character", name="Copy")
    train_now(published.copies.get())
    assert "quokka" in everything_stored()

    owner.post("erase-learner", first.pk, namesakes=second.pk)
    assert take_turn(other, "where does it hurt").exchange.reply == "In my lower back."
    run_waiting_jobs()

    assert not any(word in everything_stored().lower() for word in ("quokka", "zaphod"))
    assert site.variants.filter(text="where is the pain").exists()
    assert [(model.number, model.is_published) for model in published.models.all()] == [(2, True), (1, False)]
    assert other.turns.count() == 2


def test_erasing_covers_an_import_that_was_undone_and_leaves_other_undos_working(published, owner):
    dialogue, _ = chat(published, SECRET, learner="Zaphod")
    copy, exported = create_character("Copy", owner=owner.user), export_character(published, ".json")
    owner.character = copy
    import_text(copy, all_json=exported)
    owner.undo()
    import_text(copy, all_json=exported)
    turn = copy.dialogues.get(learner__name="Zaphod").turns.get()
    smoking, drinking = (copy.questions.get(text=text) for text in ("Do you smoke?", "Do you drink?"))
    owner.send("decide", turns=[turn.pk], questions=[smoking.pk])
    owner.post("merge-question", smoking.pk, into=drinking.text, confirmed=drinking.pk)
    merge = copy.actions.first()
    owner.send("decide", turns=[turn.pk], questions=[])
    dialogue.learner.delete()

    owner.post("erase-learner", turn.dialogue_id)

    assert not any(word in everything_stored().lower() for word in ("quokka", "zaphod"))
    owner.undo(merge)
    assert copy.questions.filter(text="Do you smoke?").exists()


def test_marks_stay_with_a_question_whose_old_name_is_used_again(shared_patient, author):
    dialogue, _ = chat(shared_patient, "do you smoke")
    smoking = shared_patient.questions.get(text="Do you smoke?")

    author.post("save-question", smoking.pk, question="Do you smoke now?", was_question="Do you smoke?")
    author.post("add-question", question="Do you smoke?")

    assert grade_dialogue(dialogue).score == 0.25


def test_deleting_one_of_a_turns_two_questions_keeps_the_others_mark(shared_patient, author):
    dialogue = logged_as(shared_patient, "fallback", "Any allergies?", 0.1)
    onset, smoking = (shared_patient.questions.get(text=text) for text in ("When did it start?", "Do you smoke?"))
    author.send("decide", turns=[dialogue.turns.get().pk], questions=[onset.pk, smoking.pk])

    author.post("delete-question", onset.pk)

    assert grade_dialogue(dialogue).score == 0.25


def test_a_disputed_turn_keeps_its_mark_and_is_flagged(shared_patient, author, annotator):
    dialogue = logged_as(shared_patient, "fallback", "Any allergies?", 0.1)
    turn = dialogue.turns.get()
    author.send("decide", turns=[turn.pk], questions=[shared_patient.questions.get(text="Do you smoke?").pk])

    annotator.send("decide", turns=[turn.pk], questions=[])

    assert (grade_dialogue(dialogue).score, grade_dialogue(dialogue).doubtful_turn_ids) == (0.25, [turn.pk])
    finish_dialogue(dialogue)
    assert "Do you smoke?" in author.read("grade-review")


def test_marks_survive_undoing_a_rename_that_the_published_model_knows(shared_patient, author):
    smoking = shared_patient.questions.get(text="Do you smoke?")
    author.post("save-question", smoking.pk, question="Do you smoke now?", was_question="Do you smoke?")
    train_now(shared_patient)

    author.undo()

    assert grade_dialogue(chat(shared_patient, "do you smoke")[0]).score == 0.25
    author.undo()
    assert grade_dialogue(chat(shared_patient, "do you smoke")[0]).score == 0.25


def test_a_question_can_still_be_taken_back_after_its_rename_was(published, author):
    author.post("add-question", question="Any rash?")
    added, rash = published.actions.first(), published.questions.get(text="Any rash?")
    author.post("save-question", rash.pk, question="Any spots?", was_question="Any rash?")
    train_now(published)
    author.undo()

    author.undo(added)

    assert not published.questions.filter(pk=rash.pk).exists()


def test_erasing_keeps_what_an_author_wrote_before_the_learner_said_it(published, owner):
    site = published.questions.get(text="Where does it hurt?")
    owner.post("pin-check", site.pk, text="point to it")
    edited = site.variants.get(text="which part hurts")
    owner.post("change-variant", edited.pk, variant="which bit hurts", was_variant=edited.text)
    dialogue, _ = chat(published, "point to it", "which part hurts", "Zaphod where is the pain", learner="Zaphod")

    owner.post("erase-learner", dialogue.pk)

    assert site.pinned_checks.get().text == "point to it"
    assert [each.text for each in site.variants.all()] == [
        "where is the pain",
        "show me where the pain is",
        "which bit hurts",
    ]


def test_erasing_covers_an_older_variant_that_was_edited_into_the_learners_words(published, owner):
    dialogue, _ = chat(published, "a quokka bite", learner="Zaphod")
    variant = published.questions.get(text="Where does it hurt?").variants.first()
    owner.post("change-variant", variant.pk, variant="a quokka bite", was_variant=variant.text)

    owner.post("erase-learner", dialogue.pk)

    assert "quokka" not in everything_stored()
