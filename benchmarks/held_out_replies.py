"""The stations' interviews, cross-validated by station. They take ten minutes, so they can be kept in a file."""

from argparse import ArgumentParser
from pathlib import Path

from pydantic import TypeAdapter

from benchmarks.first_day import cross_validate
from ranking import Exchange, load_encoder

Chats = dict[str, list[Exchange]]


def add_replies_option(parser: ArgumentParser) -> None:
    parser.add_argument("--replies", type=Path, help="keep the local ranker's replies in this file, for the next run")


def held_out_chats(kept: Path | None) -> Chats:
    """By station, for the patient that is built from its script."""
    if kept and kept.exists():
        return TypeAdapter(Chats).validate_json(kept.read_bytes())
    chats = {name: [reply for _, reply in each["script"]] for name, each in cross_validate(load_encoder()).items()}
    if kept:
        kept.write_bytes(TypeAdapter(Chats).dump_json(chats))
    return chats
