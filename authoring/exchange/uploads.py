"""Keeps uploaded files between their preview and their import."""

import io
import zipfile
from collections.abc import Sequence
from datetime import timedelta

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone

from authoring.content.models import Character
from authoring.exchange.files import File, check_size
from authoring.exchange.models import Upload
from authoring.site.errors import Refusal

UPLOAD_LIFE = timedelta(days=1)


def uploaded_files(uploads: Sequence[UploadedFile]) -> list[File]:
    if not uploads:
        raise Refusal("Choose at least one file.")
    check_size("The upload", [upload.size or 0 for upload in uploads])
    return [File(upload.name or "upload", upload.read()) for upload in uploads]


def keep_files(character: Character, files: Sequence[File], *, by: User) -> Upload:
    Upload.objects.filter(created__lt=timezone.now() - UPLOAD_LIFE).delete()
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for number, file in enumerate(files):
            archive.writestr(f"{number}:{int(file.chosen)}:{file.path}", file.data)
    return character.uploads.create(author=by, data=data.getvalue())


def kept_files(upload: Upload) -> list[File]:
    with zipfile.ZipFile(io.BytesIO(upload.data)) as archive:
        entries = ((name.split(":", 2), archive.read(name)) for name in archive.namelist())
        return [File(path, data, chosen == "1") for (_, chosen, path), data in entries]
