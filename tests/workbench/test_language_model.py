import threading

import pytest
from django.db import connection

from authoring.annotation.inbox import refresh_predictions
from authoring.assessment.grading import grade_dialogue
from authoring.chat.turns import start_dialogue, take_turn
from authoring.content.locking import locked
from authoring.dialogues.models import Annotation, Turn
from authoring.language.models import Label
from tests.installation import wait_for
from tests.language_server import KEY, completion, error, material, picking
from tests.workbench.conftest import chat, run_waiting_jobs

OBLIQUE, SMOKE = "ever light up", "Do you smoke?"


@pytest.fixture(autouse=True)
def server(settings, language_server):
    settings.LM_URL, settings.LM_MODEL, settings.LM_KEY = language_server.url, "stand-in", KEY
    language_server.script[:] = [picking(SMOKE)]
    return language_server


def turn_on(owner, *uses, daily_calls=100):
    assert owner.post("language-model", daily_calls=daily_calls, **dict.fromkeys(uses, "on")).status_code == 200


def test_nothing_is_sent_until_an_owner_chooses_and_the_learner_is_told(published, owner, server):
    before = start_dialogue(published, "Sam")
    assert owner.post("drafts", task="lines", source="Smokes.").status_code == 422
    assert owner.post("start-labelling").status_code == 422
    take_turn(before, OBLIQUE)
    turn_on(owner, "reads")
    take_turn(before, OBLIQUE)
    assert server.requests == []

    log = take_turn(start_dialogue(published, "Sam"), OBLIQUE)

    assert (log.exchange.reply, log.read_by) == ("Never.", "stand-in")
    assert published.usage.values_list("calls", "tokens").get() == (1, 100)


def test_consent_lapses_when_the_model_moves(published, owner, server, settings):
    turn_on(owner, "reads")
    settings.LM_URL = server.url.replace("127.0.0.1", "localhost")
    chat(published, OBLIQUE)

    assert server.requests == []
    assert "has moved" in owner.read("language-model")


def test_sure_turns_stay_here_and_names_are_masked(published, owner, server):
    turn_on(owner, "reads")
    chat(published, "Where does it hurt?")
    assert server.requests == []

    chat(published, "I am Sam Rivera, a student", "Rivera again: ever light up")

    assert material(server.requests[-1])["earlier"]
    assert "Rivera" not in str(server.requests)


def test_a_fault_or_the_cap_leaves_the_local_result_and_never_shows_the_key(published, owner, server, caplog):
    local = chat(published, OBLIQUE)[1][0]
    turn_on(owner, "reads", daily_calls=1)
    server.script[:] = [error(401)]
    logs = [take_turn(start_dialogue(published, "Sam"), OBLIQUE) for _ in range(2)]

    assert [log.exchange for log in logs] == [local, local]
    assert [log.fault for log in logs] == ["The server refused the key.", "Today’s cap of 1 calls has been reached."]
    assert len(server.requests) == 1
    assert KEY not in owner.read("language-model") + caplog.text + str(list(Turn.objects.values()))
    assert KEY not in str(list(published.usage.values()))


def test_a_hanging_call_holds_up_no_other_turn_and_no_edit(published, owner, server):
    turn_on(owner, "reads")
    server.script[:] = [server.hang]
    waiting = threading.Thread(target=lambda: (chat(published, OBLIQUE), connection.close()))
    waiting.start()
    wait_for(lambda: server.requests)

    with locked(published):
        assert chat(published, "Do you smoke?")[1][0].reply == "Never."
    assert waiting.is_alive()
    server.released.set()
    waiting.join()


def test_an_exam_is_local_unless_chosen_and_a_lost_turn_goes_to_review(teacher, owner, server):
    turn_on(owner, "reads")
    exam = teacher.set("exam")
    teacher.enrol("Sam").sit(exam, OBLIQUE)
    assert server.requests == []

    teacher.rule(exam, with_language_model="on")
    server.script[:] = [error(500), error(500), picking(SMOKE)]
    jo = teacher.enrol("Jo")
    jo.start(exam)
    assert "language model at 127.0.0.1" in jo.read()
    dialogue = jo.sit(exam, "zzz qqq", OBLIQUE).dialogue

    grade = grade_dialogue(dialogue)
    assert dialogue.turns.first().pk in grade.doubtful_turn_ids
    assert grade.earned == 1
    assert "error 500" in teacher.on(exam, "grade-review").text


def line(passage, question, words):
    return {"passage": passage, "heading": "History", "question": question, "words": words}


