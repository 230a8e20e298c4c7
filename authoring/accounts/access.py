"""Who may open what. A stranger gets 404, and a member without the right gets 403."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_http_methods

from authoring.accounts.models import Membership, Role
from authoring.content.models import Character

View = Callable[..., HttpResponse]


class UserRequest(HttpRequest):
    user: User


class MemberRequest(UserRequest):
    membership: Membership
    character: Character


def member_view(role: Role, *methods: str) -> Callable[[View], View]:
    """Guard a view under `/c/<character_id>/`, and set `request.character`. With no `methods`, it only reads."""

    def guard(view: View) -> View:
        @login_required
        @require_http_methods(methods or ["GET", "HEAD"])
        @wraps(view)
        def guarded(request: MemberRequest, character_id: int, **arguments: Any) -> HttpResponse:
            memberships = request.user.memberships.filter(character__deleted=False).select_related("character")
            request.membership = get_object_or_404(memberships, character_id=character_id)
            request.character = request.membership.character
            if request.membership.role < role:
                raise PermissionDenied
            return view(request, **arguments)

        return guarded

    return guard
