"""The product's settings, in a throwaway data folder."""

import atexit
import os
import shutil
import tempfile

# A process that a test starts shares that test's folder.
FOLDER = f"BEDSIDE_TEST_FOLDER_{os.environ.get('PYTEST_XDIST_WORKER', '')}"
if FOLDER not in os.environ:
    os.environ[FOLDER] = tempfile.mkdtemp(prefix="bedside-tests-")
    atexit.register(shutil.rmtree, os.environ[FOLDER], ignore_errors=True)
os.environ["BEDSIDE_HOME"] = os.environ[FOLDER]

from authoring.site.settings import *  # noqa: E402, F403
from authoring.site.settings import DATABASES, HOME  # noqa: E402

# Long enough that a page never has to come back for its import.
IMPORT_WAIT_SECONDS = 120
# Open edX's LTI library reads this.
PLATFORM_NAME = "A course site"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A job's heartbeat has its own connection, which needs the database on disk.
    DATABASES["default"]["TEST"] = {"NAME": HOME / "test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