def test_drafts_enter_only_as_an_author_accepts_them(character, owner, server):
    turn_on(owner, "drafts")
    lines = [
        line(1, "Do you smoke?", "I smoke twenty a day."),
        line(2, "Any tablets?", "I take ramipril and <b>aspirin</b>."),
        line(0, "Any pets?", "I have a dog."),
    ]
    server.script[:] = [completion({"lines": lines})]
    owner.post("drafts", task="lines", source="Smokes 20/day.\nOn ramipril.")
    run_waiting_jobs()
    smoke, tablets, pets = character.suggestions.all()

    assert [each.invented for each in (smoke, tablets, pets)] == [
        "",
        "The source does not mention aspirin.",
        "No passage of the source says this.",
    ]
    page = owner.read("drafts")
    assert "Smokes 20/day." in page and "<b>aspirin" not in page
    assert not character.questions.exists()

    edited = {f"question-{tablets.pk}": "Any tablets?", f"words-{tablets.pk}": "Ramipril."}
    owner.post("decide-drafts", accept=tablets.pk, ticked=[smoke.pk], **edited)
    owner.post("decide-drafts", reject="", ticked=[pets.pk])
    assert [each.text for each in character.responses.all()] == ["Ramipril."]
    assert list(character.suggestions.all()) == [smoke]

    owner.undo()
    assert not character.responses.exists()
    assert character.suggestions.count() == 2


def test_answers_and_variants_are_drafted_too(published, owner, server):
    turn_on(owner, "drafts")
    owner.post("use-bank", on="")
    server.script[:] = [completion({"passage": 0, "words": "About six out of ten."})]
    owner.post("drafts", task="answers")
    run_waiting_jobs()
    assert published.suggestions.exists() and all(each.invented for each in published.suggestions.all())

    server.script[:] = [completion({"wordings": ["on the fags\x00", "Do you smoke?"]})]
    owner.post("drafts", task="variants")
    run_waiting_jobs()
    variant = published.suggestions.get(variant_of__text=SMOKE)
    owner.post("decide-drafts", accept=variant.pk, **{f"words-{variant.pk}": variant.words})
    assert variant.variant_of.variants.filter(text="on the fags").exists()


def test_a_job_stops_and_says_why_when_the_server_keeps_failing(published, owner, server):
    turn_on(owner, "drafts")
    server.script[:] = [error(401)]
    owner.post("drafts", task="variants", source="My notes.")
    run_waiting_jobs()

    assert "My notes.</textarea>" in owner.read("drafts")
    assert "The server refused the key. The job stopped at call 3 of 5." in owner.read("drafts")


def test_labels_come_first_where_they_disagree_and_count_only_once_accepted(published, owner, annotator, server):
    turn_on(owner, "labels")
    dialogue, _ = chat(published, "Where does it hurt?", "Do you smoke?", "zzz qqq")
    annotations = Annotation.objects.count()
    server.script[:] = [
        lambda request: completion({"act": "unsure"}) if "zzz" in material(request)["turn"] else picking(SMOKE)(request)
    ]
    owner.post("start-labelling")
    refresh_predictions(published)
    run_waiting_jobs()
    hurt, smoke, _ = dialogue.turns.all()

    assert "ever drink wine" not in str(server.requests)
    assert list(Label.objects.filter(disagrees=True)) == [hurt.label]
    assert Annotation.objects.count() == annotations
    first = annotator.post("next-cards").json()["cards"][0]
    assert (first["turns"], first["modelLabel"]) == ([hurt.pk], [published.questions.get(text=SMOKE).pk])
    assert "Bedside disagrees" in annotator.read("model-labels")

    annotator.post("model-labels", ticked=[smoke.pk])
    assert (smoke.annotations.get().question.text, smoke.annotations.get().author) == (SMOKE, annotator.user)

    turn_on(owner, "labels", "labels_untold")
    owner.post("start-labelling")
    run_waiting_jobs()
    assert material(server.requests[-1])["turn"] == "ever drink wine"


def test_the_set_up_page_tests_the_connection_and_says_when_a_model_is_worse_than_none(character, owner, server):
    server.script[:] = [error(404), completion({"ready": True}), picking("What brings you in today?")]
    assert "ends in /v1" in owner.post("test-language-model").json()["message"]
    assert owner.post("test-language-model").status_code == 200
    owner.post("try-language-model")
    run_waiting_jobs()

    assert "worse than none" in owner.read("language-model")
