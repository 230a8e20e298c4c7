"""API tokens. The secret is shown once, and only its digest is kept."""

import hashlib

from django.contrib.auth.models import User

from authoring.accounts.models import ApiToken, new_token
from authoring.content.models import Character
from authoring.content.wording import NAME_LIMIT, checked


def create_token(character: Character, name: str, scope: str, *, by: User) -> str:
    secret = f"bedside_{new_token()}"
    character.api_tokens.create(name=checked(name, "name", NAME_LIMIT), scope=scope, digest=_digest(secret), author=by)
    return secret


def find_token(secret: str) -> ApiToken | None:
    tokens = ApiToken.objects.filter(character__deleted=False).select_related("character")
    return tokens.filter(digest=_digest(secret)).first()


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
