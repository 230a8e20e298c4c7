"""The name of a concept that came from ChatScript is only a handle."""

import base64
import json
import zlib
from typing import Any

from django.db import migrations


def mark_concepts(apps: Any, schema_editor: Any) -> None:
    concepts = apps.get_model("content", "Concept").objects
    for baseline in apps.get_model("exchange", "Baseline").objects.iterator(1):
        imported = json.loads(zlib.decompress(base64.b64decode(baseline.packed)))
        for pk in imported.get("ids", {}).get("concept", {}).values():
            concepts.filter(pk=pk).update(named=False)


class Migration(migrations.Migration):
    dependencies = [("exchange", "0002_uploads_are_jobs"), ("content", "0006_named_concepts")]

    operations = [migrations.RunPython(mark_concepts, migrations.RunPython.noop)]
