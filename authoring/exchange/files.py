"""The files of one import, from folders, uploads and zips, within limits."""

import io
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath

from bs4 import UnicodeDammit

from authoring.base.errors import Refusal
from ranking.chatscript.builds import file_names_in, is_build_list, is_script

MEGABYTE = 2**20
SIZE_LIMIT = 200 * MEGABYTE
FILE_LIMIT = 10_000
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError)


@dataclass(frozen=True, slots=True)
class File:
    path: str
    data: bytes
    origin: str = ""
    """The folder or zip that it lay in."""

    @property
    def chosen(self) -> bool:
        """Named by the user. A file that merely lay in a folder or zip may be passed over."""
        return not self.origin

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.path).suffix.lower()

    @property
    def text(self) -> str:
        return (self.data and UnicodeDammit(self.data, user_encodings=["utf-8", "cp1252"]).unicode_markup) or ""


def files_at(paths: Iterable[Path]) -> list[File]:
    """Of a ChatScript project's folder, only what a build could use is read. The rest may be a whole repository."""
    found: list[tuple[Path, str, bool]] = []
    for path in paths:
        if path.is_dir():
            every = sorted(item for item in path.rglob("*") if not is_hidden(item.relative_to(path).parts))
            inside = {item.as_posix(): item for item in every if item.is_file()}
            is_project = any(map(is_script, inside))
            needed = needed_files(inside, lambda name: Path(name).read_bytes()) if is_project else inside
            found += [(item, path.as_posix(), name in needed) for name, item in inside.items()]
        elif path.exists():
            found.append((path, "", True))
        else:
            raise Refusal(f"{path}: there is no such file or folder.")
    check_size("The import", [path.stat().st_size if is_read else 0 for path, _, is_read in found])
    return [File(path.as_posix(), path.read_bytes() if is_read else b"", origin) for path, origin, is_read in found]


def needed_files(paths: Collection[str], read: Callable[[str], bytes]) -> set[str]:
    """The scripts, the build lists, and any other file that a list names."""
    lists = {path for path in paths if is_build_list(path)}
    named = {name for path in lists for name in file_names_in(File(path, read(path)).text)}
    return {path for path in paths if is_script(path) or PurePosixPath(path).name.lower() in named} | lists


def unzipped(files: Iterable[File]) -> list[File]:
    """Each chosen zip replaced by what it holds. Zips within zips and folders stay closed."""
    opened: list[File] = []
    for file in files:
        opened += _members(file) if file.suffix == ".zip" and file.chosen else [file]
        check_size("The import", [len(file.data) for file in opened] if file.suffix == ".zip" else [])
    return opened


def open_zip(file: File) -> zipfile.ZipFile:
    """The sizes that a zip declares are safe to trust: `zipfile` reads no further."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(file.data))
    except ZIP_FAULTS:
        raise _damaged(file) from None
    check_size(f"{file.path}, unpacked,", [entry.file_size for entry in archive.infolist()])
    return archive


def check_size(what: str, sizes: list[int]) -> None:
    if len(sizes) > FILE_LIMIT:
        raise Refusal(f"{what} has {len(sizes):,} files; the limit is {FILE_LIMIT:,}. Import it in parts.")
    if sum(sizes) > SIZE_LIMIT:
        size, limit = sum(sizes) // MEGABYTE, SIZE_LIMIT // MEGABYTE
        raise Refusal(f"{what} comes to {size:,} MB; the limit is {limit} MB. Import it in parts.")


def _members(file: File) -> Iterator[File]:
    archive = open_zip(file)
    for entry in archive.infolist():
        # Windows rules know both kinds of slash, and drive letters.
        path = PureWindowsPath(entry.filename)
        if path.anchor or ".." in path.parts:
            raise Refusal(f"{file.path} names a path outside itself ({entry.filename}), so it was not opened.")
        if not entry.is_dir() and not is_hidden(path.parts):
            try:
                yield File(f"{file.path}/{path.as_posix()}", archive.read(entry), origin=file.path)
            except ZIP_FAULTS:
                raise _damaged(file) from None


def is_hidden(parts: Iterable[str]) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in parts)


def _damaged(file: File) -> Refusal:
    return Refusal(f"{file.path} cannot be opened: it is damaged, or locked with a password. Save it again.")
