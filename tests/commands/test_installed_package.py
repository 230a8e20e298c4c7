import json
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from urllib.request import urlopen

from tests.installation import Installation

CHECKOUT = Path(__file__).resolve().parents[2]


def test_the_installed_command_works_from_any_folder(tmp_path):
    environment = tmp_path / "venv"
    venv.create(environment)
    python = environment / "bin" / "python"
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-deps", CHECKOUT], check=True
    )
    # The dependencies are borrowed from the tests' own environment. Its link to the checkout is not followed.
    packages = next(environment.glob("lib/*/site-packages"))
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    bedside = Installation(tmp_path, [environment / "bin" / "bedside"])
    try:
        page = urlopen(bedside.serve().first_account_link).read().decode()
        for asset in re.findall(r'"(/static/[^"]+)"', page):
            assert urlopen(bedside.address + asset).status == 200
        bedside.run("export", "Maria Okafor (demo)", "demo.md")
        bedside.run("import", "--character", "Copy", "demo.md")
        bedside.run("train", "Copy")

        answer = json.loads(bedside.run("ask", "Copy", "--json", stdin="how old are you").stdout)
    finally:
        bedside.remove()

    assert "Welcome to Bedside" in page
    assert answer["reply"] == "I'm 46."
    assert (packages / "authoring" / "templates" / "base.html").exists()
