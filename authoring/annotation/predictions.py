"""Has the newest model read the turns that wait for annotation, and orders them for the inbox."""

from dataclasses import asdict

from django.db.models import Exists, OuterRef

from authoring.base.grouping import grouped
from authoring.content.locking import locked
from authoring.content.models import Character
from authoring.dialogues.models import Prediction, Turn
from authoring.training.claims import Claim
from authoring.training.encoders import needing_encoder
from authoring.training.models import Job
from authoring.training.store import load, model_to_read_with
from ranking import Exchange
from ranking.inbox import order_inbox, read_logs

DIALOGUES_AT_ONCE = 20


def predict_waiting_turns(claim: Claim) -> None:
    character = claim.job.character
    newest = model_to_read_with(character)
    ranker = load(newest).questions
    waiting = set(Turn.objects.of(character).waiting().values_list("pk", flat=True))
    dialogues = _dialogues_with_waiting_turns(character)
    places = [(d, p) for d, turns in enumerate(dialogues) for p, (pk, _) in enumerate(turns) if pk in waiting]
    chats: list[list[Exchange]] = []
    with needing_encoder():
        for start in range(0, len(dialogues), DIALOGUES_AT_ONCE):
            claim.progress("Reading the turns", 0.9 * start / len(dialogues))
            batch = dialogues[start : start + DIALOGUES_AT_ONCE]
            chats += read_logs(ranker, [[text for _, text in turns] for turns in batch])
        groups = order_inbox(ranker, chats, places)
    rows = []
    for rank, group in enumerate(groups):
        members = [(dialogues[d][p][0], chats[d][p]) for d, p in group.turns]
        rows += [
            Prediction(
                turn_id=turn_id,
                character=character,
                guesses=[asdict(guess) for guess in exchange.guesses],
                confidence=exchange.guesses[0].confidence,
                answered=list(exchange.questions) if exchange.decision == "answer" else [],
                group=members[0][0],
                priority=len(groups) - rank,
                cluster=group.cluster,
            )
            for turn_id, exchange in members
        ]
    with locked(character), claim.finishing():
        _replace_predictions(character, rows)
        Job.objects.filter(pk=claim.job.pk).update(result={"model": newest.number})


def _dialogues_with_waiting_turns(character: Character) -> list[list[tuple[int, str]]]:
    dialogues = character.dialogues.filter(Exists(Turn.objects.waiting().filter(dialogue=OuterRef("pk"))))
    rows = Turn.objects.filter(dialogue__in=dialogues).values_list("dialogue", "pk", "text")
    return list(grouped((dialogue, (pk, text)) for dialogue, pk, text in rows).values())


def _replace_predictions(character: Character, rows: list[Prediction]) -> None:
    """Held, skipped and doubted turns stay so. Turns erased while the job ran are left out."""
    held = character.predictions.exclude(held_by=None).values_list("turn", "held_by", "held_until")
    holds = {turn_id: (annotator, until) for turn_id, annotator, until in held}
    skipped = dict(character.predictions.filter(priority__lt=0).values_list("turn", "priority"))
    doubted = set(character.predictions.filter(doubted=True).values_list("turn", flat=True))
    present = set(Turn.objects.of(character).values_list("pk", flat=True))
    for row in rows:
        row.held_by_id, row.held_until = holds.get(row.turn_id, (None, None))
        row.doubted = row.turn_id in doubted
        row.priority = skipped.get(row.turn_id, row.priority + row.doubted * len(rows))
    character.predictions.all().delete()
    Prediction.objects.bulk_create((row for row in rows if row.turn_id in present), batch_size=2_000)
