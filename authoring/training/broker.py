"""Upkeep of the embedded broker, a SQLite file."""

import sqlite3
from contextlib import closing

from django.conf import settings
from filelock import FileLock

from authoring.training.celery import app


def prepare_broker() -> None:
    """Declare the queue, which two processes must not do at once, and drop the messages already delivered."""
    with FileLock(settings.HOME / "broker.lock"), app.connection_for_write() as broker:
        app.amqp.queues[app.conf.task_default_queue](broker.default_channel).declare()
        with closing(sqlite3.connect(settings.BROKER_FILE, timeout=20, isolation_level=None)) as database:
            database.execute("PRAGMA journal_mode=WAL")
            database.execute("DELETE FROM kombu_message WHERE NOT visible")
