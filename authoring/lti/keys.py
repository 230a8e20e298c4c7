"""This Bedside's signature."""

import hashlib
import time
from functools import lru_cache
from typing import Any

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

from authoring.lti.models import ToolKey

SIGNATURE_SECONDS = 300


def _key() -> tuple[Any, str]:
    return _parsed(ToolKey.objects.get_or_create(pk=1, defaults={"private_pem": _new_pem})[0].private_pem)


def _new_pem() -> str:
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    return key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    ).decode()


@lru_cache(1)
def _parsed(pem: str) -> tuple[Any, str]:
    return serialization.load_pem_private_key(pem.encode(), None), hashlib.sha256(pem.encode()).hexdigest()[:16]


def public_keys() -> dict[str, Any]:
    key, name = _key()
    public = RSAAlgorithm.to_jwk(key.public_key(), as_dict=True)
    return {"keys": [{part: public[part] for part in ("kty", "n", "e")} | {"kid": name, "alg": "RS256", "use": "sig"}]}


def signed(claims: dict[str, Any]) -> str:
    (key, name), now = _key(), int(time.time())
    # A few seconds early, since the platform's clock may be behind.
    return jwt.encode(claims | {"iat": now - 5, "exp": now + SIGNATURE_SECONDS}, key, "RS256", {"kid": name})
