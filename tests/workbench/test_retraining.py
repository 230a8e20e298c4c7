"""A model is in use before its report is written, and a training starts from what the last one left."""

import zipfile

import pytest
from django.conf import settings

from authoring.backups.writing import write_backup
from authoring.training import jobs, workings
from authoring.training.claims import claim
from authoring.worker import retraining
from authoring.worker.retraining import retrain, train_now
from ranking.questions import regression
from tests.workbench.conftest import chat, run_waiting_jobs
from tests.workbench.test_training import LONG_AGO, move_the_pain, reply


@pytest.fixture
def stored(monkeypatch):
    """The folder of workings, which even a small patient now gets."""
    monkeypatch.setattr(workings, "FEWEST_POINTS", 1)
    yield settings.HOME / workings.FOLDER
    workings.forget_workings()


def test_the_new_model_answers_while_its_report_is_being_written(published, author, monkeypatch):
    build_report, meanwhile = retraining.build_report, {}

    def look_around(*arguments):
        author.post("cancel-job", job.pk)
        meanwhile.update({view: author.get(view) for view in ("status", "report", "models", "compare")})
        meanwhile["reply"] = reply(published)
        return build_report(*arguments)

    monkeypatch.setattr(retraining, "build_report", look_around)
    move_the_pain(published)
    job = jobs.request_job(published, by=None, publish=True)

    run_waiting_jobs()

    assert meanwhile.pop("reply") == "In my knee."
    assert [each.status_code for each in meanwhile.values()] == [200] * 4
    assert "Writing the report" in meanwhile["status"].text
    assert "Compare with" not in meanwhile["models"].text
    assert (published.jobs.get(pk=job.pk).state, "Compare with 1" in author.read("models")) == ("done", True)
    # The page that showed the model is told again, so that it shows the report.
    assert "trained" in author.get("status", seen=meanwhile["status"].context["status"].version)["HX-Trigger"]
    assert "HX-Trigger" not in author.get("status", seen="2")


def test_a_report_that_fails_leaves_the_model_and_says_so(published, author, monkeypatch):
    monkeypatch.setattr(retraining, "build_report", lambda *_: 1 / 0)
    move_the_pain(published)

    train_now(published)

    assert "Model 2 was trained, but its report could not be written" in author.read("questions")
    assert reply(published) == "In my knee."


def test_a_worker_that_dies_over_the_report_is_followed_by_one_that_trains_on_the_newest_content(patient, monkeypatch):
    job = jobs.request_job(patient, by=None, publish=True)
    with monkeypatch.context() as dying, pytest.raises(ZeroDivisionError):
        dying.setattr(retraining, "build_report", lambda *_: 1 / 0)
        retrain(claim(job.pk))
    move_the_pain(patient)
    patient.jobs.update(heartbeat=LONG_AGO)

    jobs.rescue_jobs()
    run_waiting_jobs()

    job.refresh_from_db()
    assert (job.state, job.model.number, reply(patient)) == ("done", 2, "In my knee.")
    assert job.model.report.figures["turns"]


def test_another_process_retrains_without_inverting_again(patient, stored, author, monkeypatch):
    train_now(patient)
    workings._last_trained.clear()
    author.post("file-text", text="got a light", question="Do you smoke?")
    monkeypatch.delattr(regression, "invert")

    assert train_now(patient).state == "done"
    assert chat(patient, "got a light")[1][0].questions == (patient.questions.get(text="Do you smoke?").uid,)


def test_damaged_workings_only_cost_time(patient, stored):
    train_now(patient)
    workings._last_trained.clear()
    [file] = stored.iterdir()
    file.write_bytes(damaged := file.read_bytes()[:-900] + bytes(900))
    move_the_pain(patient)

    assert (train_now(patient).state, reply(patient)) == ("done", "In my knee.")
    assert file.read_bytes() != damaged


def test_erasing_a_learner_removes_the_workings(patient, stored, owner, django_capture_on_commit_callbacks):
    train_now(patient)
    dialogue, _ = chat(patient, "is it a secret")
    assert list(stored.iterdir())

    with django_capture_on_commit_callbacks(execute=True):
        owner.post("erase-learner", dialogue.pk)

    assert not stored.exists()


@pytest.mark.django_db(transaction=True)
def test_a_backup_leaves_the_workings_out(patient, stored, tmp_path):
    train_now(patient)

    write_backup(tmp_path / "all.zip")

    assert list(stored.iterdir())
    assert not [name for name in zipfile.ZipFile(tmp_path / "all.zip").namelist() if workings.FOLDER in name]
