"""The product's settings, in a throwaway data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["BEDSIDE_HOME"] = tempfile.mkdtemp(prefix="bedside-tests-")
atexit.register(shutil.rmtree, os.environ["BEDSIDE_HOME"], ignore_errors=True)

from authoring.site.settings import *  # noqa: E402, F403
from authoring.site.settings import DATABASES, HOME  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A job's heartbeat has its own connection, which needs the database on disk.
    DATABASES["default"]["TEST"] = {"NAME": HOME / "test.sqlite3"}
