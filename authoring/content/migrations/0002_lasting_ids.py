import django.db.models.deletion
from django.db import migrations, models

import authoring.content.models


class Migration(migrations.Migration):
    dependencies = [("content", "0001_initial")]

    operations = [
        migrations.RemoveConstraint("character", "one_character_a_name"),
        migrations.AddField(
            "question", "uid", models.CharField(default=authoring.content.models.new_uid, max_length=64)
        ),
        migrations.CreateModel(
            "Merge",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("uid", models.CharField(max_length=64)),
                (
                    "question",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="merges", to="content.question"
                    ),
                ),
            ],
        ),
    ]
