"""Tries a change out and throws it away, without keeping any learner waiting."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.apps import apps
from django.contrib.auth.models import User
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import Model

from authoring.content.locking import refuse_while_saving
from authoring.content.models import Character
from authoring.dialogues.models import Learner

NEVER_READ = ("history", "training")


@contextmanager
def rehearsal(character: Character) -> Iterator[Character]:
    """Inside the block, this thread's queries change nothing for good. Use the character that it gives."""
    with _private_copy(character) if connection.vendor == "sqlite" else transaction.atomic(), transaction.atomic():
        fresh = Character.objects.get(pk=character.pk)
        refuse_while_saving(fresh)
        yield fresh
        transaction.set_rollback(True)


@contextmanager
def _private_copy(character: Character) -> Iterator[None]:
    """SQLite has one writer at a time, even for changes that are rolled back. So the rows are copied into memory."""
    real, scratch = connections[DEFAULT_DB_ALIAS], connections.create_connection(DEFAULT_DB_ALIAS)
    scratch.settings_dict = real.settings_dict | {"NAME": ":memory:"}
    scratch.ensure_connection()
    database = scratch.connection
    try:
        database.execute("PRAGMA foreign_keys = OFF")
        database.execute("ATTACH ? AS live", [str(real.settings_dict["NAME"])])
        database.execute("BEGIN DEFERRED")
        _copy_rows(database, character)
        database.execute("COMMIT")
        database.execute("DETACH live")
        connections[DEFAULT_DB_ALIAS] = scratch
        yield
    finally:
        connections[DEFAULT_DB_ALIAS] = real
        database.close()


def _copy_rows(database: Any, character: Character) -> None:
    def copy(table: type[Model], condition: str = "1") -> None:
        name = table._meta.db_table
        database.execute(f"INSERT INTO main.{name} SELECT * FROM live.{name} WHERE {condition}")

    schema = "SELECT sql FROM live.sqlite_master WHERE sql NOT NULL AND name NOT LIKE 'sqlite%' ORDER BY type DESC"
    for (statement,) in database.execute(schema).fetchall():
        database.execute(statement)
    database.execute("INSERT INTO main.sqlite_sequence SELECT * FROM live.sqlite_sequence")
    copy(User)
    copy(Learner)
    copy(Character, f"id = {character.pk:d}")
    owners: list[Any] = [Character]
    for owner in owners:
        for table in apps.get_models():
            belongs = [each for each in table._meta.fields if each.related_model is owner and not each.null]
            if belongs and table not in owners and table._meta.app_label not in NEVER_READ:
                copy(table, f"{belongs[0].column} IN (SELECT {owner._meta.pk.column} FROM main.{owner._meta.db_table})")
                owners.append(table)
