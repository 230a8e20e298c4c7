from typing import Any

from django.db import migrations, models


def name_links(apps: Any, schema_editor: Any) -> None:
    """An interview that is under way goes on, under the link that its character has now."""
    for pk, link in (
        apps.get_model("content", "Character").objects.exclude(share_token=None).values_list("pk", "share_token")
    ):
        apps.get_model("dialogues", "Dialogue").objects.filter(character=pk).exclude(token=None).update(link=link)
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("dialogues", "0004_doubted_predictions"),
    ]

    operations = [
        migrations.AddField(
            model_name="dialogue",
            name="deadline",
            field=models.DateTimeField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="dialogue",
            name="link",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="dialogue",
            name="model_number",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.RunPython(name_links),
    ]
