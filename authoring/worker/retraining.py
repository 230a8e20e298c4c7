"""One training: from a snapshot to a stored model with its report."""

import time
from concurrent.futures import ThreadPoolExecutor

from django.db.models import F

import ranking
from authoring.content.locking import locked
from authoring.content.models import Character
from authoring.reports.building import build_report
from authoring.training.claims import Claim, ClaimLost
from authoring.training.encoders import describe_encoders, encoder_for
from authoring.training.files import digest_of, sweep_files, writing_file
from authoring.training.models import Job, Model, ModelFile
from authoring.training.publishing import objections, prune_models, publish
from authoring.training.snapshot import Snapshot, take_snapshot
from authoring.training.workings import forget_workings, keep_workings, starting_point


def retrain(claim: Claim) -> None:
    """The model can be used as soon as it is stored. Its report follows, and ends the job."""
    started = time.perf_counter()
    character = claim.job.character
    _set_aside_earlier_model(claim)
    snapshot = take_snapshot(character)
    claim.row.update(revision=snapshot.revision)
    claim.progress("Getting the sentence encoders (a download, the first time)", 0.02)
    encoder, encoder_fault = encoder_for(snapshot.corpus)
    with ThreadPoolExecutor(1) as pool:
        # The encoder starts up meanwhile. If it cannot, the training will say so.
        if encoder:
            pool.submit(encoder.encode, ["hello"])
        previous = starting_point(character)
    training = ranking.train(
        snapshot.corpus,
        encoder=encoder,
        previous=previous,
        progress=lambda stage, fraction: claim.progress(stage, 0.05 + 0.85 * fraction),
    )
    model = _store(claim, snapshot, training.model, encoder_fault, started)
    claim.progress("Writing the report", 0.9)
    report = build_report(snapshot, training)
    keep_workings(model, training.model, previous)
    try:
        with locked(character), claim.finishing():
            report.save(model)
            _publish_if_asked(model)
    except ClaimLost:
        # An erasure cancels the job, and may have come just before they were written.
        forget_workings()
        raise
    sweep_files()


def _set_aside_earlier_model(claim: Claim) -> None:
    """An attempt that died over its report leaves a model, which may be in use. It gets a job of its own."""
    job = claim.job
    if earlier := Model.objects.filter(job=job).first():
        with claim.holding():
            earlier.job = job.parts.create(
                character=job.character, author=job.author, state=Job.State.DONE, revision=earlier.revision
            )
            earlier.save(update_fields=["job"])


def _store(claim: Claim, snapshot: Snapshot, trained: ranking.Model, encoder_fault: str, started: float) -> Model:
    job, character = claim.job, claim.job.character
    broken = broken_checks(trained, snapshot.pinned_checks)
    data = trained.to_bytes()
    digest = digest_of(data)
    with writing_file(job, data) as file, locked(character), claim.holding():
        Character.objects.filter(pk=character.pk).update(models_made=F("models_made") + 1)
        character.refresh_from_db()
        model = Model.objects.create(
            character=character,
            job=job,
            number=character.models_made,
            revision=snapshot.revision,
            seconds=time.perf_counter() - started,
            encoder=describe_encoders(trained.questions.encoder_names),
            encoder_fault=encoder_fault,
            broken_checks=broken,
            digest=digest,
        )
        ModelFile.objects.filter(pk=file.pk).update(model=model)
        _publish_if_asked(model)
        prune_models(character)
    return model


def _publish_if_asked(model: Model) -> None:
    """The job's row is read again: someone may have asked for publication while it ran."""
    if job := Job.objects.light().filter(model=model, model__published=None, publishes=True).first():
        if reasons := objections(model):
            Job.objects.filter(pk=job.pk).update(message=" ".join(reasons))
        else:
            publish(model, by=job.author)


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
