"""Making a platform known: by LTI Dynamic Registration, or from details that its administrator gives."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from authoring.base.errors import Refusal
from authoring.base.wording import checked
from authoring.lti.calls import ROSTER_SCOPE, SCORE_SCOPE, call, json_of, origin_of
from authoring.lti.models import Platform, RegistrationLink

LINK_LIFE = timedelta(days=7)
LINE_ITEM_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"


def open_links() -> QuerySet[RegistrationLink]:
    return RegistrationLink.objects.filter(created__gt=timezone.now() - LINK_LIFE)


def add_platform(owner: User, **details: Any) -> Platform:
    """`details` are its columns. A registration is never replaced, or anyone could take over another's platform."""
    issuer, client_id = (
        checked(str(details.pop("issuer")), "issuer"),
        checked(str(details.pop("client_id")), "client id"),
    )
    authenticating, *_ = (origin_of(details[name]) for name in ("auth_url", "token_url", "keys_url"))
    origins = [authenticating, origin_of(issuer)]
    details |= {"owner": owner, "name": urlsplit(issuer).netloc, "origins": sorted(set(origins))}
    platform, is_new = Platform.objects.get_or_create(issuer=issuer, client_id=client_id, defaults=details)
    if not is_new:
        raise Refusal("That course site is already registered, with this client id.")
    return platform


def register(link: RegistrationLink, configuration_url: str, token: str, address_of: Callable[[str], str]) -> Platform:
    """`address_of` gives the public address of one of Bedside's LTI views."""
    offered = json_of(call("GET", configuration_url, headers={"Authorization": f"Bearer {token}"} if token else {}))
    names = ("issuer", "registration_endpoint", "authorization_endpoint", "token_endpoint", "jwks_uri")
    if missing := [name for name in names if not isinstance(offered.get(name), str)]:
        raise Refusal(f"The course site’s configuration lacks {', '.join(missing)}.")
    if origin_of(offered["issuer"]) != origin_of(configuration_url):
        raise Refusal("The course site’s configuration is not at the address of its issuer.")
    launch = address_of("lti-launch")
    request = {
        "application_type": "web",
        "client_name": "Bedside",
        "grant_types": ["implicit", "client_credentials"],
        "response_types": ["id_token"],
        "token_endpoint_auth_method": "private_key_jwt",
        "initiate_login_uri": address_of("lti-login"),
        "redirect_uris": [launch],
        "jwks_uri": address_of("lti-keys"),
        "scope": f"{SCORE_SCOPE} {LINE_ITEM_SCOPE} {ROSTER_SCOPE}",
        TOOL: {
            "domain": urlsplit(launch).netloc,
            "target_link_uri": launch,
            "description": "Virtual patients, on whom students practise taking a history.",
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "messages": [{"type": "LtiDeepLinkingRequest", "target_link_uri": launch, "label": "Bedside"}],
        },
    }
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    answer = json_of(call("POST", offered["registration_endpoint"], json=request, headers=headers))
    if not answer.get("client_id") or not RegistrationLink.objects.filter(pk=link.pk).delete()[0]:
        raise Refusal("The course site gave no client id, or this link has been used.")
    deployment = answer[TOOL].get("deployment_id") if isinstance(answer.get(TOOL), dict) else None
    return add_platform(
        link.owner,
        issuer=offered["issuer"],
        client_id=answer["client_id"],
        deployments=[str(deployment)] if deployment else [],
        auth_url=offered["authorization_endpoint"],
        token_url=offered["token_endpoint"],
        token_audience=str(offered.get("authorization_server") or ""),
        keys_url=offered["jwks_uri"],
    )
