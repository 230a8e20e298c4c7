"""Keeps uploaded files between their preview and their import."""

import io
import zipfile
from collections.abc import Sequence
from datetime import timedelta
from urllib.parse import quote, unquote

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone

from authoring.base.errors import Refusal
from authoring.base.wording import one_line
from authoring.content.models import Character
from authoring.exchange.files import File, check_size, is_hidden
from authoring.exchange.models import Upload

UPLOAD_LIFE = timedelta(days=1)


def uploaded_files(uploads: Sequence[UploadedFile], paths: Sequence[str] = ()) -> list[File]:
    """A folder's files come with their `paths`, which are only ever names: nothing is written there."""
    if not uploads:
        raise Refusal("Choose at least one file.")
    check_size("The upload", [upload.size or 0 for upload in uploads])
    if len(paths) != len(uploads):
        return [File(upload.name or "upload", upload.read()) for upload in uploads]
    placed = ((upload, one_line(path[:1_000]).split("/")) for upload, path in zip(uploads, paths, strict=True))
    return [File("/".join(steps), upload.read(), steps[0]) for upload, steps in placed if not is_hidden(steps[1:])]


def keep_files(character: Character, files: Sequence[File], *, by: User) -> Upload:
    Upload.objects.filter(created__lt=timezone.now() - UPLOAD_LIFE).delete()
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for number, file in enumerate(files):
            archive.writestr(f"{number}:{quote(file.origin)}:{file.path}", file.data)
    return character.uploads.create(author=by, data=data.getvalue())


def kept_files(upload: Upload) -> list[File]:
    with zipfile.ZipFile(io.BytesIO(upload.data)) as archive:
        entries = ((name.split(":", 2), archive.read(name)) for name in archive.namelist())
        return [File(path, data, unquote(origin)) for (_, origin, path), data in entries]
