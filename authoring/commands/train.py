import sys
from argparse import Namespace

from authoring.base.errors import Refusal
from authoring.content.facts import Facts
from authoring.editing.characters import character_named
from authoring.training.models import Job
from authoring.worker.retraining import train_now


def run(options: Namespace) -> None:
    job = train_now(character_named(options.name))
    if job.state != Job.State.DONE:
        raise Refusal(job.message or "The training was cancelled.")
    model = job.model
    if model.encoder_fault:
        print(model.encoder_fault, file=sys.stderr)
    if gaps := Facts(job.character).gaps():
        print(f"Responses that need a missing fact are never said: {', '.join(gaps)}.", file=sys.stderr)
    if not model.is_published:
        raise Refusal(f"{model} was kept as a draft. {job.message}")
    accuracy = "" if model.accuracy is None else f" Held-out accuracy: {model.accuracy:.1%}."
    print(
        f"{model} is published. It took {model.seconds:.1f} s, with {model.encoder or 'word features alone'}.{accuracy}"
    )
