from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("content", "0004_saving"),
    ]

    operations = [
        migrations.AddField(
            model_name="character",
            name="inherits",
            field=models.BooleanField(default=False),
        ),
    ]
