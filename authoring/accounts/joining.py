"""The ways onto a Bedside: the first account, and invitations."""

from datetime import timedelta

from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from authoring.accounts.models import Invitation, Membership, Role
from authoring.base.errors import NeedsConsent, Refusal
from authoring.base.wording import counted
from authoring.content.locking import locked
from authoring.content.models import Character

INVITATION_LIFE = timedelta(days=14)


def first_account_token() -> str:
    return salted_hmac("first account", "", algorithm="sha256").hexdigest()[:32]


def first_account_path() -> str | None:
    """The one-time link, while nobody has an account."""
    return None if User.objects.exists() else reverse("first-account", args=[first_account_token()])


@transaction.atomic
def create_first_account(form: "UserCreationForm[User]") -> User:
    characters = list(Character.objects.select_for_update(no_key=True))
    if User.objects.exists():
        raise Refusal("This link has been used. Sign in instead.")
    user = form.save()
    Membership.objects.bulk_create(Membership(character=each, user=user, role=Role.OWNER) for each in characters)
    return user


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(created__gt=timezone.now() - INVITATION_LIFE, character__deleted=False)


@transaction.atomic
def accept_invitation(invitation: Invitation, user: User) -> None:
    """An invitation works once, and never lowers a role. Someone whom it would give nothing does not use it up."""
    if invitation.character.memberships.filter(user=user, role__gte=invitation.role).exists():
        return
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise Refusal("This invitation has been used. Ask for another.")
    membership, _ = invitation.character.memberships.get_or_create(user=user, defaults={"role": invitation.role})
    membership.role = max(membership.role, invitation.role)
    membership.save()


def change_role(membership: Membership, role: int | None, *, confirmed: bool = False) -> None:
    """With no role, the person is taken off the character. Whoever stops being an owner loses what they handed out."""
    character, user = membership.character, membership.user
    with locked(character):
        if role != Role.OWNER:
            if not character.memberships.filter(role=Role.OWNER).exclude(pk=membership.pk).exists():
                raise Refusal("A character needs an owner. Make someone else an owner first.")
            tokens = character.api_tokens.filter(author=user)
            # An invitation whose maker is unknown may be theirs, and would let them back in.
            invitations = character.invitations.filter(
                Q(author=user) | Q(author=None) if membership.is_owner else Q(author=user)
            )
            lost = [
                counted(count, noun)
                for noun, rows in (("API token", tokens), ("invitation", invitations))
                if (count := rows.count())
            ]
            if lost and not confirmed:
                raise NeedsConsent(f"This also ends {' and '.join(lost)} that {user} made.", {"yes": "Go ahead"})
            tokens.delete()
            invitations.delete()
        if role:
            membership.role = role
            membership.save()
        else:
            membership.delete()
