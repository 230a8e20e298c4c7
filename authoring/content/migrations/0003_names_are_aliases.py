from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("content", "0002_lasting_ids")]

    operations = [
        migrations.RemoveField("formername", "revision"),
        migrations.AddConstraint(
            "question", models.UniqueConstraint(fields=("character", "uid"), name="one_question_a_uid")
        ),
    ]
