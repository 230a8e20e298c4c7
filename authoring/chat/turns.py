"""A logged chat with a character's published model. Pages and the API both come through here."""

import json
import threading
from contextlib import nullcontext, suppress
from datetime import timedelta
from functools import lru_cache
from typing import Any

from django.db import IntegrityError, connection, transaction
from django.utils import timezone

from authoring.accounts.models import new_token
from authoring.base.errors import Clash, Refusal, TooFast
from authoring.base.wording import NAME_LIMIT, TURN_LIMIT, checked, key_of
from authoring.chat.batching import answer
from authoring.content.models import Character
from authoring.dialogues.logs import Log, log_from_json, log_to_json
from authoring.dialogues.models import Dialogue, Learner, Turn
from authoring.language.consent import consent_of, must_tell
from authoring.language.rereading import reread
from authoring.training.encoders import needing_encoder
from authoring.training.store import answering_model, load
from ranking.inbox import only_picks

# The limits are on a dialogue and on a character, never on an address: a classroom shares one.
TURNS_A_DIALOGUE = 1_000
TURNS_A_MINUTE = 120
DIALOGUES_A_MINUTE = 1_200
MINUTE = timedelta(minutes=1)
LOGS_IN_MEMORY = 20_000

_writing = threading.Lock()


def start_dialogue(character: Character, learner: Learner | str, *, local_only: bool = False, **rules: Any) -> Dialogue:
    """A typed name makes a new learner. `rules` are columns of the dialogue, such as its deadline."""
    answering_model(character.pk, rules.get("model_number"))
    recent = character.dialogues.filter(started__gt=timezone.now() - MINUTE).exclude(token=None)
    if recent.count() >= DIALOGUES_A_MINUTE:
        raise TooFast("Too many interviews have just been started. Try again in a minute.")
    told = not local_only and must_tell(character.pk)
    with transaction.atomic():
        person = learner if isinstance(learner, Learner) else _new_learner(learner)
        dialogue = character.dialogues.create(learner=person, token=new_token(), told=told, **rules)
        dialogue.name = f"chat {dialogue.pk}"
        dialogue.save(update_fields=["name"])
    return dialogue


def _new_learner(name: str) -> Learner | None:
    return Learner.objects.create(name=checked(name, "name", NAME_LIMIT)) if key_of(name) else None


def find_chat(token: str, character_id: int) -> Dialogue | None:
    query = "SELECT * FROM dialogues_dialogue WHERE token = %s AND character_id = %s"
    return next(iter(Dialogue.objects.raw(query, [token, character_id])), None)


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
    with connection.cursor() as cursor:
        query = "SELECT text, log, request_id FROM dialogues_turn WHERE dialogue_id = %s ORDER BY position"
        cursor.execute(query, [dialogue.pk])
        earlier = [(_stored_log(said, log), its_id) for said, log, its_id in cursor.fetchall()]
    for log, its_id in earlier:
        if request_id and its_id == request_id:
            if log.exchange.text != text:
                raise Clash("That request id was already used for another message. Give each message its own.")
            return log
    _check_may_go_on(dialogue, len(earlier))
    model, history = answering_model(dialogue.character_id, dialogue.model_number), [log.exchange for log, _ in earlier]
    with needing_encoder():
        loaded = load(model)
        log = Log.of(answer(loaded, text, history), model.number, loaded.texts)
        if dialogue.told:
            log = reread(consent_of(dialogue.character_id), loaded, log, history, dialogue.learner_name)
    turn = Turn(dialogue=dialogue, position=len(earlier), text=text, log=log_to_json(log), request_id=request_id)
    turn.kept_out = bool(history) and only_picks(text, history[-1])
    # SQLite's own way of waiting for another writer is to sleep, for longer each time.
    with _writing if connection.vendor == "sqlite" else nullcontext():
        turn.save()
    return log


@lru_cache(LOGS_IN_MEMORY)
def _stored_log(text: str, stored: str) -> Log:
    """Each turn needs all the turns before it."""
    return log_from_json(text, json.loads(stored))


def _check_may_go_on(dialogue: Dialogue, turns: int) -> None:
    dialogue.check_is_open()
    if turns >= TURNS_A_DIALOGUE:
        raise Refusal(f"An interview can have at most {TURNS_A_DIALOGUE:,} turns. Finish this one.")
    if turns >= TURNS_A_MINUTE and dialogue.turns.filter(created__gt=timezone.now() - MINUTE).count() >= TURNS_A_MINUTE:
        raise TooFast(f"That is more than {TURNS_A_MINUTE} messages in a minute. Wait a moment.")


def finish_dialogue(dialogue: Dialogue) -> None:
    now = timezone.now()
    Dialogue.objects.filter(pk=dialogue.pk, finished=None).update(finished=min(now, dialogue.deadline or now))
    dialogue.refresh_from_db(fields=["finished"])
