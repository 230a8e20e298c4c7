import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import authoring.accounts.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("content", "0005_inherits"),
        ("dialogues", "0005_deadlines_and_links"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Course",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("staff", models.ManyToManyField(related_name="courses", to=settings.AUTH_USER_MODEL)),
            ],
            options={
                "ordering": ["name", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.TextField()),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_exam", models.BooleanField(default=False)),
                ("opens", models.DateTimeField(blank=True, null=True)),
                ("closes", models.DateTimeField(blank=True, null=True)),
                ("minutes", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("attempts_allowed", models.PositiveSmallIntegerField(blank=True, null=True)),
                (
                    "counts",
                    models.CharField(
                        choices=[
                            ("first", "The first attempt"),
                            ("last", "The last attempt"),
                            ("best", "The best attempt"),
                        ],
                        default="first",
                        max_length=10,
                    ),
                ),
                (
                    "release",
                    models.CharField(
                        choices=[
                            ("at_once", "As soon as an attempt ends"),
                            ("at_closing", "When the assignment closes"),
                            ("by_hand", "When I release it"),
                        ],
                        default="at_once",
                        max_length=10,
                    ),
                ),
                ("released", models.BooleanField(default=False)),
                ("pass_mark", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("with_stages", models.BooleanField(default=True)),
                ("model_number", models.PositiveIntegerField(null=True)),
                ("marks_version", models.PositiveIntegerField(default=0)),
                (
                    "character",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="assignments", to="content.character"
                    ),
                ),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="assignments", to="courses.course"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Enrolment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("email", models.TextField(blank=True)),
                ("number", models.TextField(blank=True)),
                ("token", models.CharField(default=authoring.accounts.models.new_token, max_length=64, unique=True)),
                ("site_id", models.TextField(blank=True)),
                ("active", models.BooleanField(default=True)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="enrolments", to="courses.course"
                    ),
                ),
                (
                    "learner",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="enrolment", to="dialogues.learner"
                    ),
                ),
            ],
            options={
                "ordering": ["learner__name", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Extension",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("minutes", models.PositiveSmallIntegerField(default=0)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="extensions", to="courses.assignment"
                    ),
                ),
                (
                    "enrolment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="extensions", to="courses.enrolment"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="enrolment",
            constraint=models.UniqueConstraint(
                models.F("course"),
                models.F("site_id"),
                condition=models.Q(("site_id", ""), _negated=True),
                name="one_enrolment_a_person",
            ),
        ),
        migrations.AddConstraint(
            model_name="extension",
            constraint=models.UniqueConstraint(
                models.F("assignment"), models.F("enrolment"), name="one_extension_a_learner"
            ),
        ),
    ]
