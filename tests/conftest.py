import os
from pathlib import Path

import pytest

from tests.installation import Installation

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of public corpora beside the checkout."""
    if not (SHARED / "data").is_dir():
        if os.environ.get("CI"):
            pytest.fail(f"CI needs the public corpora in {SHARED}")
        pytest.skip("The public corpora are not beside the checkout")
    return SHARED


@pytest.fixture
def bedside(tmp_path):
    """An empty installation, for tests that run the command or the server."""
    installation = Installation(tmp_path)
    yield installation
    installation.remove()
