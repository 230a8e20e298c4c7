"""What a released Bedside stored must open in every later one. Add files to `stored`, and never change them."""

import json
from pathlib import Path

STORED = Path(__file__).parent / "stored"


def test_a_backup_in_format_1_restores_with_its_model_log_and_history(bedside):
    bedside.run("restore", STORED / "format-1.zip")

    assert bedside.run("ask", "Mr Lee", stdin="do you drink").stdout == "A beer on Fridays.\n"
    bedside.python("from authoring.history.undo import undo; undo(Action.objects.first(), by=None)")
    bedside.run("export", "Mr Lee", "all.json")
    character = json.loads((bedside.folder / "all.json").read_text())["character"]
    assert len(character["questions"]) == 5
    assert character["dialogues"][-1]["turns"][0]["log"]["exchange"]["reply"] == "Never."


def test_an_export_in_format_1_imports(bedside):
    summary = bedside.run("import", "--character", "Mr Lee", STORED / "format-1.json").stdout

    assert "4 questions, 8 variants, 3 responses, 3 dialogues, 7 turns, 5 annotations" in summary
