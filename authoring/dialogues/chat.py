"""A logged chat with a character's published model. Pages and the API both come through here."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone

from authoring.accounts.models import new_token
from authoring.content.models import Character
from authoring.content.wording import NAME_LIMIT, TURN_LIMIT, checked, key_of
from authoring.dialogues.logs import Log, log_from_json, log_to_json
from authoring.dialogues.models import Dialogue, Turn
from authoring.site.errors import Clash, Refusal, TooFast
from authoring.training.store import load, needing_encoder, published_model
from ranking import Exchange

# The limits are on a dialogue and on a character, never on an address: a classroom shares one.
TURNS_A_DIALOGUE = 1_000
TURNS_A_MINUTE = 120
DIALOGUES_A_MINUTE = 1_200
MINUTE = timedelta(minutes=1)


def start_dialogue(character: Character, learner: str) -> Dialogue:
    published_model(character)
    learner = checked(learner, "name", NAME_LIMIT) if key_of(learner) else ""
    if (
        character.dialogues.filter(started__gt=timezone.now() - MINUTE).exclude(token=None).count()
        >= DIALOGUES_A_MINUTE
    ):
        raise TooFast("Too many interviews have just been started. Try again in a minute.")
    with transaction.atomic():
        dialogue = character.dialogues.create(learner=learner, token=new_token())
        dialogue.name = f"chat {dialogue.pk}"
        dialogue.save(update_fields=["name"])
    return dialogue


def take_turn(dialogue: Dialogue, text: str, request_id: str = "") -> Log:
    """Answer a turn and log it. The same `request_id` again gives the first answer, and logs nothing."""
    text = checked(text, "message", TURN_LIMIT)
    request_id = request_id and checked(request_id, "request’s id", 100)
    # A second try is for two turns that arrive together, and race for one position.
    for _ in range(3):
        with suppress(IntegrityError):
            return _take_turn(dialogue, text, request_id)
    raise Clash("Several messages arrived at once. Send this one again.")


def _take_turn(dialogue: Dialogue, text: str, request_id: str) -> Log:
    earlier: list[tuple[str, Any, str, datetime]] = list(
        dialogue.turns.values_list("text", "log", "request_id", "created")
    )
    for said, log, its_id, _ in earlier:
        if request_id and its_id == request_id:
            if said != text:
                raise Clash("That request id was already used for another message. Give each message its own.")
            return log_from_json(said, log)
    if dialogue.finished:
        raise Refusal("This interview has finished. Start another to go on.")
    if len(earlier) >= TURNS_A_DIALOGUE:
        raise Refusal(f"An interview can have at most {TURNS_A_DIALOGUE:,} turns. Finish this one.")
    if len(earlier) >= TURNS_A_MINUTE and earlier[-TURNS_A_MINUTE][3] > timezone.now() - MINUTE:
        raise TooFast(f"That is more than {TURNS_A_MINUTE} messages in a minute. Wait a moment.")
    model = published_model(dialogue.character)
    history = [log_from_json(said, log).exchange for said, log, *_ in earlier]
    with needing_encoder():
        exchange = load(model).answer(text, history)
    entry = Log(exchange, model.number)
    with transaction.atomic():
        Turn.objects.create(
            dialogue=dialogue,
            position=len(earlier),
            text=text,
            log=log_to_json(entry),
            request_id=request_id,
            kept_out=_only_picks(text, history),
        )
    return entry


def _only_picks(text: str, history: list[Exchange]) -> bool:
    """A bare "yes" or "the second", after a clarification, is no wording of a question, and must not train as one."""
    from ranking.questions.decisions import settle_offer

    return bool(history and history[-1].decision == "clarify" and settle_offer(text, history[-1].questions, ()))


def finish_dialogue(dialogue: Dialogue) -> None:
    Dialogue.objects.filter(pk=dialogue.pk, finished=None).update(finished=timezone.now())
    dialogue.refresh_from_db(fields=["finished"])
