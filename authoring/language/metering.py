"""Every call is counted against its character's daily cap. No lock or transaction is held while it lasts."""

import threading
from dataclasses import dataclass

from cachetools import cached
from django.conf import settings
from django.db.models import F
from django.utils import timezone

from authoring.language.models import Consent, Usage
from ranking.language.server import Answer, NoAnswer, Prompt, Server

# The condition makes threads that arrive together share one client, and so one count of the calls under way.
_server = cached({}, condition=threading.Condition())(Server)


class CapReached(NoAnswer):
    pass


@dataclass(frozen=True, slots=True)
class Metered:
    consent: Consent

    def answer(self, prompt: Prompt, seconds: float) -> Answer:
        usage, _ = Usage.objects.get_or_create(character_id=self.consent.character_id, day=timezone.localdate())
        today = Usage.objects.filter(pk=usage.pk)
        if not today.filter(calls__lt=self.consent.daily_calls).update(calls=F("calls") + 1):
            raise CapReached(f"Today’s cap of {self.consent.daily_calls:,} calls has been reached.")
        try:
            answer = _server(settings.LM_URL, settings.LM_MODEL, settings.LM_KEY).answer(prompt, seconds)
        except NoAnswer as fault:
            today.update(failures=F("failures") + 1, tokens=F("tokens") + fault.tokens, last_fault=str(fault))
            raise
        today.update(tokens=F("tokens") + answer.tokens)
        return answer
