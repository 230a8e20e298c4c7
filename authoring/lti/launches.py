"""The OpenID Connect login by which a platform says who is coming, and checking what it says.

No cookie takes part, so it works in a frame that is allowed none. A launch signs nobody in: it leads to an address
that holds its own key, so a launch that is forced on someone gives no more than a link would.
"""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import httpx
import jwt
from cachetools import TTLCache
from django.core import signing
from django.utils import timezone

from authoring.base.errors import Refusal
from authoring.base.wording import NAME_LIMIT, one_line
from authoring.courses.enrolling import Person
from authoring.lti.calls import call, json_of, origin_of
from authoring.lti.models import Platform, SpentNonce

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
LOGIN_LIFE = timedelta(minutes=10)
CLOCK_SLACK_SECONDS = 60

_MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
_key_sets: TTLCache[str, dict[str, Any]] = TTLCache(100, ttl=600)


class BadLaunch(Refusal):
    status = 403

    def __init__(self, cause: str) -> None:
        super().__init__(f"This launch was refused: {cause}. Go back to your course site, and open the activity again.")


@dataclass(frozen=True, slots=True)
class Launch:
    platform_id: int
    subject: str
    name: str
    email: str
    role: str
    """`instructor`, `learner`, or "" for anyone else."""
    context_id: str
    context_title: str
    assignment: str
    line_item: str
    roster_url: str
    deep_linking: dict[str, Any] | None

    @property
    def person(self) -> Person:
        return Person(self.name, self.email, site_id=self.subject)


def login_address(request: Mapping[str, Any], launch_url: str) -> str:
    """Where to send the browser, for the platform to vouch for its user."""
    known = Platform.objects.filter(issuer=request.get("iss", ""))
    if not (platform := (known.filter(client_id=request["client_id"]) if request.get("client_id") else known).last()):
        raise BadLaunch("this course site is not registered here")
    nonce = secrets.token_urlsafe(24)
    query = {name: request[name] for name in ("login_hint", "lti_message_hint") if name in request} | {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": launch_url,
        "state": signing.dumps([platform.pk, nonce], salt=__name__),
        "nonce": nonce,
    }
    return str(httpx.URL(platform.auth_url).copy_merge_params(query))


def platform_of(state: str) -> tuple[Platform, str]:
    try:
        pk, nonce = signing.loads(state, salt=__name__, max_age=LOGIN_LIFE)
        return Platform.objects.get(pk=pk), nonce
    except (signing.BadSignature, Platform.DoesNotExist):
        raise BadLaunch("it has expired, or did not begin here") from None


def checked_launch(platform: Platform, nonce: str, token: str) -> Launch:
    claims = _verified(platform, token)
    if claims["nonce"] != nonce or claims.get("azp", platform.client_id) != platform.client_id:
        raise BadLaunch("it was meant for another login")
    if platform.deployments and str(claims.get(f"{CLAIM}deployment_id")) not in platform.deployments:
        raise BadLaunch("its deployment is not registered here")
    if claims.get(f"{CLAIM}message_type") not in ("LtiResourceLinkRequest", "LtiDeepLinkingRequest"):
        raise BadLaunch("it is of a kind that Bedside does not take")
    SpentNonce.objects.filter(spent__lt=timezone.now() - 2 * LOGIN_LIFE).delete()
    if not SpentNonce.objects.get_or_create(nonce=nonce)[1]:
        raise BadLaunch("it has been used before")
    return _read(platform, claims)


def _verified(platform: Platform, token: str) -> dict[str, Any]:
    try:
        key = _public_key(platform.keys_url, jwt.get_unverified_header(token).get("kid"))
        checks: Any = {"require": ["exp", "iat", "sub", "nonce"], "verify_sub": False}
        expected = {"audience": platform.client_id, "issuer": platform.issuer, "leeway": CLOCK_SLACK_SECONDS}
        return jwt.decode(token, key, ["RS256"], checks, **expected)  # type: ignore[arg-type]
    except jwt.ExpiredSignatureError:
        raise BadLaunch("it has expired") from None
    except jwt.PyJWTError:
        raise BadLaunch("it is not signed by the course site, or not for this Bedside") from None


def _public_key(url: str, name: str | None) -> Any:
    """A key that is not among those last fetched may be a new one."""
    if name not in _key_sets.get(url, {}):
        _key_sets[url] = {key.key_id or "": key.key for key in jwt.PyJWKSet.from_dict(json_of(call("GET", url))).keys}
    if (key := _key_sets.get(url, {}).get(name or "")) is None:
        raise jwt.InvalidKeyError
    return key


def role_of(roles: Any) -> str:
    """Only a role in this course counts: an instructor elsewhere in the school may be a learner here."""
    names = {str(role).removeprefix(_MEMBERSHIP).lstrip("#/").partition("#")[0] for role in roles or ()}
    if names & {"Instructor", "ContentDeveloper", "Administrator"}:
        return "instructor"
    return "learner" if "Learner" in names else ""


def name_in(claims: Mapping[str, Any], subject: str) -> str:
    parts = f"{claims.get('given_name') or ''} {claims.get('family_name') or ''}"
    return (one_line(str(claims.get("name") or parts)) or one_line(f"Learner {subject}"))[:NAME_LIMIT]


def _read(platform: Platform, claims: dict[str, Any]) -> Launch:
    def part(name: str) -> dict[str, Any]:
        found = claims.get(f"https://purl.imsglobal.org/spec/{name}")
        return found if isinstance(found, dict) else {}

    context, linking = part("lti/claim/context"), part("lti-dl/claim/deep_linking_settings")
    if not context.get("id"):
        raise BadLaunch("it comes from no course")
    # A hosted platform has one issuer for many schools' addresses. What it signs says which this is.
    for url in filter(
        None, [part("lti/claim/launch_presentation").get("return_url"), linking.get("deep_link_return_url")]
    ):
        with suppress(Refusal):
            if (origin := origin_of(url)) not in platform.origins:
                platform.origins.append(origin)
                platform.save(update_fields=["origins"])
    reply_to = {
        "url": linking.get("deep_link_return_url"),
        "data": linking.get("data"),
        "deployment": claims.get(f"{CLAIM}deployment_id"),
    }
    return Launch(
        platform.pk,
        subject := str(claims["sub"]),
        name_in(claims, subject),
        one_line(str(claims.get("email") or "")),
        role_of(claims.get(f"{CLAIM}roles")),
        str(context["id"]),
        one_line(str(context.get("title") or context.get("label") or "My course"))[:NAME_LIMIT],
        str(part("lti/claim/custom").get("assignment", "")),
        str(part("lti-ags/claim/endpoint").get("lineitem") or ""),
        str(part("lti-nrps/claim/namesroleservice").get("context_memberships_url") or ""),
        reply_to if claims[f"{CLAIM}message_type"] == "LtiDeepLinkingRequest" else None,
    )
