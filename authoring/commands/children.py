"""The processes that `serve` starts beside itself. They are restarted if they die, and end when it does."""

import atexit
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from functools import cache
from pathlib import Path

from filelock import BaseFileLock, FileLock

logger = logging.getLogger(__name__)
PARENTS_LOCK = "BEDSIDE_LOCK_OF_SERVE"
SOCKET = "BEDSIDE_SHARED_SOCKET"


class Child:
    def __init__(self, command: str, socket: int | None = None) -> None:
        self._command, self._socket = command, socket
        self._process: subprocess.Popen[bytes] | None = None

    def keep_running(self) -> None:
        if self._process:
            if self._process.poll() is None:
                return
            logger.warning("`%s` stopped with status %s, and starts again", self._command, self._process.returncode)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "authoring.commands.cli", self._command],
            stdin=subprocess.DEVNULL,
            env=os.environ | {PARENTS_LOCK: _held_for_life().lock_file, SOCKET: str(self._socket or "")},
            pass_fds=[self._socket] if self._socket else [],
            # Out of reach of Ctrl-C. In a session of its own, Linux would ignore the worker's low priority.
            process_group=0 if os.name == "posix" else None,
        )

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()


@cache
def _held_for_life() -> BaseFileLock:
    lock = FileLock(Path(tempfile.mkdtemp(prefix="bedside-")) / "serve.lock", thread_local=False)
    lock.acquire()
    atexit.register(shutil.rmtree, Path(lock.lock_file).parent, ignore_errors=True)
    return lock


def end_with_parent() -> None:
    """In a child: the system frees the parent's lock however the parent ends.

    A pipe would do too, but on Windows a thread that waits on one keeps numpy from loading.
    """

    def watch(path: str) -> None:
        try:
            FileLock(path).acquire(poll_interval=0.2)
        finally:
            os._exit(0)

    if path := os.environ.get(PARENTS_LOCK):
        threading.Thread(target=watch, args=[path], daemon=True).start()
