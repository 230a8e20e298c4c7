import os
from pathlib import Path

import pytest

from tests.installation import Installation
from tests.language_server import LanguageServer

SHARED = Path(__file__).resolve().parents[2] / "shared"
# The second encoder is most of a small training's time, and has tests of its own.
ONE_ENCODER = {"BEDSIDE_SECOND_ENCODER": "none"}


@pytest.fixture(scope="session")
def shared():
    """The folder of public corpora beside the checkout."""
    if not (SHARED / "data").is_dir():
        if os.environ.get("CI"):
            pytest.fail(f"CI needs the public corpora in {SHARED}")
        pytest.skip("The public corpora are not beside the checkout")
    return SHARED


@pytest.fixture(scope="session")
def prepare(tmp_path_factory):
    """Gives the installation that some commands leave behind. Each list of commands is run once."""
    made = {}

    def prepared(*commands):
        if commands not in made:
            made[commands] = Installation(tmp_path_factory.mktemp("prepared"), **ONE_ENCODER)
            for command in commands:
                made[commands].run(*command)
        return made[commands]

    yield prepared
    for installation in made.values():
        installation.remove()


@pytest.fixture
def bedside(tmp_path, prepare):
    """An empty installation, for tests that run the command or the server."""
    installation = Installation(tmp_path, **ONE_ENCODER).copy_from(prepare(("backup", "empty.zip")))
    yield installation
    installation.remove()


@pytest.fixture
def course_site():
    from tests.course_site import CourseSite

    with CourseSite() as site:
        site.people = {
            "t1": ("Tess Teacher", "instructor"),
            "s1": ("Sam Rivera", "student"),
            "s2": ("Jo Park", "student"),
        }
        yield site
        site.shutdown()


@pytest.fixture
def language_server():
    with LanguageServer() as server:
        yield server
