from django import forms
from django.contrib.auth.decorators import login_required
from django.db.models import Count, OuterRef, Subquery
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from authoring.accounts.access import MemberRequest, UserRequest, member_view
from authoring.accounts.models import Role
from authoring.content.facts import Facts
from authoring.content.models import Character
from authoring.editing import characters
from authoring.editing.bank import set_bank
from authoring.exchange.copying import copy_character
from authoring.exchange.samples import SAMPLES, create_sample
from authoring.history.inheritance import inheritance
from authoring.pages.http import cleaned, done, typed_and_was
from authoring.training.jobs import request_job
from authoring.training.models import Model
from ranking.bank import BANKS


class ErrorRateForm(forms.Form):
    percent = forms.IntegerField(label="Wrong answers allowed", min_value=1, max_value=50)


@login_required
def home(request: UserRequest) -> HttpResponse:
    published = Model.objects.filter(character=OuterRef("character"), is_published=True).values("number")
    memberships = (
        request.user.memberships.select_related("character", "character__bank_use")
        .annotate(questions=Count("character__questions"), published=Subquery(published))
        .order_by("character__key")
    )
    context = {
        "memberships": [each for each in memberships if not each.character.deleted],
        "deleted": [each.character for each in memberships if each.character.deleted and each.is_owner],
        "samples": {key: each for key, each in SAMPLES.items() if not characters.namesakes(each.name, request.user)},
    }
    return render(request, "content/home.html", context)


@login_required
@require_POST
def create(request: UserRequest) -> HttpResponse:
    start = request.POST.get("start", "")
    if start in SAMPLES:
        character = create_sample(start, owner=request.user)
        request_job(character, by=request.user, publish=True)
        return redirect(character)
    character = characters.create_character(request.POST.get("name", ""), owner=request.user)
    if start == "bank":
        set_bank(character, BANKS[0], by=request.user)
    return redirect({"script": "bring-script", "bank": "unanswered"}.get(start, "questions"), character.pk)


@login_required
@require_POST
def restore(request: UserRequest, character_id: int) -> HttpResponse:
    owned = Character.objects.filter(memberships__user=request.user, memberships__role=Role.OWNER, deleted=True)
    character = get_object_or_404(owned, pk=character_id)
    characters.restore_character(character, by=request.user)
    return redirect(character)


@member_view(Role.AUTHOR)
def settings(request: MemberRequest) -> HttpResponse:
    return render(request, "content/settings.html", {"percent": round(request.character.error_rate * 100)})


@member_view(Role.AUTHOR, "POST")
def describe(request: MemberRequest) -> HttpResponse:
    texts = typed_and_was(request, "name", "description")
    return done(request, characters.describe_character(request.character, *texts, by=request.user))


@member_view(Role.AUTHOR, "POST")
def error_rate(request: MemberRequest) -> HttpResponse:
    rate = cleaned(ErrorRateForm(request.POST))["percent"] / 100
    return done(request, characters.set_error_rate(request.character, rate, by=request.user))


@member_view(Role.AUTHOR, "POST")
def retraining(request: MemberRequest) -> HttpResponse:
    return done(request, characters.set_retraining(request.character, "automatic" in request.POST, by=request.user))


@member_view(Role.AUTHOR, "POST")
def copy(request: MemberRequest) -> HttpResponse:
    new = copy_character(request.character, request.POST.get("name", ""), by=request.user)
    return done(request, "This is your copy. Change its answers and facts, then train it.", new.get_absolute_url())


@member_view(Role.OWNER, "POST")
def delete(request: MemberRequest) -> HttpResponse:
    characters.delete_character(request.character, by=request.user)
    return done(request, f"Deleted {request.character}. You can restore it from this page.", reverse("home"))


@member_view(Role.AUTHOR, "GET", "POST")
def inherited(request: MemberRequest) -> HttpResponse:
    character = request.character
    if request.method == "POST":
        return done(request, characters.accept_inheritance(character, by=request.user), character.get_absolute_url())
    found, facts = inheritance(character), Facts(character)
    classes = character.response_classes.in_bulk()
    replies = [(classes[each.response_class_id], facts.filled(each.text)) for each in found.responses]
    return render(request, "content/inherited.html", {"inherited": found, "replies": replies})
