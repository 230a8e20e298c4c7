"""A worker's hold on one attempt at a job."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from django.db import DatabaseError, connection, transaction
from django.db.models import F
from django.utils import timezone

from authoring.base.errors import Refusal
from authoring.training.jobs import end_job
from authoring.training.models import Job

logger = logging.getLogger(__name__)
BEAT_SECONDS = 0.5


class ClaimLost(Exception):
    """The job was cancelled, or given to another worker."""


class Claim:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.row = Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempt=job.attempt)
        self._stage, self._fraction = "Reading the content", 0.0
        self._lost = threading.Event()
        self._over = threading.Event()

    def progress(self, stage: str, fraction: float) -> None:
        """Cheap enough to call often: the heartbeat carries it to the database."""
        self._stage, self._fraction = stage, fraction
        if self._lost.is_set():
            raise ClaimLost

    @contextmanager
    def holding(self, **changes: object) -> Iterator[None]:
        """What this block saves is saved only if the job is still this attempt's, and with `changes` to its row."""
        with transaction.atomic():
            if not self.row.update(heartbeat=timezone.now(), **changes):
                raise ClaimLost
            yield

    def finishing(self, state: str = Job.State.DONE) -> AbstractContextManager[None]:
        """Results saved in this block are saved with the job's end, or not at all. So a job never has two."""
        return self.holding(state=state, progress=float(state == Job.State.DONE))

    def run(self, work: Callable[["Claim"], None]) -> None:
        heart = threading.Thread(target=self._beat, daemon=True)
        heart.start()
        started = time.perf_counter()
        try:
            work(self)
            logger.info("Job %s (%s) took %.1f s", self.job.pk, self.job.kind, time.perf_counter() - started)
        except ClaimLost:
            logger.info("Job %s was cancelled or taken over", self.job.pk)
        except Refusal as refusal:
            self._fail(str(refusal))
        except MemoryError:
            self._fail("There was not enough memory for this.")
        except Exception as error:
            logger.exception("Job %s failed", self.job.pk)
            self._fail(f"Something went wrong ({type(error).__name__}). The server’s log has the details.")
        finally:
            self._over.set()
            heart.join()

    def _fail(self, message: str) -> None:
        if self.row.exists():
            end_job(self.job.parent_id or self.job.pk, Job.State.FAILED, message)

    def _beat(self) -> None:
        while not self._over.wait(BEAT_SECONDS):
            try:
                if not self.row.update(heartbeat=timezone.now(), stage=self._stage, progress=self._fraction):
                    self._lost.set()
            except DatabaseError as error:
                logger.warning("Job %s missed a heartbeat: %s", self.job.pk, error)
                connection.close()
        connection.close()


def claim(job_id: int) -> Claim | None:
    """Take a queued job. Of several workers that try, one gets it."""
    with transaction.atomic():
        queued = Job.objects.filter(pk=job_id, state=Job.State.QUEUED)
        if queued.update(state=Job.State.RUNNING, attempt=F("attempt") + 1, heartbeat=timezone.now()):
            return Claim(Job.objects.select_related("character").get(pk=job_id))
    return None
