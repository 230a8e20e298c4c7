import logging
import os
import signal
import subprocess
import sys
import threading
import time
import webbrowser
from argparse import Namespace

from django.conf import settings
from django.db import close_old_connections
from waitress import create_server

from authoring.accounts.joining import first_account_path
from authoring.content.characters import find_character
from authoring.exchange.copying import DEMO_NAME, create_demo
from authoring.exchange.files import MEGABYTE, SIZE_LIMIT
from authoring.site.broker import prepare_broker
from authoring.site.commands.worker import CHILD_FLAG
from authoring.site.errors import Refusal
from authoring.site.wsgi import application
from authoring.training.jobs import request_job, rescue_jobs, retrain_edited_characters

logger = logging.getLogger(__name__)
ROUND_SECONDS = 2


def run(options: Namespace) -> None:
    logging.getLogger("authoring").setLevel(logging.INFO)
    # Behind HTTPS, a proxy stands in front, and says who the client is.
    proxy = {"url_scheme": "https", "trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-for"}
    try:
        server = create_server(
            application,
            host=options.host,
            port=options.port,
            threads=4,
            connection_limit=900,
            asyncore_use_poll=True,
            max_request_body_size=SIZE_LIMIT + 10 * MEGABYTE,
            **(proxy if settings.HTTPS else {}),
        )
    except (OSError, ValueError) as error:
        raise Refusal(f"Cannot listen on {options.host}:{options.port} ({error}). Try another --port.") from None
    if not settings.REDIS_URL:
        prepare_broker()
    welcome = first_account_path()
    if welcome and not find_character(DEMO_NAME):
        request_job(create_demo(), by=None, publish=True)
    threading.Thread(target=_look_after_jobs, args=[not options.no_worker], daemon=True).start()

    address = settings.PUBLIC_URL or f"http://127.0.0.1:{getattr(server, 'effective_port', options.port)}"
    print(f"Bedside is at {address}/ and keeps its data in {settings.HOME}. Ctrl-C stops it.", flush=True)
    if welcome:
        print(f"Make the first account here: {address}{welcome}", flush=True)
        if not options.no_browser:
            threading.Thread(target=webbrowser.open, args=[address + welcome], daemon=True).start()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    server.run()


def _look_after_jobs(with_worker: bool) -> None:
    worker: subprocess.Popen[bytes] | None = None
    while True:
        if with_worker and (worker is None or worker.poll() is not None):
            if worker:
                logger.warning("The worker stopped with status %s, and is started again", worker.returncode)
            worker = subprocess.Popen(
                [sys.executable, "-P", "-m", "authoring.site.cli", "worker"],
                stdin=subprocess.PIPE,
                env=os.environ | {CHILD_FLAG: "1"},
                start_new_session=True,
            )
        try:
            rescue_jobs()
            retrain_edited_characters()
        except Exception:
            logger.exception("The jobs could not be checked")
            close_old_connections()
        time.sleep(ROUND_SECONDS)
