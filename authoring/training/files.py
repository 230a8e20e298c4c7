"""Models' files and uploads, kept in the database in parts.

SQLite has one writer at a time. Writing or deleting a whole file at once would keep every learner's turn waiting.
"""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from authoring.base.rows import then_pause
from authoring.dialogues.models import Turn
from authoring.training.models import FilePart, Job, Model, ModelFile

PART_BYTES = 2**19
QUIET_AFTER = timedelta(minutes=1)


@contextmanager
def writing_file(job: Job, data: bytes) -> Iterator[ModelFile]:
    """The file belongs to no model until the block gives it one.

    While nobody chats, the file and the block are one transaction, which is several times quicker.
    """
    created, is_chat = Turn.objects.order_by("-pk").values_list("created", "dialogue__token").first() or (None, None)
    in_class = created and is_chat and timezone.now() - created < QUIET_AFTER
    with nullcontext() if in_class else transaction.atomic():
        yield write_file(job, data)


def write_file(job: Job, data: bytes) -> ModelFile:
    file = ModelFile.objects.create(job=job)
    for start in range(0, len(data), PART_BYTES):
        with then_pause():
            file.parts.create(data=data[start : start + PART_BYTES])
    return file


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def read_file(model_id: int) -> tuple[bytes, str]:
    """The file, and the digest that it should have. One query reads both, since a rebuild changes both."""
    parts = FilePart.objects.filter(file__model=model_id).order_by("pk").values_list("data", "file__model__digest")
    return b"".join(data for data, _ in parts), parts[0][1] if parts else ""


@transaction.atomic
def replace_file(model_id: int, old_digest: str, data: bytes) -> None:
    """Unless another process has just done so."""
    if Model.objects.filter(pk=model_id, digest=old_digest).update(digest=digest_of(data)):
        file = ModelFile.objects.get(model=model_id)
        file.parts.all().delete()
        for start in range(0, len(data), PART_BYTES):
            file.parts.create(data=data[start : start + PART_BYTES])


def read_upload(job: Job) -> bytes:
    return b"".join(FilePart.objects.filter(file__job=job).order_by("pk").values_list("data", flat=True))


def sweep_files() -> None:
    """Delete the files of deleted models, and of jobs that are over."""
    for file in ModelFile.objects.filter(model=None).exclude(job__state__in=[Job.State.RUNNING, Job.State.PREVIEWED]):
        for pk in list(file.parts.values_list("pk", flat=True)):
            with then_pause():
                FilePart.objects.filter(pk=pk).delete()
        file.delete()
