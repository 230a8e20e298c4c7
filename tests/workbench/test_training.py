from datetime import timedelta

import pytest
from django.utils import timezone

import ranking
from authoring.base.errors import Unavailable
from authoring.training import jobs, publishing
from authoring.training.claims import claim
from authoring.training.models import FilePart, Job, ModelFile
from authoring.training.snapshot import take_snapshot
from authoring.worker.retraining import retrain, train_now
from authoring.worker.tasks import run_job
from tests.workbench.conftest import chat, import_text, run_waiting_jobs

LONG_AGO = timezone.now() - timedelta(hours=1)


def reply(character, text="where does it hurt"):
    return chat(character, text)[1][0].reply


def move_the_pain(character):
    import_text(character, new_csv="question,answer\nWhere does it hurt?,In my knee.")


def test_a_draft_never_reaches_a_learner_until_it_is_published(published, author):
    move_the_pain(published)
    assert "The content is newer than the model" in author.read("questions")
    author.post("retrain")
    run_waiting_jobs()

    assert "In my knee." in author.post("try-it", text="where does it hurt").text
    assert reply(published) == "In my lower back."
    author.post("publish", 2)
    assert reply(published) == "In my knee."
    author.post("publish", 1)
    assert reply(published) == "In my lower back."


def test_many_clicks_make_one_job_and_one_model(patient, author):
    for _ in range(3):
        author.post("retrain")
    job = patient.jobs.get()

    run_job(job.pk)
    run_job(job.pk)

    assert patient.models.count() == 1


def test_an_edit_during_training_gets_a_job_of_its_own(patient, author):
    author.post("retrain")
    claim(patient.jobs.get().pk)
    author.post("retrain")
    assert patient.jobs.count() == 1

    move_the_pain(patient)
    author.post("retrain")
    assert patient.jobs.count() == 2


def test_a_job_cancelled_while_it_runs_makes_no_model(patient, author):
    author.post("retrain")
    held = claim(patient.jobs.get().pk)

    author.post("cancel-job", held.job.pk)
    held.run(retrain)

    assert (patient.jobs.get().state, patient.models.count()) == ("cancelled", 0)


def test_a_silent_workers_job_runs_again_and_its_late_result_is_dropped(patient, author):
    author.post("retrain")
    silent = claim(patient.jobs.get().pk)
    patient.jobs.update(heartbeat=LONG_AGO)

    jobs.rescue_jobs()
    second = claim(silent.job.pk)
    silent.run(retrain)
    assert patient.models.count() == 0
    second.run(retrain)

    assert (patient.jobs.get().state, patient.models.count()) == ("done", 1)


def test_a_job_that_keeps_killing_its_worker_fails(patient, author):
    author.post("retrain")
    patient.jobs.update(state=Job.State.RUNNING, attempt=jobs.ATTEMPTS, heartbeat=LONG_AGO)

    jobs.rescue_jobs()

    assert "The worker stopped 3 times" in author.read("questions")


def test_a_failed_job_leaves_the_published_model_in_place(published, author, monkeypatch):
    monkeypatch.setattr(ranking, "train", lambda *_, **__: 1 / 0, raising=False)
    author.post("retrain")
    run_waiting_jobs()

    assert "Training failed" in author.read("questions")
    assert reply(published) == "In my lower back."


def test_one_question_with_no_variants_trains_and_answers(character, author):
    author.post("add-question", question="Where does it hurt?", answer="Here.")
    train_now(character)

    assert reply(character) == "Here."
    assert "Nothing to test on yet" in author.read("report")


def test_a_question_with_no_answer_falls_back_and_the_author_is_shown_the_gap(published, author):
    _, (exchange,) = chat(published, "any allergies")

    assert exchange.questions == exchange.unanswered == (published.questions.get(text="Any allergies?").uid,)
    assert exchange.reply
    assert "has no answer" in author.post("try-it", text="any allergies").text


def test_one_click_files_a_tried_text(published, author):
    author.post("file-text", text="got a light", question="Do you smoke?")

    assert published.questions.get(variants__text="got a light").text == "Do you smoke?"


def test_a_broken_pinned_check_is_shown_before_publishing(published, author):
    author.post("pin-check", published.questions.get(text="Do you smoke?").pk, text="where is the pain")

    job = train_now(published)

    assert "should reach “Do you smoke?”" in job.message
    assert "Before you publish" in author.read("questions")
    assert author.post("publish", 2).status_code == 422
    author.post("publish", 2, anyway="yes")
    assert published.models.get(is_published=True).number == 2


def test_training_goes_on_without_an_encoder_and_says_so(patient, author, settings, tmp_path):
    settings.ENCODER = str(tmp_path)

    assert train_now(patient).model.is_published
    assert "goes on with word features alone" in author.read("questions")
    assert "on word features alone" in author.read("report")


def test_automatic_retraining_waits_for_a_pause_and_makes_one_draft(published, author):
    author.post("set-retraining", automatic="on")
    move_the_pain(published)
    jobs.retrain_edited_characters()
    assert not published.jobs.active().exists()

    type(published).objects.update(revised=LONG_AGO)
    for _ in range(2):
        jobs.retrain_edited_characters()
        run_waiting_jobs()

    assert [model.is_published for model in published.models.all()] == [False, True]


def test_old_drafts_are_pruned_and_published_models_kept(published, author, monkeypatch):
    monkeypatch.setattr(publishing, "DRAFTS_KEPT", 1)
    for _ in range(3):
        author.post("retrain")
        run_waiting_jobs()

    assert [model.number for model in published.models.all()] == [4, 1]
    assert ModelFile.objects.count() == 2


def test_a_damaged_model_is_reported_and_retraining_mends_it(published, author):
    FilePart.objects.update(data=b"rubbish")

    with pytest.raises(Unavailable, match="damaged"):
        reply(published)
    assert "file is damaged" in author.read("questions")
    train_now(published)
    assert reply(published) == "In my lower back."


def test_the_models_page_says_what_changed(published, author):
    move_the_pain(published)
    train_now(published)

    assert author.get("models").context["rows"][0]["changes"] == ["Imported new.csv: changed 1 answer"]


def test_a_guess_that_nobody_confirmed_never_trains(published):
    before = take_snapshot(published).corpus

    chat(published, "where does it hurt", "do you smoke")

    assert take_snapshot(published).corpus == before
