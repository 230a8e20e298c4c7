"""Runs work on users' files in a process of its own, so that a file which eats all memory stops nobody else."""

import multiprocessing
import os
import pickle
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

import django
from django.db import connection

from authoring.base.errors import Refusal

MEMORY_LIMIT = 8 * 2**30
TOO_LARGE = "Reading this needed more memory than there is. Split the file, and bring it in parts."

Value = TypeVar("Value")


def run_apart(function: Callable[..., Value], *arguments: Any) -> Value:
    """What `function` returns, or the `Refusal` that it raises. It sees only what the database has committed."""
    context: Any = multiprocessing.get_context("forkserver" if os.name == "posix" else "spawn")
    if os.name == "posix":
        # Loaded once, so that each later process starts at once.
        context.set_forkserver_preload([f"{__package__}.set_up", function.__module__])
    receiver, sender = context.Pipe(duplex=False)
    work = pickle.dumps((function, arguments))
    process = context.Process(target=_run, args=(sender, connection.settings_dict["NAME"], work), daemon=True)
    process.start()
    sender.close()
    try:
        value, error = receiver.recv()
    except EOFError:
        raise Refusal(TOO_LARGE) from None
    finally:
        receiver.close()
        process.join()
    if error:
        raise error
    return value


def _run(sender: Connection, database: str, work: bytes) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if os.name == "posix":
        import resource

        # Learners' turns come first.
        os.nice(10)
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
    django.setup()
    connection.settings_dict["NAME"] = database
    try:
        function, arguments = pickle.loads(work)
        outcome: tuple[Any, Exception | None] = function(*arguments), None
    except MemoryError:
        outcome = None, Refusal(TOO_LARGE)
    except Refusal as refusal:
        outcome = None, refusal
    except Exception:
        outcome = None, RuntimeError(traceback.format_exc())
    connection.close()
    sender.send(outcome)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
