"""Backs up while the server runs: every table is read as it stood at one moment."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from authoring.backups.tables import last_ids, tables_at, write_rows
from authoring.base.errors import Refusal
from authoring.base.files import replacing
from authoring.training import workings

VERSION = 1
MANIFEST = "bedside-backup.json"
SAFETY_COPIES = "backups"
_MADE_AFRESH = ("bedside.sqlite3", "broker.sqlite3", workings.FOLDER)


def write_backup(path: Path) -> None:
    if path.resolve().parent == settings.HOME and path.name.startswith((*_MADE_AFRESH, "secret-key")):
        raise Refusal(f"{path} is one of Bedside’s own files. Choose another name.")
    files = [each for each in _own_files() if each != path.resolve()]
    with (
        replacing(path) as partial,
        zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        _one_moment(),
    ):
        migrations = list(MigrationRecorder(connection).applied_migrations())
        tables = tables_at(migrations)
        for table in tables:
            with archive.open(f"tables/{table._meta.db_table}.jsonl", "w", force_zip64=True) as output:
                write_rows(table, output)
        for file in files:
            archive.write(file, f"files/{file.relative_to(settings.HOME).as_posix()}")
        manifest = {"format": VERSION, "migrations": migrations, "last_ids": last_ids(tables)}
        archive.writestr(MANIFEST, json.dumps(manifest))


def write_safety_copy(occasion: str) -> Path:
    path = settings.HOME / SAFETY_COPIES / f"before-{occasion}-{timezone.now():%Y%m%d-%H%M%S-%f}.zip"
    path.parent.mkdir(exist_ok=True)
    write_backup(path)
    return path


def _own_files() -> Iterator[Path]:
    for path in sorted(settings.HOME.rglob("*")):
        top = path.relative_to(settings.HOME).parts[0]
        if path.is_file() and path.suffix != ".lock" and top != SAFETY_COPIES and not top.startswith(_MADE_AFRESH):
            yield path


@contextmanager
def _one_moment() -> Iterator[None]:
    if connection.vendor == "sqlite":
        # `atomic` would take the write lock, and keep learners waiting.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
