from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("training", "0002_import_jobs"),
    ]

    operations = [
        migrations.AddField(
            model_name="model",
            name="erased",
            field=models.JSONField(default=list),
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
                ],
                default="train",
                max_length=10,
            ),
        ),
    ]
