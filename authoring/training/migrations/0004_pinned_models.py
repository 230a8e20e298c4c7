from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("training", "0003_purging"),
    ]

    operations = [
        migrations.AddField(
            model_name="model",
            name="pinned",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.CharField(
                choices=[
                    ("train", "Train"),
                    ("predict", "Predict"),
                    ("evaluate", "Evaluate"),
                    ("fold", "Fold"),
                    ("import", "Import"),
                    ("purge", "Purge"),
                    ("scores", "Scores"),
                ],
                default="train",
                max_length=10,
            ),
        ),
    ]
