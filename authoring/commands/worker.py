import logging
import os
import warnings
from argparse import Namespace

from celery.exceptions import SecurityWarning
from django.conf import settings

from authoring.commands.children import end_with_parent
from authoring.training.broker import prepare_broker
from authoring.training.celery import app


def run(options: Namespace) -> None:
    logging.getLogger("authoring").setLevel(logging.INFO)
    end_with_parent()
    if hasattr(os, "nice"):
        # Learners' turns come before a retrain.
        os.nice(19)
    if not settings.REDIS_URL:
        from kombu.transport.sqlalchemy import Transport

        # As a transport option, this would be passed on to SQLAlchemy, which refuses it.
        Transport.polling_interval = 0.1
        prepare_broker()
    import authoring.worker.tasks  # noqa: F401  This registers the task.

    # Its warning is about running pickled tasks as root. These tasks take an id, as JSON.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    flags = ["--pool=solo", "--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=ERROR"]
    app.worker_main(["--quiet", "worker", *flags])
