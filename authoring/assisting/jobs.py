"""What the language model's jobs share: asking for one, and going on past a call that fails."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from django.contrib.auth.models import User

from authoring.base.errors import Refusal
from authoring.content.locking import locked
from authoring.content.models import Character
from authoring.language.consent import consent_of, model_host
from authoring.language.metering import CapReached, Metered
from authoring.training.claims import Claim
from authoring.training.jobs import send_on_commit
from authoring.training.models import Job
from ranking.language.server import NoAnswer

FAULTS_IN_A_ROW = 3
Part = TypeVar("Part")


def allowed(character: Character, kind: str) -> Metered:
    consent = consent_of(character.pk)
    if not model_host():
        raise Refusal("No language model is set up on this server.")
    if (kind == Job.Kind.DRAFT and not consent.drafts) or (kind == Job.Kind.LABEL and not consent.labels):
        raise Refusal("This use of the language model is off. An owner can turn it on, under More, Language model.")
    return Metered(consent)


def start(character: Character, kind: str, *, by: User, **task: Any) -> None:
    allowed(character, kind)
    with locked(character):
        if character.jobs.active().filter(kind=kind).exists():
            raise Refusal("The language model is still at work on the last request. Wait for it, or stop it.")
        send_on_commit(character.jobs.create(kind=kind, author=by, revision=character.revision, result=task))


def work_through(claim: Claim, stage: str, parts: Sequence[Part], work: Callable[[Metered, Part], None]) -> None:
    """Each part saves its own result. Consent is looked up for each, so that turning a use off stops it."""
    faults: list[str] = []
    in_a_row = 0
    for done, part in enumerate(parts):
        claim.progress(f"{stage} ({done + 1} of {len(parts)})", done / len(parts))
        try:
            work(allowed(claim.job.character, claim.job.kind), part)
            in_a_row = 0
        except NoAnswer as fault:
            faults.append(str(fault))
            in_a_row += 1
            if isinstance(fault, CapReached) or in_a_row == min(FAULTS_IN_A_ROW, len(parts)):
                raise Refusal(f"{fault} The job stopped at call {done + 1} of {len(parts)}.") from None
    message = f"{len(faults)} of {len(parts)} calls gave nothing. {faults[-1]}" if faults else ""
    with claim.finishing():
        Job.objects.filter(pk=claim.job.pk).update(message=message)
