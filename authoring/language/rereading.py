"""Has the language model read a doubtful turn. Whatever goes wrong, the local result stands."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from django.conf import settings

import ranking
from authoring.dialogues.logs import Log
from authoring.dialogues.privacy import without_name
from authoring.language.metering import Metered
from authoring.language.models import Consent
from ranking.language.reading import as_read, is_doubtful, read_turn
from ranking.language.server import NoAnswer


def reread(
    consent: Consent, model: "ranking.Model", log: Log, history: Sequence[ranking.Exchange], learner: str = ""
) -> Log:
    if not consent.reads or not is_doubtful(log.exchange):
        return log
    mask = partial(without_name, learner=learner)
    try:
        reading = read_turn(Metered(consent), model, log.exchange, history, settings.LM_SECONDS, mask)
    except NoAnswer as fault:
        return replace(log, fault=str(fault))
    read = Log.of(as_read(model, log.exchange, history, reading), log.model, model.texts)
    return replace(read, read_by=settings.LM_MODEL)
