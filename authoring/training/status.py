"""What is published, what is draft, and what is being trained."""

from dataclasses import dataclass

from authoring.content.facts import Facts
from authoring.content.models import Character
from authoring.history.inheritance import inheritance
from authoring.training.models import Job, Model
from authoring.training.publishing import objections


@dataclass(frozen=True, slots=True)
class Status:
    published: Model | None
    newest: Model | None
    job: Job | None
    """The training that waits or runs."""
    failure: str
    stale: bool
    """The content is newer than the newest model."""
    has_questions: bool
    facts: Facts
    character: Character

    @property
    def draft(self) -> Model | None:
        return None if self.newest == self.published else self.newest

    @property
    def is_reporting(self) -> bool:
        """The job has stored its model, which can be tried and published already."""
        return bool(self.job and self.newest and self.newest.job_id == self.job.pk)

    @property
    def stage(self) -> str:
        """The job's own word for it lags by a heartbeat."""
        return "Writing the report" if self.is_reporting else self.job.stage if self.job else ""

    @property
    def version(self) -> str:
        """Changes once when there is a new model, and again when its report is written."""
        return f"{self.newest.number}{'-' * self.is_reporting}" if self.newest else ""

    @property
    def is_erasing(self) -> bool:
        purging = self.character.jobs.active().filter(kind=Job.Kind.PURGE)
        return bool(self.published and self.published.holds_erased_text) or purging.exists()

    @property
    def objections(self) -> list[str]:
        return objections(self.draft) if self.draft else []

    def inherited(self) -> int:
        """How much of a copy nobody has changed or accepted."""
        return len(inheritance(self.character)) if self.character.inherits and (self.stale or self.draft) else 0

    def missing_facts(self) -> list[str]:
        """A warning, and no objection. It is looked for only while there is something left to publish."""
        return sorted(self.facts.gaps()) if self.stale or self.draft else []


def character_status(character: Character) -> Status:
    # The job is read first: if it ends between the two queries, the page polls once more and misses nothing.
    last = character.jobs.light().filter(kind=Job.Kind.TRAIN, parent=None)
    job, ended = last.active().last(), last.first()
    newest = character.models.first()
    return Status(
        published=character.models.filter(is_published=True).select_related("publisher").first(),
        newest=newest,
        job=job,
        failure=_failure(ended, newest),
        stale=newest is None or newest.damaged or newest.revision < character.revision,
        has_questions=character.questions.exists(),
        facts=Facts(character),
        character=character,
    )


def _failure(job: Job | None, newest: Model | None) -> str:
    if job is None or job.state != Job.State.FAILED:
        return ""
    if newest and newest.job_id == job.pk:
        return f"{newest} was trained, but its report could not be written. {job.message}"
    return f"Training failed, and nothing was replaced. {job.message}"
