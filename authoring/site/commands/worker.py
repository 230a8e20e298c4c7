import logging
import os
import sys
import threading
import warnings
from argparse import Namespace

from celery.exceptions import SecurityWarning
from django.conf import settings

from authoring.site.broker import prepare_broker
from authoring.site.celery import app

CHILD_FLAG = "BEDSIDE_WORKER_OF_SERVE"


def run(options: Namespace) -> None:
    logging.getLogger("authoring").setLevel(logging.INFO)
    if os.environ.get(CHILD_FLAG):
        threading.Thread(target=_stop_with_server, daemon=True).start()
    if hasattr(os, "nice"):
        # Learners' turns come before a retrain.
        os.nice(19)
    if not settings.REDIS_URL:
        from kombu.transport.sqlalchemy import Transport

        # As a transport option, this would be passed on to SQLAlchemy, which refuses it.
        Transport.polling_interval = 0.1
        prepare_broker()
    import authoring.training.retraining  # noqa: F401  Loaded now, so that the first job starts at once.

    # Its warning is about running pickled tasks as root. These tasks take an id, as JSON.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    flags = ["--pool=solo", "--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=ERROR"]
    app.worker_main(["--quiet", "worker", *flags])


def _stop_with_server() -> None:
    """The server holds the other end of standard input, which closes however the server ends."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)
