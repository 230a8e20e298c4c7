from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from authoring.base.errors import Refusal


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """The file appears only once it is whole, so a failure spares an earlier one. Only its owner can read it."""
    if not path.parent.is_dir() or path.is_dir():
        raise Refusal(f"{path} cannot be written: name a file, in a folder that exists.")
    with NamedTemporaryFile(dir=path.resolve().parent, delete=False) as partial:
        try:
            yield partial
            partial.close()
            Path(partial.name).replace(path.resolve())
        finally:
            Path(partial.name).unlink(missing_ok=True)
