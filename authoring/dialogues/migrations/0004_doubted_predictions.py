from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("dialogues", "0003_settled_annotations"),
    ]

    operations = [
        migrations.AddField(
            model_name="prediction",
            name="doubted",
            field=models.BooleanField(default=False),
        ),
    ]
