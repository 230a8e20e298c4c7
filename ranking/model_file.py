"""A model's file: a NumPy `.npz` archive of plain arrays, with one entry of JSON."""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

FORMAT_VERSION = 2


class UnreadableModel(Exception):
    """The bytes are damaged, or were written by a newer release."""


def write_archive(meta: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> bytes:
    output, described = io.BytesIO(), json.dumps({"format": FORMAT_VERSION, **meta}).encode()
    np.savez(output, allow_pickle=False, meta=np.frombuffer(described, np.uint8), **arrays)
    return output.getvalue()


@contextmanager
def open_archive(data: bytes) -> Iterator[tuple[dict[str, Any], Mapping[str, np.ndarray]]]:
    """The JSON and the arrays. Within the block, whatever is missing or malformed raises `UnreadableModel`."""
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False) as archive:
            meta = json.loads(archive["meta"].tobytes())
            if meta["format"] > FORMAT_VERSION:
                raise UnreadableModel("The model was written by a newer Bedside. Upgrade this one to read it.")
            yield meta, archive
    except (zipfile.BadZipFile, ValueError, LookupError, TypeError, EOFError) as error:
        raise UnreadableModel("The model’s file is damaged.") from error


def arrays_under(part: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {name.removeprefix(f"{part}/"): arrays[name] for name in arrays if name.startswith(f"{part}/")}
