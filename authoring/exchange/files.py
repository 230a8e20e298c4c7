"""The files of one import, from folders, uploads and zips, within limits."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath, PureWindowsPath

from bs4 import UnicodeDammit

from authoring.base.errors import Refusal
from ranking.chatscript.builds import file_names_in, is_build_list, is_script

MEGABYTE = 2**20
SIZE_LIMIT = 200 * MEGABYTE
FILE_LIMIT = 10_000
TEXT_FORMATS = {".csv", ".tsv", ".txt", ".tab", ".md", ".markdown", ".yml", ".yaml", ".json", ".top", ".tbl"}
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError)


@dataclass(frozen=True)
class File:
    path: str
    data: bytes
    origin: str = ""
    """The folder or zip that it lay in."""
    is_pasted: bool = False
    """It was pasted as a station script, and is one whatever it looks like."""

    @property
    def chosen(self) -> bool:
        """Named by the user. A file that merely lay in a folder or zip may be passed over."""
        return not self.origin

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.path).suffix.lower()

    @property
    def text(self) -> str:
        return (self.data and self._decoded.unicode_markup) or ""

    @cached_property
    def trimmed_text(self) -> str:
        """Without null characters, or empty lines at the end."""
        return self.text.replace("\0", "").rstrip("\r\n")

    @property
    def encoding_notices(self) -> list[str]:
        """Only Unicode says what its letters are, so the reader of any other text must check them."""
        if self.suffix not in TEXT_FORMATS or self.data.isascii() or "utf" in (self._decoded.original_encoding or ""):
            return []
        sample = re.search(r"[^\r\n]{0,20}[^\x00-\x7f][^\r\n]{0,30}", self.text)
        return [
            f"{self.path} is not Unicode, and was read as Western European text: “{sample[0] if sample else ''}”. "
            "If that looks wrong, save it as UTF-8 and import it again."
        ]

    @cached_property
    def _decoded(self) -> UnicodeDammit:
        return UnicodeDammit(self.data, user_encodings=["utf-8", "cp1252"])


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
    """Each chosen zip replaced by what it holds, and then each zipped Dialogflow agent. Other zips stay closed."""
    return _opened(_opened(files, lambda file: file.chosen), _is_agent)


def _opened(files: Iterable[File], wanted: Callable[[File], bool]) -> list[File]:
    opened: list[File] = []
    for file in files:
        if file.suffix == ".zip" and wanted(file):
            opened += _members(file)
            check_size("The import", [len(file.data) for file in opened])
        else:
            opened.append(file)
    return opened


def _is_agent(file: File) -> bool:
    try:
        names = zipfile.ZipFile(io.BytesIO(file.data)).namelist()
    except ZIP_FAULTS:
        return False
    return any(PureWindowsPath(name).name == "agent.json" for name in names)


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
