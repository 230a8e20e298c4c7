"""Each named dialogue gets a learner of its own, and an annotation takes any number of questions."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models

from authoring.history.migrating import edit_steps, split_off


def split_tables(apps: Any, schema_editor: Any) -> None:
    def name_learner(pk: Any, values: Any) -> None:
        if "learner" in values:
            values["learner_name"] = values.pop("learner")
            values["learner_id"] = pk if values["learner_name"] else None

    def learner(row: Any) -> Any:
        return {"name": row["learner_name"]} if row["learner_name"] else None

    def second(row: Any) -> Any:
        return row["second_question_id"] and {"annotation_id": row["id"], "question_id": row["second_question_id"]}

    edit_steps(apps, "dialogues.dialogue", name_learner)
    split_off(apps, "dialogues.dialogue", "dialogues.learner", ["learner_name"], learner, parent=True)
    apps.get_model("dialogues", "Dialogue").objects.exclude(learner_name="").update(learner=models.F("pk"))
    edit_steps(apps, "dialogues.dialogue", lambda _, values: values.pop("learner_name", None))
    split_off(apps, "dialogues.annotation", "dialogues.alsoasked", ["second_question_id"], second, parent=False)
    edit_steps(apps, "dialogues.annotation", lambda _, values: values.pop("second_question_id", None))
    schema_editor.connection.check_constraints()


def key() -> Any:
    return ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"))


def pointing_at(table: Any, related_name: Any, **options: Any) -> Any:
    return models.ForeignKey(table, django.db.models.deletion.CASCADE, related_name=related_name, **options)


class Migration(migrations.Migration):
    dependencies = [("dialogues", "0001_initial"), ("history", "0001_initial")]

    operations = [
        migrations.CreateModel("Learner", [key(), ("name", models.TextField())]),
        migrations.CreateModel(
            "AlsoAsked",
            [
                key(),
                ("annotation", pointing_at("dialogues.annotation", "also_asked")),
                ("question", pointing_at("content.question", "also_asked")),
            ],
            {"ordering": ["pk"]},
        ),
        migrations.RenameField("dialogue", "learner", "learner_name"),
        migrations.AddField("dialogue", "learner", pointing_at("dialogues.learner", "dialogues", null=True)),
        migrations.RunPython(split_tables),
        migrations.RemoveField("dialogue", "learner_name"),
        migrations.RemoveField("annotation", "second_question"),
    ]
