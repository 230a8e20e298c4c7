"""How the ranker uses the cores: in threads of its own, with BLAS kept to one.

BLAS threads wait for each other by spinning. Beside a busy server or worker, that makes an answer five times slower.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")
MOST_THREADS = 8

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


def in_parallel(run: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """As `map`, on several cores, for work that is mostly in NumPy or onnxruntime."""
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS))
    try:
        yield from pool.map(run, items)
    finally:
        # A cancelled training must not wait for the rest.
        pool.shutdown(cancel_futures=True)
