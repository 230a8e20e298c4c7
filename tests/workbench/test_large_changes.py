"""On SQLite a large import or undo is written in parts, so that learners get in between. It is still all or nothing."""

import os

import pytest
from django.db import connection

from authoring.base.apart import run_apart
from authoring.base.errors import Refusal
from authoring.dialogues.models import Turn
from authoring.exchange.exporting import export_character
from authoring.exchange.files import File
from authoring.exchange.importing import import_readings, preview_import, read_files
from tests.workbench.conftest import chat, import_text

LOG = "dialogue,text,question\n" + "".join(f"d{n // 50},turn {n},New {n % 9}\n" for n in range(3_000))
on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL lets learners in anyway")


@on_sqlite
def test_learners_talk_during_a_large_import_and_authors_are_asked_to_wait(published, author):
    seen = []

    def meanwhile(_):
        edit = author.post("add-question", question="Any rash?")
        seen.append((connection.in_atomic_block, chat(published, "do you smoke")[1][0].reply, edit.status_code))

    import_readings(published, read_files([File("log.csv", LOG.encode())]), by=None, progress=meanwhile)

    assert set(seen) == {(False, "Never.", 503)}
    assert author.post("add-question", question="Any rash?").status_code < 400


def test_a_large_import_that_fails_late_leaves_nothing(patient):
    before, actions = export_character(patient, ".json"), patient.actions.count()

    with pytest.raises(Refusal, match="no response"):
        import_text(
            patient, q_csv="question,answer\nDo you smoke?,Ten.", log_csv=LOG, bad_csv="text,question,response\na,b,c"
        )

    assert (export_character(patient, ".json"), patient.actions.count()) == (before, actions)


def test_a_large_import_is_undone_and_redone_whole(patient, author):
    before = export_character(patient, ".json")
    import_text(patient, log_csv=LOG)
    after = export_character(patient, ".json")

    author.undo()
    assert export_character(patient, ".json") == before
    author.undo()
    assert export_character(patient, ".json") == after


def test_a_preview_writes_nothing(patient, author):
    outcome = preview_import(patient, read_files([File("log.csv", LOG.encode())]), by=author.user)

    assert (outcome.added["turn"], Turn.objects.count()) == (3_000, 6)


@pytest.mark.parametrize("death", [(os.abort,), (bytearray, 2**40)])
def test_a_reader_that_runs_out_of_memory_is_a_refusal(death):
    with pytest.raises(Refusal, match="more memory"):
        run_apart(*death)
