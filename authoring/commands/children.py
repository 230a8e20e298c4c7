"""The processes that `serve` starts beside itself. They are restarted if they die, and end when it does."""

import logging
import os
import subprocess
import sys
import threading

logger = logging.getLogger(__name__)
CHILD_FLAG = "BEDSIDE_CHILD_OF_SERVE"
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
            stdin=subprocess.PIPE,
            env=os.environ | {CHILD_FLAG: "1", SOCKET: str(self._socket or "")},
            pass_fds=[self._socket] if self._socket else [],
            # Out of reach of Ctrl-C. In a session of its own, Linux would ignore the worker's low priority.
            process_group=0 if os.name == "posix" else None,
        )

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()


def end_with_parent() -> None:
    """In a child: the parent holds the other end of standard input, which closes however the parent ends."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    if os.environ.get(CHILD_FLAG):
        threading.Thread(target=watch, daemon=True).start()
