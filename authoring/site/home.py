"""The data folder: where it is, and the secret key kept in it."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def data_folder() -> Path:
    home = Path(os.environ.get("BEDSIDE_HOME") or user_data_path("bedside")).expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def private_database(path: Path) -> Path:
    """The folder may be one that others can read. SQLite gives a new journal the permissions of its database."""
    if not path.exists():
        path.touch(mode=0o600)
    for file in path.parent.glob(f"{path.name}*"):
        with suppress(FileNotFoundError, PermissionError):
            file.chmod(0o600)
    return path


def secret_key(home: Path) -> str:
    path = home / "secret-key"
    with FileLock(home / "secret-key.lock"):
        if not path.exists() or not path.read_text():
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
