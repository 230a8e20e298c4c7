"""What whoever runs the server relies on."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.db import connection
from django.test import Client

from authoring.backups.tables import is_from_a_newer_release
from authoring.base.files import replacing
from authoring.site.home import private_database
from authoring.worker.retraining import train_now
from tests.installation import PASSWORD
from tests.workbench.conftest import chat, run_waiting_jobs

on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="It is about SQLite's own files")


def test_health_answers_by_any_address_and_fails_without_an_encoder(published):
    probe = Client(headers={"Host": "10.0.0.7"})
    assert probe.get("/health/").status_code == 200

    published.models.update(encoder="/no/such/folder")
    assert probe.get("/health/").json()["encoder"] == "missing"


@on_sqlite
def test_health_fails_on_a_full_disk(client, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))

    assert client.get("/health/").status_code == 503


def test_a_database_in_an_open_folder_is_private_with_its_journal(tmp_path):
    (tmp_path / "data-wal").touch(mode=0o644)
    private_database(tmp_path / "data")

    assert {file.stat().st_mode & 0o777 for file in tmp_path.iterdir()} == {0o600}


def test_a_write_that_fails_leaves_the_earlier_file_whole(tmp_path):
    (file := tmp_path / "out.csv").write_text("earlier")
    with pytest.raises(OSError, match="full"), replacing(file) as output:
        output.write(b"half")
        raise OSError("full")

    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


def test_only_bedsides_own_migrations_make_data_newer():
    assert not is_from_a_newer_release([("axes", "9999_future")])
    assert is_from_a_newer_release([("content", "9999_future")])


@on_sqlite
def test_an_erased_text_is_gone_from_the_files_while_they_are_open(published, owner):
    dialogue, _ = chat(published, "my quokka bit me", learner="Zaphod")
    owner.post("erase-learner", dialogue.pk)
    database = Path(connection.settings_dict["NAME"])

    assert not any(b"my quokka bit me" in file.read_bytes() for file in database.parent.glob(f"{database.name}*"))


def test_erasing_a_learner_publishes_no_draft(published, owner):
    dialogue, _ = chat(published, "quokka cigars", learner="Zaphod")
    smoke = published.questions.get(text="Do you smoke?")
    owner.send("decide", turns=[dialogue.turns.get().pk], questions=[smoke.pk])
    train_now(published)
    owner.post("save-question", smoke.pk, answer="A draft.", was_answer="Never.")
    owner.post("erase-learner", dialogue.pk)
    run_waiting_jobs()

    assert chat(published, "Do you smoke?")[1][0].reply == "Never."


def test_an_annotator_is_not_told_the_learners_names(published, annotator):
    dialogue, _ = chat(published, "Hello, I am Zaphod Beeblebrox", learner="Zaphod Beeblebrox")

    assert "Zaphod" not in annotator.read("dialogues") + annotator.read("dialogue", dialogue.pk)


def test_an_owner_does_not_use_up_her_own_invitation(character, owner):
    owner.post("invite", role=1)
    link = f"/join/{character.invitations.get().token}/"
    owner.client.post(link)

    assert Client().get(link).status_code == 200


def test_a_changed_password_is_confirmed(owner):
    owner.user.set_password("the old one")
    owner.user.save()
    owner.client.force_login(owner.user)
    form = {"old_password": "the old one", "new_password1": PASSWORD, "new_password2": PASSWORD}

    assert "has been changed" in owner.client.post("/password/", form, follow=True).text
