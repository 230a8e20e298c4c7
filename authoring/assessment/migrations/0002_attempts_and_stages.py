import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("assessment", "0001_initial"),
        ("content", "0005_inherits"),
        ("courses", "0001_initial"),
        ("dialogues", "0005_deadlines_and_links"),
    ]

    operations = [
        migrations.CreateModel(
            name="Marking",
            fields=[
                (
                    "character",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="marking",
                        serialize=False,
                        to="content.character",
                    ),
                ),
                ("action_id", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.AddField(
            model_name="checklistitem",
            name="critical",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="checklistitem",
            name="why",
            field=models.TextField(blank=True),
        ),
        migrations.CreateModel(
            name="Appeal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("is_open", models.BooleanField(default=True)),
                (
                    "question",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="appeals", to="content.question"
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="appeals", to="dialogues.turn"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AssignmentItem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("weight", models.FloatField(default=1)),
                ("critical", models.BooleanField(default=False)),
                ("why", models.TextField(blank=True)),
                ("section", models.TextField(blank=True)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="items", to="courses.assignment"
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignment_items",
                        to="content.question",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "dialogue",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="attempt",
                        serialize=False,
                        to="dialogues.dialogue",
                    ),
                ),
                ("stages", models.JSONField(default=list)),
                ("stage", models.CharField(blank=True, max_length=20)),
                ("is_marked", models.BooleanField(default=False)),
                ("score", models.FloatField(null=True)),
                ("known_score", models.FloatField(null=True)),
                ("missed", models.JSONField(default=list)),
                ("misses_critical", models.BooleanField(default=False)),
                ("to_review", models.JSONField(default=list)),
                ("suspicion", models.TextField(blank=True)),
                ("cleared", models.BooleanField(default=False)),
                (
                    "assignment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attempts",
                        to="courses.assignment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("examination", "Examination"),
                            ("tests", "Tests"),
                            ("differential", "Differential"),
                            ("summary", "Summary"),
                        ],
                        max_length=20,
                    ),
                ),
                ("text", models.TextField()),
                ("shown", models.JSONField(default=list)),
                (
                    "dialogue",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="entries", to="dialogues.dialogue"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Picture",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("jpeg", models.BinaryField()),
                (
                    "character",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="pictures", to="content.character"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Remarks",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("points", models.FloatField(default=0)),
                ("reason", models.TextField(blank=True)),
                ("comment", models.TextField(blank=True)),
                (
                    "dialogue",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="remarks", to="dialogues.dialogue"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StageItem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("weight", models.FloatField(default=1)),
                ("critical", models.BooleanField(default=False)),
                ("why", models.TextField(blank=True)),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("examination", "Examination"),
                            ("tests", "Tests"),
                            ("differential", "Differential"),
                            ("summary", "Summary"),
                        ],
                        max_length=20,
                    ),
                ),
                ("name", models.TextField()),
                ("synonyms", models.JSONField(default=list)),
                ("finding", models.TextField(blank=True)),
                ("within", models.PositiveSmallIntegerField(null=True)),
                (
                    "character",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="stage_items", to="content.character"
                    ),
                ),
                (
                    "picture",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="assessment.picture",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Tick",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("earned", models.BooleanField()),
                (
                    "dialogue",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="ticks", to="dialogues.dialogue"
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ticks",
                        to="content.question",
                    ),
                ),
                (
                    "stage_item",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ticks",
                        to="assessment.stageitem",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
    ]
