import pytest

from tests.workbench.conftest import DIALOGUES, QUESTIONS


@pytest.fixture
def imported(bedside):
    (bedside.folder / "sheets").mkdir()
    (bedside.folder / "sheets" / "q.csv").write_text(QUESTIONS)
    (bedside.folder / "sheets" / "d.csv").write_text(DIALOGUES)
    bedside.run("import", "--character", "Mr Lee", "sheets")
    return bedside
