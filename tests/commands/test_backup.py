import json
import subprocess
import sys
import zipfile

import pytest

from tests.installation import Installation

DUMP = """
from django.core.management import call_command
call_command("dumpdata", "auth.user", "accounts", "content", "history", "dialogues", "training", "reports")
"""


@pytest.fixture
def other(tmp_path):
    """A second Bedside. On PostgreSQL, that is where the first one's SQLite data moves to."""
    installation = Installation(tmp_path / "other")
    yield installation
    installation.remove()


@pytest.fixture
def bedside(tmp_path):
    installation = Installation(tmp_path, DATABASE_URL="", REDIS_URL="")
    yield installation
    installation.remove()


def stored(installation):
    return sorted(json.loads(installation.python(DUMP)), key=lambda row: (row["model"], row["pk"]))


def test_a_backup_made_while_serving_restores_whole(imported, other):
    imported.run("train", "Mr Lee")
    api = imported.api("Mr Lee")
    imported.serve()
    turns = f"dialogues/{api.post('dialogues', learner='Zoë')['id']}/turns"
    api.post(turns, text="do you smoke")
    (imported.folder / "home" / "notes.txt").write_text("mine")

    imported.run("backup", "all.zip")
    other.run("restore", imported.folder / "all.zip")

    assert stored(other) == stored(imported)
    for name in ("notes.txt", "secret-key"):
        assert (other.folder / "home" / name).read_text() == (imported.folder / "home" / name).read_text()
    api.address = other.serve().address
    assert api.post(turns, text="where does it hurt")["reply"] == "In my lower back."
    other.run("backup", "again.zip")
    imported.stop()
    imported.run("restore", "--replace", other.folder / "again.zip")
    assert stored(other) == stored(imported)


def test_a_deletion_can_still_be_undone_after_a_restore(imported, other):
    imported.python(
        "from authoring.editing.questions import *;"
        "delete_questions(Character.objects.get(), [Question.objects.last()], by=None)"
    )
    imported.run("backup", "all.zip")
    other.run("restore", imported.folder / "all.zip")

    count = other.python(
        "from authoring.editing.questions import *; from authoring.history.undo import undo;"
        "deletion = Action.objects.first(); add_question(deletion.character, 'New?', by=None);"
        "undo(deletion, by=None); print(Question.objects.count())"
    )

    assert count == "6"


def test_restore_replaces_data_only_when_told_to_and_backs_it_up_first(imported, other):
    imported.run("backup", "all.zip")
    other.run("import", "--character", "Mrs Lee", imported.folder / "sheets")
    before = stored(other)

    assert "already holds data" in other.run("restore", imported.folder / "all.zip", status=1).stderr
    other.run("restore", "--replace", imported.folder / "all.zip")
    assert stored(other) == stored(imported)

    other.run("restore", "--replace", next((other.folder / "home" / "backups").iterdir()))
    assert stored(other) == before


def test_a_damaged_backup_changes_nothing(imported):
    imported.run("backup", "all.zip")
    whole, before = (imported.folder / "all.zip").read_bytes(), stored(imported)
    (imported.folder / "cut.zip").write_bytes(whole[: len(whole) // 2])
    with zipfile.ZipFile(imported.folder / "all.zip", "a") as archive:
        archive.writestr("files/../escaped", "x")

    for name in ("cut.zip", "all.zip", "sheets/q.csv"):
        assert "not a Bedside backup" in imported.run("restore", "--replace", name, status=1).stderr
    assert stored(imported) == before


def test_older_data_is_backed_up_and_upgraded_by_itself(imported, other):
    step_back = [sys.executable, "-m", "django", "migrate", "-v0", "--settings=authoring.site.settings", "axes", "0007"]
    subprocess.run(step_back, env=imported.environment, check=True)

    assert "Upgrading the data, after a backup" in imported.run("export", "Mr Lee", "out.csv").stderr

    other.run("restore", next((imported.folder / "home" / "backups").iterdir()))
    assert stored(other) == stored(imported)
    assert other.run("export", "Mr Lee", "out.csv").stderr == ""
