import pytest

from authoring.exchange.files import File
from authoring.exchange.importing import read_files
from tests.workbench.conftest import DIALOGUES, QUESTIONS

RESPONSES = "response,class,text\nr1,age,I am {age}.\n"
SCRIPT = 'concept: ~tipple (rosé)\ntopic: ~habits ()\n#! any wine\nu: DRINK ("how much") A glass at the café.\n'


def package(name, data):
    return read_files([File(name, data)])[0].package


@pytest.mark.parametrize("sheet", [QUESTIONS, DIALOGUES, RESPONSES])
def test_a_code_fence_around_a_sheet_is_no_row(sheet):
    assert package("a.csv", f"```csv\n{sheet}```\n".encode()) == package("a.csv", sheet.encode())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_script_saved_on_windows_reads_the_same(encoding):
    found = package("A.TOP", SCRIPT.replace("\n", "\r\n").encode(encoding))

    assert found == package("a.top", SCRIPT.encode())
    assert found.responses[0].text == "A glass at the café."
