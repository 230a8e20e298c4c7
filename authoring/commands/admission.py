"""Under overload turns wait in line, and past a limit are refused at once. Django sees a request too late for that."""

import json
from contextlib import suppress

from django.urls import Resolver404, resolve
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer
from waitress.task import ThreadedTaskDispatcher
from waitress.utilities import Error

MOST_WAITING = 300
"""In one process. Two cores answer so many in each of two processes in about five seconds."""
RETRY_SECONDS = 2
TURNS = ("say", "send_a_turn")
"""Only these are refused: they are nearly all of a class's load, and are safe to send again."""


class Busy(Error):
    def to_response(self, ident: str | None = None) -> tuple[str, list[tuple[str, str]], bytes]:
        headers = [("Content-Type", "application/json"), ("Retry-After", str(RETRY_SECONDS))]
        return "429 Too Many Requests", headers, json.dumps({"message": self.body}).encode()


def refuse_turns_when_busy(server: BaseWSGIServer) -> None:
    answering, refusing = server.task_dispatcher, ThreadedTaskDispatcher()
    refusing.set_thread_count(1)

    def add_task(channel: HTTPChannel) -> None:
        request = channel.requests[0]
        if len(answering.queue) >= MOST_WAITING and not request.error and _is_a_turn(request.path):
            request.error = Busy("The server is very busy just now.")
            refusing.add_task(channel)
        else:
            answering.add_task(channel)

    server.add_task = add_task


def _is_a_turn(path: str) -> bool:
    with suppress(Resolver404):
        return resolve(path).url_name in TURNS
    return False
