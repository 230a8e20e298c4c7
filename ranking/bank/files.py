"""Reads a bank's text files, whose layout docs/bank.md explains."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib.resources import files

from ranking.corpus import BankEntry


def read_bank(name: str) -> Iterator[BankEntry]:
    for file in sorted((files("ranking.bank") / name).iterdir(), key=lambda each: each.name):
        if file.name.endswith(".txt"):
            yield from read_entries(file.read_text(encoding="utf-8"), file.name)


@cache
def bank_digest(name: str) -> str:
    """It changes with any entry, and not with a comment."""
    return hashlib.sha256(repr(list(read_bank(name))).encode()).hexdigest()


def read_entries(text: str, source: str) -> list[BankEntry]:
    entries: list[BankEntry] = []
    kind = ""
    above: list[tuple[int, str]] = []
    for number, raw in enumerate(text.splitlines(), start=1):
        line, depth = raw.strip(), len(raw) - len(raw.lstrip())
        if not line or line.startswith("#"):
            continue
        if line.startswith("["):
            kind, above = line.strip("[]"), []
        elif not kind or (line[0] in "?=" and not above):
            raise ValueError(f"Line {number} of {source}, “{line}”, belongs to nothing. Put a [kind] and a name first.")
        elif line.startswith("?"):
            entries[-1] = replace(entries[-1], wordings=(*entries[-1].wordings, *split_list(line[1:], "|")))
        elif line.startswith("="):
            entries[-1] = replace(entries[-1], says=line[1:].strip())
        else:
            name, _, names = line.partition(":")
            above = [each for each in above if each[0] < depth]
            entries.append(BankEntry(kind, name.strip(), above[-1][1] if above else "", split_list(names)))
            above.append((depth, name.strip()))
    return entries


def split_list(text: str, separator: str = ",") -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(separator))))
