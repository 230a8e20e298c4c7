"""What a released Bedside stored must open in every later one. Add files to `stored`, and never change them."""

import json
import zipfile
from pathlib import Path
from urllib.request import urlopen

import pytest

from tests.installation import PASSWORD, Api, Installation

STORED = Path(__file__).parent / "stored"


def test_a_backup_in_format_1_restores_with_its_model_log_and_history(bedside):
    bedside.run("restore", STORED / "format-1.zip")

    assert bedside.run("ask", "Mr Lee", stdin="do you drink").stdout == "A beer on Fridays.\n"
    bedside.python("from authoring.history.undo import undo; undo(Action.objects.first(), by=None)")
    bedside.run("export", "Mr Lee", "all.json")
    character = json.loads((bedside.folder / "all.json").read_text())["character"]
    assert len(character["questions"]) == 5
    assert character["dialogues"][-1]["turns"][0]["log"]["exchange"]["reply"] == "Never."


def test_an_export_in_format_1_imports(bedside):
    summary = bedside.run("import", "--character", "Mr Lee", STORED / "format-1.json").stdout

    assert "4 questions, 8 variants, 3 responses, 3 dialogues, 7 turns, 5 annotations" in summary


# The class in these files met a rename whose old text went to a new question, a merge, an undone rename, a deletion,
# an undone import, and a draft edit. Its token and link open nothing else.
TOKEN, LINK = "bedside_Wnmc2cVNKYtTokbr35oYsT2-bAkvxF8-", "cj37fxu2dNGlo3TMm4ZqK2SJMSH16IcF"
GRADES = """
from authoring.assessment.grading import *
from authoring.history.undo import undo
lee = Character.objects.get()
def earned():
    return {grade.dialogue.learner_name: grade.earned for grade in grade_dialogues(lee, interviews(lee))}
"""
EARNED = {"Sam": 1, "sam": 1, "Jo": 2, "Kim": 1, "Pia": 1}


@pytest.fixture(params=["backup", "data folder"])
def upgraded(request, tmp_path):
    if request.param == "backup":
        bedside = Installation(tmp_path, BEDSIDE_ENCODER="none")
        bedside.run("restore", STORED / "format-1-class.zip")
    else:
        bedside = Installation(tmp_path, BEDSIDE_ENCODER="none", DATABASE_URL="", REDIS_URL="")
        zipfile.ZipFile(STORED / "format-1-folder.zip").extractall(tmp_path / "home")
        assert "Upgrading the data" in bedside.run("export", "Mr Lee", "all.json").stderr
    yield bedside
    bedside.remove()


def test_a_class_in_format_1_keeps_its_grades_account_token_link_and_published_answers(upgraded):
    signs_in = upgraded.python(
        f"{GRADES}assert earned() == {EARNED}; print(User.objects.get().check_password({PASSWORD!r}))"
    )
    api = Api(upgraded.serve("--no-worker", "--processes=1").address, TOKEN)

    dialogue = f"dialogues/{api.post('dialogues')['id']}"
    replies = [api.post(f"{dialogue}/turns", text=text)["reply"] for text in ("where is the pain", "are you a smoker")]

    assert signs_in == "True"
    assert replies == ["In my lower back.", "Never."]
    assert api.post(f"{dialogue}/finish")["earned"] == 2
    assert "Mr Lee" in urlopen(f"{upgraded.address}/talk/{LINK}/").read().decode()


def test_a_history_in_format_1_can_be_undone_and_redone(upgraded):
    steps = """
def take_back(*numbers):
    return [undo(Action.objects.get(pk=number), by=None) for number in numbers]
def asked():
    return [[each.text for each in (row.question, *(also.question for also in row.also_asked.all()))]
            for row in Annotation.objects.order_by("turn")]

from authoring.editing.questions import add_question
add_question(lee, "Anything new?", by=None)
[redone] = take_back(13)
assert earned()["Ola"] == 1 and ["Where does it hurt?", "When did it start?"] in asked()
undo(redone, by=None)
take_back(15, 14, 11)
assert set(Learner.objects.values_list("name", flat=True)) == {"Sam", "sam", "Jo", "Kim"}
assert earned()["sam"] == 2 and asked()[2] == ["Do you drink?", "Any fever?"]
take_back(8)
assert earned()["sam"] == 1 and asked()[1] == ["Do you smoke now?", "Any beer?"]
take_back(7, 6, 5, 4, 3, 2, 1)
print([question.text for question in Question.objects.all()], Annotation.objects.count())
"""
    assert upgraded.python(GRADES + steps) == "['Anything new?'] 0"


def test_a_class_exported_in_format_1_keeps_its_grades(bedside):
    bedside.run("import", "--character", "Mr Lee", STORED / "format-1-class.json")

    assert bedside.python(f"{GRADES}print(earned() == {EARNED} or earned())") == "True"


SCHEMA = """
from django.apps import apps
from django.db import connection
cursor, look = connection.cursor(), connection.introspection
for table in sorted(look.table_names()):
    columns = sorted((each.name, each.type_code, each.null_ok) for each in look.get_table_description(cursor, table))
    kinds = ("columns", "unique", "primary_key", "foreign_key", "check", "index")
    rules = sorted(str([each[kind] for kind in kinds]) for each in look.get_constraints(cursor, table).values())
    cursor.execute(f"SELECT COUNT(*) FROM {table}")
    print(table, columns, rules, cursor.fetchone())
"""


def test_a_new_database_is_what_its_migrations_would_make(bedside, tmp_path):
    migrated = Installation(tmp_path / "migrated")
    run_migrations = """
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
executor = MigrationExecutor(connection)
executor.migrate(executor.loader.graph.leaf_nodes())
"""
    try:
        assert bedside.python(SCHEMA).splitlines() == migrated.python(run_migrations + SCHEMA).splitlines()
    finally:
        migrated.remove()
