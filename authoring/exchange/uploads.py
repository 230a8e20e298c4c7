"""Keeps uploaded files between their preview and their import."""

import io
import zipfile
from collections.abc import Sequence
from urllib.parse import quote, unquote

from django.core.files.uploadedfile import UploadedFile

from authoring.base.errors import Refusal
from authoring.base.wording import one_line
from authoring.exchange.files import File, check_size, is_hidden
from authoring.training.files import read_upload, write_file
from authoring.training.models import Job


def uploaded_files(uploads: Sequence[UploadedFile], paths: Sequence[str] = ()) -> list[File]:
    """A folder's files come with their `paths`, which are only ever names: nothing is written there."""
    if not uploads:
        raise Refusal("Choose at least one file.")
    check_size("The upload", [upload.size or 0 for upload in uploads])
    if len(paths) != len(uploads):
        return [File(upload.name or "upload", upload.read()) for upload in uploads]
    placed = ((upload, one_line(path[:1_000]).split("/")) for upload, path in zip(uploads, paths, strict=True))
    return [File("/".join(steps), upload.read(), steps[0]) for upload, steps in placed if not is_hidden(steps[1:])]


def keep_files(job: Job, files: Sequence[File]) -> None:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number, file in enumerate(files):
            archive.writestr(f"{number}:{quote(file.origin)}:{file.path}", file.data)
    write_file(job, data.getvalue())


def kept_files(job: Job) -> list[File]:
    with zipfile.ZipFile(io.BytesIO(read_upload(job))) as archive:
        entries = ((name.split(":", 2), archive.read(name)) for name in archive.namelist())
        return [File(path, data, unquote(origin)) for (_, origin, path), data in entries]
