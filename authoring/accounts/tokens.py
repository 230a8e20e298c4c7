"""API tokens. The secret is shown once, and only its digest is kept."""

import hashlib

from django.contrib.auth.models import User

from authoring.accounts.models import ApiToken, new_token
from authoring.base.wording import NAME_LIMIT, checked
from authoring.content.models import Character


def create_token(character: Character, name: str, scope: str, *, by: User | None) -> str:
    secret = f"bedside_{new_token()}"
    character.api_tokens.create(name=checked(name, "name", NAME_LIMIT), scope=scope, digest=_digest(secret), author=by)
    return secret


def find_token(secret: str) -> ApiToken | None:
    # In SQL, like the other look-ups of every turn: the ORM takes longer to build them than the model does to answer.
    query = """
        SELECT token.* FROM accounts_apitoken token JOIN content_character owner ON owner.id = token.character_id
        WHERE token.digest = %s AND NOT owner.deleted
    """
    return next(iter(ApiToken.objects.raw(query, [_digest(secret)])), None)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
