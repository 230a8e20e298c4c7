"""Keeps BLAS to one thread while the ranker works.

Its threads wait for each other by spinning. Beside a busy server or worker, that makes an answer five times slower.
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_limits = ExitStack()
_users = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit holds for the whole process, so it is lifted when the last thread that wants it is done."""
    global _users
    with _lock:
        if not _users:
            _limits.enter_context(_libraries("scipy.linalg" in sys.modules).limit(limits=1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limits.close()


@cache
def _libraries(with_scipy: bool) -> ThreadpoolController:
    """Looking for them is slow, so it is done again only once scipy has brought its own."""
    return ThreadpoolController()
