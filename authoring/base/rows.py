"""Rows as JSON values, and queries over more ids than a database takes at once."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import islice
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model, QuerySet

Row = TypeVar("Row", bound=Model)
BATCH = 5_000


def plain(value: Any) -> Any:
    return value.astimezone(UTC).isoformat() if isinstance(value, datetime) else value


def values_of(row: Model) -> dict[str, Any]:
    """As the database would give them back: a weight of 1 is 1.0."""
    return {field.attname: plain(field.to_python(getattr(row, field.attname))) for field in row._meta.concrete_fields}


def typed(table: type[Model], values: dict[str, Any]) -> dict[str, Any]:
    fields = {field.attname: field for field in table._meta.concrete_fields}
    return {name: fields[name].to_python(value) for name, value in values.items()}


def batches(rows: QuerySet[Row], field: str, values: Iterable[Any]) -> Iterator[QuerySet[Row]]:
    wanted = list(values)
    for start in range(0, len(wanted), BATCH):
        yield rows.filter(**{f"{field}__in": wanted[start : start + BATCH]})


def among(rows: QuerySet[Row], field: str, values: Iterable[Any]) -> list[Row]:
    return [row for batch in batches(rows, field, values) for row in batch]


def in_parts(items: Iterable[Any], size: int) -> Iterator[list[Any]]:
    remaining = iter(items)
    while part := list(islice(remaining, size)):
        yield part


@contextmanager
def then_pause(at_least: float = 0) -> Iterator[None]:
    """SQLite has no queue of writers: one that waits sleeps and tries again, and so needs a gap to get in."""
    started = time.perf_counter()
    yield
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(max(time.perf_counter() - started, at_least))
