"""Gives every question, living or deleted, a lasting id, and puts it wherever a question was named by its text."""

import hashlib
import secrets
from collections import defaultdict
from functools import cache
from typing import Any

from django.db import migrations, models

from authoring.base.wording import key_of
from authoring.history.migrating import deleted_rows, edit_steps, split_off


def give_ids(apps: Any, schema_editor: Any) -> None:
    salt = secrets.token_bytes(16)

    def uid(pk: Any) -> str:
        return hashlib.blake2s(str(pk).encode(), key=salt, digest_size=8).hexdigest()

    questions = apps.get_model("content", "Question")
    questions.objects.bulk_update(
        [questions(pk=pk, uid=uid(pk)) for pk in questions.objects.values_list("pk", flat=True)], ["uid"], 500
    )
    edit_steps(apps, "content.question", lambda pk, values: values.update({"uid": uid(pk)} if "id" in values else {}))
    merged, leftovers = former_names_by_origin(apps)
    name_questions_by_id(apps, name_finder(apps, merged), uid)
    split_off(
        apps,
        "content.formername",
        "content.merge",
        ["question_id"],
        lambda row: {"question_id": row["question_id"], "uid": uid(merged[row["id"]])} if row["id"] in merged else None,
        parent=False,
    )
    edit_steps(apps, "content.formername", lambda _, values: values.pop("revision", None))
    forget_names(apps, leftovers)
    schema_editor.connection.check_constraints()


def former_names_by_origin(apps: Any) -> Any:
    """For each former name that a merge left, the question that it was the name of. Then those that an undo left."""
    steps, merged, leftovers = apps.get_model("history", "Step").objects, {}, set()
    seen: set[int] = set()
    keys = dict(apps.get_model("content", "FormerName").objects.values_list("pk", "key"))
    keys |= {values["id"]: values["key"] for _, values in deleted_rows(apps, "content.formername")}
    gone = {(action.pk, values["key"]): values["id"] for action, values in deleted_rows(apps, "content.question")}
    made = steps.filter(table="content.formername", kind="created").order_by("pk")
    for action, undoes, rows in made.values_list("action", "action__undoes", "rows"):
        for pk in set(map(int, rows)) - seen:
            seen.add(pk)
            if undoes:
                leftovers.add(pk)
            elif (action, keys.get(pk)) in gone:
                merged[pk] = gone[action, keys[pk]]
    return merged, leftovers


def name_finder(apps: Any, merged: Any) -> Any:
    """Gives the row id of the question that a model of some revision meant by a text."""
    living, former, deleted = {}, defaultdict(list), defaultdict(list)
    for pk, character, key in apps.get_model("content", "Question").objects.values_list("pk", "character", "key"):
        living[character, key] = pk
    names = apps.get_model("content", "FormerName").objects.order_by("pk")
    for pk, character, key, revision, question in names.values_list(
        "pk", "question__character", "key", "revision", "question"
    ):
        former[character, key].append((revision, merged.get(pk, question)))
    for action, values in deleted_rows(apps, "content.question"):
        deleted[action.character_id, values["key"]].append(values["id"])
    for action, values in deleted_rows(apps, "content.formername"):
        deleted[action.character_id, values["key"]].insert(0, merged.get(values["id"], values["question_id"]))

    @cache
    def find(character: Any, revision: Any, text: Any) -> Any:
        name = character, key_of(text)
        then = [pk for until, pk in former[name] if revision is not None and until >= revision]
        return next(
            filter(None, [*then, living.get(name), *(pk for _, pk in former[name][-1:]), *deleted[name][-1:]]), None
        )

    return find


def name_questions_by_id(apps: Any, find: Any, uid: Any) -> None:
    trained = apps.get_model("training", "Model").objects
    revisions = {
        row[:2]: row[2] for row in trained.exclude(published=None).values_list("character", "number", "revision")
    }

    def identify(character: Any, revision: Any, text: Any) -> str:
        return uid(pk) if (pk := find(character, revision, text)) else text

    def convert(character: Any, log: Any) -> None:
        texts, revision = {}, revisions.get((character, log["model"]))

        def key(text: Any) -> str:
            texts[found := identify(character, revision, text)] = text
            return found

        log["guesses"] = [guess | {"question": key(guess["question"])} for guess in log["guesses"]]
        log.update({name: list(map(key, log[name])) for name in ("questions", "unanswered")}, texts=texts)

    turns = apps.get_model("dialogues", "Turn")
    logged = list(turns.objects.filter(log__isnull=False).values_list("pk", flat=True))
    for start in range(0, len(logged), 500):
        rows = list(
            turns.objects.filter(pk__in=logged[start : start + 500]).values_list("pk", "dialogue__character", "log")
        )
        for _, character, log in rows:
            convert(character, log)
        turns.objects.bulk_update([turns(pk=pk, log=log) for pk, _, log in rows], ["log"])
    owners = {values["id"]: action.character_id for action, values in deleted_rows(apps, "dialogues.turn")}
    edit_steps(apps, "dialogues.turn", lambda pk, row: convert(owners[pk], row["log"]) if row.get("log") else None)

    predictions = apps.get_model("dialogues", "Prediction").objects
    waiting = list(predictions.all())
    for row in waiting:
        row.guesses = [
            guess | {"question": identify(row.character_id, None, guess["question"])} for guess in row.guesses
        ]
        row.answered = [identify(row.character_id, None, text) for text in row.answered]
    predictions.bulk_update(waiting, ["guesses", "answered"], 200)

    for report in apps.get_model("reports", "Report").objects.select_related("model").iterator(10):
        model, texts = report.model, [row["question"] for row in report.figures["questions"]]
        report.question_ids = {text: identify(model.character_id, model.revision, text) for text in texts}
        report.save(update_fields=["question_ids"])


def forget_names(apps: Any, ids: Any) -> None:
    """They served only to read logs, and would now stand in the way of undoing their question."""
    apps.get_model("content", "FormerName").objects.filter(pk__in=ids).delete()
    for step in apps.get_model("history", "Step").objects.filter(table="content.formername") if ids else ():
        step.rows = {pk: noted for pk, noted in step.rows.items() if int(pk) not in ids}
        step.save(update_fields=["rows"])


class Migration(migrations.Migration):
    dependencies = [
        ("reports", "0001_initial"),
        ("content", "0002_lasting_ids"),
        ("dialogues", "0001_initial"),
        ("history", "0001_initial"),
    ]
    run_before = [("content", "0003_names_are_aliases")]

    operations = [
        migrations.AddField("report", "question_ids", models.JSONField(default=dict)),
        migrations.RunPython(give_ids),
    ]
