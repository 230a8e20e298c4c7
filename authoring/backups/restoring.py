"""Restores a backup, whole or not at all, and brings it up to this release."""

import json
import zipfile
from pathlib import Path, PureWindowsPath
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from authoring.backups.tables import (
    Migration,
    create_tables,
    is_from_a_newer_release,
    keep_ids_free,
    read_rows,
    set_last_ids,
    tables_at,
)
from authoring.backups.writing import MANIFEST, VERSION, write_safety_copy
from authoring.base.errors import Refusal
from authoring.content.models import Character
from authoring.exchange.files import ZIP_FAULTS
from authoring.exchange.samples import DEMO_NAME
from authoring.history.models import Action
from authoring.training.store import rebuild_published_models
from authoring.training.workings import forget_workings


def holds_users_data() -> bool:
    """Anything more than the untouched demo, which a first `serve` makes by itself."""
    return (
        User.objects.exists()
        or Character.objects.exclude(name=DEMO_NAME).exists()
        or Action.objects.filter(reversible=True).count() > 1
    )


def restore_backup(path: Path, *, replace: bool) -> Path | None:
    """Returns where the data that it replaced was backed up, if there was any."""
    with path.open("rb") as file:
        archive, manifest = _opened(file, path)
        if holds_users_data() and not replace:
            raise Refusal(
                "This Bedside already holds data. Restore into an empty one, or add --replace, "
                "which backs up what is here first."
            )
        safety_copy = write_safety_copy("restore") if holds_users_data() else None
        # SQLite changes its schema only with these checks off, and cannot turn them off inside a transaction.
        with connection.constraint_checks_disabled(), transaction.atomic():
            _drop_tables()
            _restore_tables(archive, manifest)
        for name in archive.namelist():
            if name.startswith("files/"):
                target = settings.HOME / name.removeprefix("files/")
                target.parent.mkdir(parents=True, exist_ok=True)
                target.touch(mode=0o600)
                target.write_bytes(archive.read(name))
    forget_workings()
    rebuild_published_models()
    return safety_copy


def _opened(file: Any, path: Path) -> tuple[zipfile.ZipFile, dict[str, Any]]:
    try:
        archive = zipfile.ZipFile(file)
        manifest = json.loads(archive.read(MANIFEST))
        manifest["migrations"] = [tuple(each) for each in manifest["migrations"]]
        if manifest["format"] > VERSION or is_from_a_newer_release(manifest["migrations"]):
            raise Refusal(f"{path} was written by a newer Bedside. Upgrade this one first.")
        for table in tables_at(manifest["migrations"]):
            archive.getinfo(f"tables/{table._meta.db_table}.jsonl")
        places = [PureWindowsPath(name.removeprefix("files/")) for name in archive.namelist()]
        if archive.testzip() is None and not any(place.anchor or ".." in place.parts for place in places):
            return archive, manifest
    except (*ZIP_FAULTS, KeyError, TypeError):
        pass
    raise Refusal(f"{path} is not a Bedside backup, or is damaged. Nothing was changed.")


def _drop_tables() -> None:
    """Only Bedside's own: the database may hold other tables."""
    recorder = MigrationRecorder(connection)
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for table in tables_at(recorder.applied_migrations()):
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(table._meta.db_table)}{cascade}")
    recorder.flush()


def _restore_tables(archive: zipfile.ZipFile, manifest: dict[str, Any]) -> None:
    migrations: list[Migration] = manifest["migrations"]
    create_tables(migrations)
    for table in tables_at(migrations):
        with archive.open(f"tables/{table._meta.db_table}.jsonl") as source:
            read_rows(table, source)
    connection.check_constraints()
    set_last_ids(manifest["last_ids"])
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())
    keep_ids_free()
