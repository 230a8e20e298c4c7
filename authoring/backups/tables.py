"""A database's tables as lines of JSON, read through the models of whichever release wrote them."""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from datetime import date, datetime
from typing import IO, Any

from django.apps import apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import AutoField, BinaryField, DateTimeField, Max, Model

from authoring.history.models import Step

Migration = tuple[str, str]
BATCH_BYTES = 2**21


def tables_at(migrations: Iterable[Migration]) -> list[type[Model]]:
    loader = MigrationLoader(None)
    state = loader.project_state([each for each in migrations if each in loader.graph.nodes])
    return list(state.apps.get_models(include_auto_created=True))


def create_tables(migrations: Iterable[Migration]) -> None:
    """In an empty database, what running these would leave. That would take ten times as long."""
    loader, recorder = MigrationLoader(None), MigrationRecorder(connection)
    known = [each for each in migrations if each in loader.graph.nodes]
    recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for table in loader.project_state(known).apps.get_models():
            editor.create_model(table)
        for migration in known:
            recorder.record_applied(*migration)


def write_rows(table: type[Model], output: IO[bytes]) -> None:
    fields = table._meta.concrete_fields
    # An upload can be a hundred megabytes.
    at_once = 1 if any(isinstance(field, BinaryField) for field in fields) else 500
    rows = table._base_manager.order_by("pk").values(*(field.attname for field in fields))
    for row in rows.iterator(at_once):
        output.write(json.dumps(row, default=_as_text).encode() + b"\n")


def _as_text(value: Any) -> str:
    return value.isoformat() if isinstance(value, date) else b64encode(value).decode()


def read_rows(table: type[Model], source: IO[bytes]) -> None:
    fields = table._meta.concrete_fields
    parsers = {field.attname: b64decode for field in fields if isinstance(field, BinaryField)}
    times = {field.attname: datetime.fromisoformat for field in fields if isinstance(field, DateTimeField)}

    def rows(lines: list[bytes]) -> Iterator[Model]:
        for values in map(json.loads, lines):
            yield table(
                **{field.attname: values[field.attname] for field in fields}
                | {n: parse(values[n]) for n, parse in (parsers | times).items() if values[n] is not None}
            )

    while lines := source.readlines(BATCH_BYTES):
        table._base_manager.bulk_create(rows(lines), batch_size=2_000)


def last_ids(tables: Iterable[type[Model]]) -> dict[str, int]:
    """The last id that each table gave out. A deleted row's id must stay free, for its undo."""
    query = {
        "sqlite": "SELECT seq FROM sqlite_sequence WHERE name = %s",
        "postgresql": "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id')::regclass)",
    }[connection.vendor]
    found = {}
    with connection.cursor() as cursor:
        for name in (table._meta.db_table for table in tables if isinstance(table._meta.pk, AutoField)):
            cursor.execute(query, [name])
            if (row := cursor.fetchone()) and row[0]:
                found[name] = row[0]
    return found


def set_last_ids(ids: dict[str, int]) -> None:
    with connection.cursor() as cursor:
        for name, last in ids.items():
            if connection.vendor == "sqlite":
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [name])
                cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [name, last])
            else:
                cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [name, last])


def keep_ids_free() -> None:
    """After migrating: SQLite forgets a table's last id when it rebuilds it, and migrations give ids themselves."""
    tables = [table for table in apps.get_models() if isinstance(table._meta.pk, AutoField)]
    last = last_ids(tables)
    used = [(table, table._base_manager.aggregate(last=Max("pk"))["last"] or 0) for table in tables]
    for label, rows in Step.objects.filter(kind=Step.Kind.DELETED).values_list("table", "rows").iterator(20):
        used.append((apps.get_model(label), max(map(int, rows), default=0)))
    for table, pk in used:
        last[table._meta.db_table] = max(pk, last.get(table._meta.db_table, 0))
    set_last_ids({name: pk for name, pk in last.items() if pk})


def is_from_a_newer_release(applied: Iterable[Migration]) -> bool:
    """Only Bedside's own migrations count: another package may be older here than where the data was made."""
    known = MigrationLoader(None).graph.nodes
    borrowed = {app.label for app in apps.get_app_configs() if not app.name.startswith("authoring.")}
    return any(each not in known and each[0] not in borrowed for each in applied)
