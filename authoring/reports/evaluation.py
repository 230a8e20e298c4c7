"""The full evaluation: each fold is a job of its own, so that several workers share them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from pydantic import TypeAdapter

from authoring.content.locking import locked
from authoring.training.claims import Claim
from authoring.training.encoders import encoder_for
from authoring.training.jobs import send_on_commit
from authoring.training.models import Job
from authoring.training.snapshot import take_snapshot
from authoring.training.workings import starting_point
from ranking import Corpus
from ranking.evaluation import mcnemar, predict_dialogues
from ranking.evaluation.error_kinds import is_failure
from ranking.evaluation.folds import split_fold
from ranking.questions import train_questions

FOLDS = 5
SHARES = (1.0, 0.5, 0.25, 0.1)
WHOLE = str(SHARES[0])


def split_evaluation(claim: Claim) -> None:
    job = claim.job
    snapshot = take_snapshot(job.character)
    with claim.finishing(Job.State.SPLIT):
        frozen = TypeAdapter(Corpus).dump_json(snapshot.corpus)
        Job.objects.filter(pk=job.pk).update(snapshot=frozen, revision=snapshot.revision)
        for fold in range(FOLDS):
            send_on_commit(
                job.parts.create(character=job.character, kind=Job.Kind.FOLD, part=fold, revision=job.revision)
            )


def run_part(claim: Claim) -> None:
    job = claim.job
    if job.parent is None or job.parent.snapshot is None:
        return
    whole = TypeAdapter(Corpus).validate_json(bytes(job.parent.snapshot))
    training, test, _ = split_fold(whole, job.part, FOLDS)
    encoder, _ = encoder_for(whole)
    newest = starting_point(job.character)
    previous = newest.questions if newest else None
    trials = list(_trials(training)) if test else []
    result = {}
    for number, (name, corpus) in enumerate(trials):
        claim.progress("Evaluating", number / len(trials))
        ranker = train_questions(corpus, encoder=encoder, previous=previous).ranker
        previous = previous or ranker
        right = [not is_failure(each) for each in predict_dialogues(ranker.with_vectors_of(previous), test)]
        result[name] = {"examples": _examples(corpus), "right": right}
    # Under the character's lock, exactly one part sees that it is the last.
    with locked(job.character), claim.finishing():
        Job.objects.filter(pk=job.pk).update(result=result)
        parts = job.parent.parts.order_by("part")
        if not parts.active().exists():
            summary = _summary([part for part in parts.values_list("result", flat=True) if part])
            evaluation = Job.objects.filter(pk=job.parent.pk, state=Job.State.SPLIT)
            evaluation.update(state=Job.State.DONE, progress=1, result=summary, snapshot=None)
            parts.update(result=None)


def _trials(corpus: Corpus) -> Iterator[tuple[str, Corpus]]:
    for share in SHARES:
        yield str(share), _thinned(corpus, share)
    if corpus.concepts:
        yield "concepts", replace(corpus, concepts=())
    if any(question.pattern for question in corpus.questions):
        yield "patterns", replace(corpus, questions=tuple(replace(q, pattern="") for q in corpus.questions))


def _thinned(corpus: Corpus, share: float) -> Corpus:
    """Part of the annotated dialogues, and of each question's variants, evenly spaced."""

    def some(items: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(item for i, item in enumerate(items) if round((i + 1) * share) > round(i * share))

    questions = tuple(replace(question, variants=some(question.variants)) for question in corpus.questions)
    return replace(corpus, questions=questions, dialogues=some(corpus.dialogues))


def _examples(corpus: Corpus) -> int:
    turns = sum(bool(turn.questions or turn.out_of_scope) for dialogue in corpus.dialogues for turn in dialogue.turns)
    return turns + sum(len(question.variants) for question in corpus.questions)


def _summary(parts: list[dict[str, Any]]) -> dict[str, Any]:
    right: dict[str, list[bool]] = defaultdict(list)
    for part in parts:
        for name, trial in part.items():
            right[name] += trial["right"]
    curve = [
        {"examples": round(sum(part[name]["examples"] for part in parts) / len(parts)), "right": sum(right[name])}
        for name in map(str, reversed(SHARES))
        if parts
    ]
    effects = {
        name: {"without": sum(right[name]), **asdict(mcnemar(right[name], right[WHOLE]))}
        for name in ("concepts", "patterns", str(SHARES[1]))
        if name in right
    }
    effects["doubling"] = effects.pop(str(SHARES[1]), {})
    return {"texts": len(right[WHOLE]), "right": sum(right[WHOLE]), "folds": FOLDS, "curve": curve, "effects": effects}
