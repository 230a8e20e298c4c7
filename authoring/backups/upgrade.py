"""Sets up a new database, or brings an older one up to date after backing it up."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from authoring.backups.tables import create_tables, is_from_a_newer_release, keep_ids_free
from authoring.backups.writing import write_safety_copy
from authoring.base.errors import Refusal
from authoring.history.large import take_back_abandoned
from authoring.training.store import rebuild_published_models

ADVISORY_LOCK = 0xBED51DE


def prepare_database() -> None:
    with _one_at_a_time():
        executor = MigrationExecutor(connection)
        applied, latest = executor.loader.applied_migrations, executor.loader.graph.leaf_nodes()
        if is_from_a_newer_release(applied):
            raise Refusal("This data was last used by a newer Bedside. Upgrade this one.")
        if not applied:
            create_tables(executor.loader.graph.nodes)
        elif executor.migration_plan(latest):
            print(f"Upgrading the data, after a backup to {write_safety_copy('upgrade')}.", file=sys.stderr)
            executor.migrate(latest)
            keep_ids_free()
            rebuild_published_models()
    take_back_abandoned()


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
            yield
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])
    else:
        with FileLock(settings.HOME / "upgrade.lock"):
            yield
