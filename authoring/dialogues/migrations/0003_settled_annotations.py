from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("dialogues", "0002_learners"),
    ]

    operations = [
        migrations.AddField(
            model_name="annotation",
            name="settles",
            field=models.BooleanField(default=False),
        ),
    ]
