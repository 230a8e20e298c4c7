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

from authoring.accounts.joining import first_account_path
from authoring.content.characters import find_character
from authoring.exchange.copying import DEMO_NAME, create_demo
from authoring.site.broker import prepare_broker
from authoring.site.commands.worker import CHILD_FLAG
from authoring.site.web_server import listening_server
from authoring.training.files import sweep_files
from authoring.training.jobs import request_job, rescue_jobs, retrain_edited_characters

logger = logging.getLogger(__name__)
ROUND_SECONDS = 2


def run(options: Namespace) -> None:
    logging.getLogger("authoring").setLevel(logging.INFO)
    server = listening_server(options.host, options.port)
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
                # Out of reach of Ctrl-C. In a session of its own, Linux would ignore its low priority.
                process_group=0 if os.name == "posix" else None,
            )
        try:
            rescue_jobs()
            retrain_edited_characters()
            sweep_files()
        except Exception:
            logger.exception("The jobs could not be checked")
            close_old_connections()
        time.sleep(ROUND_SECONDS)
