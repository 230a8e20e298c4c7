"""Where an owner turns the language model's uses on, tries it, and sees what it costs."""

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import render

from authoring.accounts.access import MemberRequest, member_view
from authoring.accounts.models import Role
from authoring.assisting import jobs, trials
from authoring.language.consent import consent_of, model_host, notice
from authoring.language.models import Consent
from authoring.pages.http import back, cleaned, done
from authoring.training.models import Job

DAYS_SHOWN = 14


class ConsentForm(forms.ModelForm):
    daily_calls = forms.IntegerField(label="Most calls a day", min_value=0, max_value=1_000_000)

    class Meta:
        model = Consent
        fields = ("drafts", "reads", "labels", "labels_untold", "daily_calls")


@member_view(Role.OWNER, "GET", "POST")
def set_up(request: MemberRequest) -> HttpResponse:
    character = request.character
    if request.method == "POST":
        jobs.allowed(character, Job.Kind.TRIAL)
        chosen = cleaned(ConsentForm(request.POST)) | {"host": model_host()}
        Consent.objects.update_or_create(character=character, defaults=chosen)
        return done(request, "Saved.")
    trials_run = character.jobs.filter(kind=Job.Kind.TRIAL)
    finished = trials_run.filter(state=Job.State.DONE, result__model=settings.LM_MODEL).first()
    context = {
        "host": model_host(),
        "model": settings.LM_MODEL,
        "seconds": f"{settings.LM_SECONDS:g}",
        "notice": notice(),
        "has_moved": Consent.objects.filter(character=character).exclude(host=model_host()).exists(),
        "form": ConsentForm(instance=consent_of(character.pk)),
        "usage": character.usage.all()[:DAYS_SHOWN],
        "work": trials_run.first(),
        "trial": finished and finished.result,
    }
    return render(request, "language/set_up.html", context)


@member_view(Role.OWNER, "POST")
def test_connection(request: MemberRequest) -> HttpResponse:
    return done(request, f"{settings.LM_MODEL} answered in {trials.check_connection(request.character):.1f} seconds.")


@member_view(Role.OWNER, "POST")
def trial(request: MemberRequest) -> HttpResponse:
    jobs.start(request.character, Job.Kind.TRIAL, by=request.user)
    return back(request)
