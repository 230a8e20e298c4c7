"""Has the language model label the turns that wait for annotation."""

from functools import partial

from django.db import transaction
from django.db.models import F, QuerySet

from authoring.assisting.jobs import work_through
from authoring.base.grouping import grouped
from authoring.content.models import Character
from authoring.dialogues.models import Turn
from authoring.dialogues.privacy import without_name
from authoring.language.consent import consent_of
from authoring.language.metering import Metered
from authoring.language.models import Label
from authoring.training.claims import Claim
from authoring.training.encoders import needing_encoder
from authoring.training.store import load, model_to_read_with
from ranking.language.reading import read_turn

TURNS_A_JOB = 200
SECONDS = 120


def turns_to_label(character: Character) -> QuerySet[Turn]:
    waiting = Turn.objects.of(character).waiting().filter(label=None)
    return waiting if consent_of(character.pk).labels_untold else waiting.filter(dialogue__told=True)


def open_labels(character: Character) -> QuerySet[Label]:
    return Label.objects.filter(turn__in=Turn.objects.of(character).waiting(), questions__isnull=False)


def label_turns(claim: Claim) -> None:
    """The turns that would teach the ranker most go first."""
    character = claim.job.character
    newest = model_to_read_with(character)
    useful = turns_to_label(character).order_by(F("prediction__priority").desc(nulls_last=True), "pk")
    turns = list(useful.select_related("dialogue__learner").defer("log")[:TURNS_A_JOB])
    texts = grouped(
        Turn.objects.filter(dialogue__in={turn.dialogue_id for turn in turns}).values_list("dialogue", "text")
    )
    model = load(newest)
    with needing_encoder():
        chats = dict(zip(texts, model.answer_dialogues(list(texts.values())), strict=True))

    def work(server: Metered, turn: Turn) -> None:
        # Since the job began, it may have been annotated or erased, or its consent withdrawn.
        if not (waiting := turns_to_label(character).filter(pk=turn.pk)).exists():
            return
        *history, local = chats[turn.dialogue_id][: turn.position + 1]
        mask = partial(without_name, learner=turn.dialogue.learner_name)
        reading = read_turn(server, model, local, history, SECONDS, mask)
        answered = set(local.questions if local.decision == "answer" else ())
        is_sure = reading.act != "unsure"
        with transaction.atomic():
            if waiting.exists():
                Label.objects.create(
                    turn=turn,
                    questions=list(reading.questions) if is_sure else None,
                    disagrees=is_sure and answered != set(reading.questions),
                )

    work_through(claim, "Labelling turns", turns, work)
