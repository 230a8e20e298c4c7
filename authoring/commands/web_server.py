"""Waitress, set up for a class."""

import socket
import sys

from django.conf import settings
from waitress import create_server
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer

from authoring.base.errors import Refusal
from authoring.commands.admission import refuse_turns_when_busy
from authoring.exchange.files import MEGABYTE, SIZE_LIMIT
from authoring.language.consent import model_host
from authoring.site.wsgi import application
from ranking.language.server import CALLS_AT_ONCE

THREADS = 8
CONNECTIONS = 900
OTHER_FILES = 150
"""What a process may have open besides: the database in each thread, templates, a spooled upload."""


class WaitingChannel(HTTPChannel):
    def handle_write(self) -> None:
        # Waitress only tries this lock, and spins while a thread that is sending holds it. Under load, that takes
        # a whole core, and the interpreter's lock from the very thread that it is waiting for.
        with self.outbuf_lock:
            super().handle_write()


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise Refusal(f"Cannot listen on {host}:{port} ({error.strerror}). Try another --port.") from None


def answer_requests(listener: socket.socket) -> None:
    """Until Ctrl-C. Several processes may do so on one listener."""
    BaseWSGIServer.channel_class = WaitingChannel
    # Behind HTTPS, a proxy stands in front, and says who the client is.
    proxy = {"url_scheme": "https", "trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-for"}
    server = create_server(
        application,
        sockets=[listener],
        # Turns that wait for a language model have threads of their own, and keep no other turn waiting.
        threads=THREADS + (CALLS_AT_ONCE if model_host() else 0),
        connection_limit=_most_connections(),
        asyncore_use_poll=True,
        max_request_body_size=SIZE_LIMIT + 10 * MEGABYTE,
        **(proxy if settings.HTTPS else {}),
    )
    refuse_turns_when_busy(server)
    server.run()


def _most_connections() -> int:
    """As many as the system lets a process have open. Further ones wait, and do not fail."""
    if sys.platform == "win32":
        # There, `select` takes 512 sockets.
        return 500
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < CONNECTIONS + OTHER_FILES:
        soft = CONNECTIONS + OTHER_FILES if hard == resource.RLIM_INFINITY else min(hard, CONNECTIONS + OTHER_FILES)
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
        return max(soft - OTHER_FILES, THREADS)
    return CONNECTIONS
