"""One training: from a snapshot to a stored model with its report."""

import time

from django.db.models import F

import ranking
from authoring.content.locking import locked
from authoring.content.models import Character
from authoring.reports.building import build_report
from authoring.training.claims import Claim
from authoring.training.encoders import describe_encoders, encoder_for
from authoring.training.files import digest_of, sweep_files, write_file
from authoring.training.models import Job, Model, ModelFile
from authoring.training.publishing import objections, prune_models, publish
from authoring.training.snapshot import take_snapshot
from authoring.training.store import newest_usable


def retrain(claim: Claim) -> None:
    started = time.perf_counter()
    job, character = claim.job, claim.job.character
    snapshot = take_snapshot(character)
    claim.row.update(revision=snapshot.revision)
    claim.progress("Getting the sentence encoders (a download, the first time)", 0.02)
    encoder, encoder_fault = encoder_for(snapshot.corpus)
    training = ranking.train(
        snapshot.corpus,
        encoder=encoder,
        previous=newest_usable(character),
        progress=lambda stage, fraction: claim.progress(stage, 0.05 + 0.85 * fraction),
    )
    claim.progress("Writing the report", 0.9)
    report = build_report(snapshot, training)
    broken = broken_checks(training.model, snapshot.pinned_checks)
    data = training.model.to_bytes()
    digest = digest_of(data)
    file = write_file(job, data)
    with locked(character), claim.finishing():
        Character.objects.filter(pk=character.pk).update(models_made=F("models_made") + 1)
        character.refresh_from_db()
        model = Model.objects.create(
            character=character,
            job=job,
            number=character.models_made,
            revision=snapshot.revision,
            seconds=time.perf_counter() - started,
            encoder=describe_encoders(training.model.questions.encoder_names),
            encoder_fault=encoder_fault,
            broken_checks=broken,
            accuracy=report.accuracy,
            digest=digest,
        )
        ModelFile.objects.filter(pk=file.pk).update(model=model)
        report.save(model)
        # Read again: someone may have asked for publication while this job ran.
        if Job.objects.filter(pk=job.pk, publishes=True).exists():
            if reasons := objections(model):
                Job.objects.filter(pk=job.pk).update(message=" ".join(reasons))
            else:
                publish(model, by=job.author)
        prune_models(character)
    sweep_files()


def train_now(character: Character) -> Job:
    """Train in this process, and publish unless something speaks against it."""
    job = character.jobs.create(state=Job.State.RUNNING, attempt=1, publishes=True, revision=character.revision)
    try:
        Claim(job).run(retrain)
    finally:
        character.jobs.filter(pk=job.pk, state=Job.State.RUNNING).update(state=Job.State.CANCELLED)
    job.refresh_from_db()
    return job


def broken_checks(model: ranking.Model, pinned: dict[str, list[str]]) -> list[dict[str, str]]:
    """A check holds if its text, as a dialogue's first turn, is answered as its question."""
    texts = model.texts
    checks = [(text, question) for question, wordings in pinned.items() for text in wordings]
    exchanges = model.questions.interpret([text for text, _ in checks]) if checks else []
    return [
        {
            "text": text,
            "question": texts[question],
            "guess": texts[exchange.guesses[0].question],
            "decision": exchange.decision,
        }
        for (text, question), exchange in zip(checks, exchanges, strict=True)
        if exchange.decision != "answer" or question not in exchange.questions
    ]
