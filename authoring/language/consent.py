"""Whether there is a language model, and what a character may use it for."""

from urllib.parse import urlsplit

from django.conf import settings

from authoring.language.models import Consent


def model_host() -> str:
    """Empty where no language model is set up. The rest of the address may hold a secret."""
    return (urlsplit(settings.LM_URL).hostname or "") if settings.LM_URL and settings.LM_MODEL else ""


def consent_of(character_id: int) -> Consent:
    """With every use off, unless it was given for today's host."""
    host = model_host()
    given = Consent.objects.filter(character=character_id, host=host).first() if host else None
    return given or Consent(character_id=character_id, host=host)


def must_tell(character_id: int) -> bool:
    consent = consent_of(character_id)
    return consent.reads or consent.labels


def notice() -> str:
    return (
        f"What you type may be sent, with your name taken out, to a language model at {model_host()}, to work out "
        "what you asked. The replies were all written or approved by the author."
    )
