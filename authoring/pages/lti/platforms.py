"""The course sites that someone has registered."""

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from authoring.accounts.access import UserRequest
from authoring.accounts.models import Role
from authoring.base.wording import split_list
from authoring.lti import registration
from authoring.pages.http import cleaned, done, number, public_link


class PlatformForm(forms.Form):
    issuer = forms.CharField(label="Platform id (issuer)")
    client_id = forms.CharField(label="Client id")
    deployments = forms.CharField(label="Deployment ids (optional)", required=False)
    auth_url = forms.CharField(label="Authentication request URL")
    token_url = forms.CharField(label="Access token URL")
    keys_url = forms.CharField(label="Public keyset URL")

    def clean_deployments(self) -> list[str]:
        return split_list(self.cleaned_data["deployments"])


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def platforms(request: UserRequest) -> HttpResponse:
    user, form = request.user, request.POST
    if not user.memberships.filter(role=Role.OWNER).exists():
        raise PermissionDenied
    if "link" in form:
        user.registration_links.create()
        return done(
            request, "The link is ready. Give it to the course site’s administrator; it works once, for 7 days."
        )
    if "remove" in form:
        get_object_or_404(user.platforms, pk=number(form["remove"])).delete()
        return done(request, "That course site can no longer open Bedside. Its courses and marks stay here.")
    if request.method == "POST":
        return done(request, f"{registration.add_platform(user, **cleaned(PlatformForm(form)))} is registered.")
    links = registration.open_links().filter(owner=user)
    context = {
        "platforms": user.platforms.all(),
        "links": [(each, public_link(request, reverse("lti-register", args=[each.token]))) for each in links],
        "form": PlatformForm(),
        "addresses": {
            label: public_link(request, reverse(view))
            for label, view in (
                ("Tool, redirection and deep linking", "lti-launch"),
                ("Initiate login", "lti-login"),
                ("Public keyset", "lti-keys"),
            )
        },
    }
    return render(request, "lti/platforms.html", context)
