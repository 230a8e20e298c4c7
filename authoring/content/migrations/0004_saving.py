from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("content", "0003_names_are_aliases"),
    ]

    operations = [
        migrations.AddField(
            model_name="character",
            name="saving",
            field=models.BooleanField(default=False),
        ),
    ]
