import logging
import os
import signal
import socket
import threading
import time
import webbrowser
from argparse import Namespace

from django.conf import settings
from django.db import close_old_connections

from authoring.accounts.joining import first_account_path
from authoring.commands.children import SOCKET, Child, end_with_parent
from authoring.commands.web_server import answer_requests, listen
from authoring.editing.characters import namesakes
from authoring.exchange.samples import DEMO_NAME, create_sample
from authoring.training.broker import prepare_broker
from authoring.training.jobs import request_job
from authoring.worker.upkeep import keep_up

logger = logging.getLogger(__name__)
ROUND_SECONDS = 2


def run(options: Namespace) -> None:
    logging.getLogger("authoring").setLevel(logging.INFO)
    if shared := os.environ.get(SOCKET):
        end_with_parent()
        answer_requests(socket.socket(fileno=int(shared)))
        return
    listener = listen(options.host, options.port)
    if not settings.REDIS_URL:
        prepare_broker()
    welcome = first_account_path()
    if welcome and not namesakes(DEMO_NAME).exists():
        request_job(create_sample(), by=None, publish=True)
    children = [] if options.no_worker else [Child("worker")]
    # One interpreter cannot use two cores. Windows cannot hand a socket on in this way.
    children += [Child("serve", listener.fileno()) for _ in range(options.processes - 1) if os.name == "posix"]
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    threading.Thread(target=_look_after, args=[children], daemon=True).start()

    address = settings.PUBLIC_URL or f"http://127.0.0.1:{listener.getsockname()[1]}"
    try:
        print(f"Bedside is at {address}/ and keeps its data in {settings.HOME}. Ctrl-C stops it.", flush=True)
        if settings.ALLOWED_HOSTS == ["*"]:
            name = f"http://{socket.gethostname()}:{listener.getsockname()[1]}/"
            print(
                f"Others on this network can use {name}. Set BEDSIDE_URL, so that links name that address.", flush=True
            )
        if welcome:
            print(f"Make the first account here: {address}{welcome}", flush=True)
            if not options.no_browser:
                threading.Thread(target=webbrowser.open, args=[address + welcome], daemon=True).start()
        answer_requests(listener)
    finally:
        for child in children:
            child.stop()


def _look_after(children: list[Child]) -> None:
    while True:
        try:
            for child in children:
                child.keep_running()
            keep_up()
        except Exception:
            logger.exception("The jobs could not be checked")
            close_old_connections()
        time.sleep(ROUND_SECONDS)
