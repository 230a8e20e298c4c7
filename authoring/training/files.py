"""Models' files, kept in the database in parts.

SQLite has one writer at a time. Writing or deleting a whole file at once would keep every learner's turn waiting.
"""

from authoring.training.models import FilePart, Job, ModelFile

PART_BYTES = 2**19


def write_file(job: Job, data: bytes) -> ModelFile:
    """The file belongs to no model until the job ends well."""
    file = ModelFile.objects.create(job=job)
    for start in range(0, len(data), PART_BYTES):
        file.parts.create(data=data[start : start + PART_BYTES])
    return file


def read_file(model_id: int) -> bytes:
    return b"".join(FilePart.objects.filter(file__model=model_id).order_by("pk").values_list("data", flat=True))


def sweep_files() -> None:
    """Delete the files of deleted models, and of jobs that did not end well."""
    for file in ModelFile.objects.filter(model=None).exclude(job__state=Job.State.RUNNING):
        for pk in list(file.parts.values_list("pk", flat=True)):
            FilePart.objects.filter(pk=pk).delete()
        file.delete()
