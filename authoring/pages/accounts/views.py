from django import forms
from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse, reverse_lazy
from django.utils.crypto import constant_time_compare

from authoring.accounts import joining
from authoring.accounts.access import MemberRequest, member_view
from authoring.accounts.models import ApiToken, Role
from authoring.accounts.tokens import create_token
from authoring.pages.http import cleaned, done, public_link

BACKEND = "django.contrib.auth.backends.ModelBackend"


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=int)


class TokenForm(forms.Form):
    name = forms.CharField()
    scope = forms.ChoiceField(choices=ApiToken.Scope.choices)


def first_account(request: HttpRequest, token: str) -> HttpResponse:
    if not constant_time_compare(token, joining.first_account_token()):
        raise Http404
    if User.objects.exists():
        return redirect("home")
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    if form.is_valid():
        login(request, joining.create_first_account(form), BACKEND)
        return redirect("home")
    return render(request, "accounts/join.html", {"form": form})


def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = get_object_or_404(joining.open_invitations(), token=token)
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    if request.method == "POST" and (request.user.is_authenticated or form.is_valid()):
        with transaction.atomic():
            user = request.user if request.user.is_authenticated else form.save()
            joining.accept_invitation(invitation, user)
        login(request, user, BACKEND)
        return redirect("home")
    return render(request, "accounts/join.html", {"form": form, "invitation": invitation})


@member_view(Role.OWNER, "GET", "POST")
def people(request: MemberRequest) -> HttpResponse:
    """A POST makes an API token: its secret is shown in this response, and never again."""
    character = request.character
    secret = create_token(character, **cleaned(TokenForm(request.POST)), by=request.user) if request.POST else ""
    invitations = joining.open_invitations().filter(character=character)
    context = {
        "members": character.memberships.select_related("user").order_by("-role", "user__username"),
        "invitations": [(each, public_link(request, reverse("join", args=[each.token]))) for each in invitations],
        "roles": Role.choices,
        "tokens": character.api_tokens.select_related("author"),
        "scopes": ApiToken.Scope.choices,
        "secret": secret,
    }
    return render(request, "accounts/people.html", context)


@member_view(Role.OWNER, "POST")
def invite(request: MemberRequest) -> HttpResponse:
    request.character.invitations.create(author=request.user, **cleaned(RoleForm(request.POST)))
    return done(request, "The link is ready. Send it to one person; it works for 14 days.")


@member_view(Role.OWNER, "POST")
def withdraw_invitation(request: MemberRequest, invitation_id: int) -> HttpResponse:
    get_object_or_404(request.character.invitations, pk=invitation_id).delete()
    return done(request, "That link no longer works.")


@member_view(Role.OWNER, "POST")
def change_member(request: MemberRequest, membership_id: int) -> HttpResponse:
    membership = get_object_or_404(request.character.memberships, pk=membership_id)
    role = None if "remove" in request.POST else cleaned(RoleForm(request.POST))["role"]
    joining.change_role(membership, role, confirmed="confirmed" in request.POST)
    outcome = f"is now an {Role(role).label.lower()}" if role else "has been removed"
    return done(request, f"{membership.user} {outcome}.", reverse("home") if membership.user == request.user else "")


@member_view(Role.OWNER, "POST")
def revoke_token(request: MemberRequest, token_id: int) -> HttpResponse:
    get_object_or_404(request.character.api_tokens, pk=token_id).delete()
    return done(request, "That token no longer works.")


class ChangePassword(SuccessMessageMixin, PasswordChangeView):
    template_name = "accounts/password.html"
    success_url = reverse_lazy("home")
    success_message = "Your password has been changed."
