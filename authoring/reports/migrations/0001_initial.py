import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("content", "0001_initial"),
        ("training", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "model",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="report",
                        serialize=False,
                        to="training.model",
                    ),
                ),
                ("figures", models.JSONField()),
                ("scored", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Dismissal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "other",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="content.question"
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="dismissals", to="content.question"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Failure",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text_id", models.CharField(max_length=20)),
                ("turn_id", models.BigIntegerField(null=True)),
                ("text", models.TextField()),
                ("question", models.TextField(blank=True)),
                ("guess", models.TextField()),
                ("confidence", models.FloatField()),
                ("decision", models.CharField(max_length=10)),
                ("kind", models.CharField(max_length=10)),
                ("word", models.TextField(blank=True)),
                ("variant", models.TextField(blank=True)),
                ("reasons", models.JSONField()),
                (
                    "report",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="failures", to="reports.report"
                    ),
                ),
            ],
            options={
                "ordering": ["-confidence", "pk"],
            },
        ),
    ]
