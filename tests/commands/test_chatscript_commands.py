import json

from tests.clinic_project import write_project


def test_a_bot_is_imported_trained_asked_and_exported(bedside):
    folder = write_project(bedside.folder)
    with (folder / "engine.bin").open("wb") as beside:
        beside.truncate(300 * 2**20)

    done = bedside.run("import", "--character", "Bo", "--bot", "bo", folder)
    bedside.run("train", "Bo")
    answer = json.loads(bedside.run("ask", "Bo", "--json", stdin="do you drink\n").stdout)
    bedside.run("export", "Bo", "bo.top")

    assert "Import another with --bot: ann" in done.stdout
    assert "engine.bin, line 1, column 1: This file is not in the build" in done.stderr
    assert answer["reply"] == "Never touch it."
    assert "nothing new" in bedside.run("import", "--character", "Bo", "bo.top").stdout


def test_a_bot_with_no_chatscript_is_refused(bedside):
    (bedside.folder / "q.csv").write_text("question\nAny rash?")

    assert "no ChatScript file" in bedside.run("import", "--character", "X", "--bot", "bo", "q.csv", status=1).stderr
