"""Requests to a platform."""

import re
import secrets
from contextlib import suppress
from typing import Any

import httpx
from django.conf import settings

from authoring.base.errors import Refusal
from authoring.base.wording import quoted
from authoring.lti.keys import signed
from authoring.lti.models import Platform

SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
ROSTER_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
TIMEOUT_SECONDS = 15


class PlatformFault(Refusal):
    """`answered` is False if the platform could not be reached at all."""

    def __init__(self, message: str, *, answered: bool = True) -> None:
        super().__init__(message)
        self.answered = answered


def origin_of(url: Any) -> str:
    """Refuses what is no web address. Plain HTTP is only for a trial, with everything on this one computer."""
    try:
        address = httpx.URL(url)
    except (httpx.InvalidURL, TypeError):
        address = httpx.URL()
    is_trial = address.scheme == "http" and not settings.HTTPS and address.host in ("localhost", "127.0.0.1")
    if not (address.scheme == "https" or is_trial) or not re.fullmatch(r"[\w.-]+", address.host) or address.userinfo:
        raise Refusal(f"{quoted(str(url))} is not an https address.")
    return f"{address.scheme}://{address.netloc.decode()}"


def call(method: str, url: str, **options: Any) -> httpx.Response:
    origin = origin_of(url)
    try:
        response = httpx.request(method, url, timeout=TIMEOUT_SECONDS, **options)
    except httpx.HTTPError as error:
        raise PlatformFault(f"{origin} could not be reached ({type(error).__name__}).", answered=False) from None
    if not response.is_success:
        raise PlatformFault(f"{origin} answered {response.status_code} {response.reason_phrase}.")
    return response


def json_of(response: httpx.Response) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(body := response.json(), dict):
            return body
    raise PlatformFault(f"{response.url.host} did not answer as the LTI standard says.")


def authorisation(platform: Platform, scope: str) -> dict[str, str]:
    client, audience = platform.client_id, platform.token_audience or platform.token_url
    form = {
        "grant_type": "client_credentials",
        "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
        "client_assertion": signed({"iss": client, "sub": client, "aud": audience, "jti": secrets.token_hex(16)}),
        "scope": scope,
    }
    return {"Authorization": f"Bearer {json_of(call('POST', platform.token_url, data=form)).get('access_token')}"}
