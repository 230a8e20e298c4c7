"""An assignment's rules, its extra time, and the release of its feedback."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from authoring.assessment import assignments
from authoring.base.wording import NAME_LIMIT, checked
from authoring.courses.access import StaffRequest, staff_view
from authoring.courses.models import Assignment
from authoring.language.consent import consent_of
from authoring.pages.http import cleaned, done, number

LONGEST_MINUTES = 24 * 60


class Moment(forms.DateTimeInput):
    input_type = "datetime-local"


class RulesForm(forms.ModelForm):
    title = forms.CharField(max_length=NAME_LIMIT)
    opens = forms.DateTimeField(required=False, widget=Moment(format="%Y-%m-%dT%H:%M"))
    closes = forms.DateTimeField(required=False, widget=Moment(format="%Y-%m-%dT%H:%M"))
    minutes = forms.IntegerField(label="Time limit, in minutes", required=False, min_value=1, max_value=LONGEST_MINUTES)
    attempts_allowed = forms.IntegerField(label="Attempts", required=False, min_value=1, max_value=100)
    pass_mark = forms.IntegerField(label="Pass mark, in percent", required=False, min_value=0, max_value=100)

    class Meta:
        model = Assignment
        fields = (
            "title",
            "opens",
            "closes",
            "minutes",
            "attempts_allowed",
            "counts",
            "release",
            "pass_mark",
            "with_stages",
            "with_language_model",
        )
        labels = {"counts": "What counts", "release": "Learners see their marks"}

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if self.instance.is_exam:
            # Whoever finished first could pass the checklist on.
            self.fields["release"].choices = Assignment.Release.choices[1:]  # type: ignore[attr-defined]
        self._was_released = self.instance.is_exam and self.instance.is_released and self.instance.attempts.exists()

    def clean_title(self) -> str:
        return checked(self.cleaned_data["title"], "title", NAME_LIMIT)

    def clean(self) -> None:
        opens, closes = self.cleaned_data.get("opens"), self.cleaned_data.get("closes")
        if opens and closes and closes <= opens:
            self.add_error("closes", "It must close after it opens.")
        if self.cleaned_data.get("release") == Assignment.Release.AT_CLOSING and not closes:
            self.add_error("closes", "Marks are to be seen at closing, so give a closing time.")
        # An exam whose checklist has been shown stays over, whatever its times become.
        self.instance.released |= self._was_released


class ExtensionForm(forms.Form):
    minutes = forms.IntegerField(label="Extra minutes", required=False, min_value=0, max_value=LONGEST_MINUTES)
    attempts = forms.IntegerField(label="Extra attempts", required=False, min_value=0, max_value=100)


@staff_view("GET", "POST")
def rules(request: StaffRequest) -> HttpResponse:
    assignment = _assignment(request)
    if request.method == "POST":
        cleaned(form := RulesForm(request.POST, instance=assignment))
        assignment.save(update_fields=[*form.Meta.fields, "released"])
        assignments.apply_rules(assignment)
        return done(request, "The rules are saved.")
    context = {
        "form": RulesForm(instance=assignment),
        "extensions": assignment.extensions.select_related("enrolment__learner"),
        "enrolments": request.course.enrolments.filter(active=True).select_related("learner"),
        "may_read": assignment.is_exam and consent_of(assignment.character_id).reads,
        "has_stages": request.character.stage_items.exists(),
    }
    return render(request, "courses/rules.html", context)


@staff_view("POST")
def extend(request: StaffRequest) -> HttpResponse:
    assignment = _assignment(request)
    enrolment = get_object_or_404(request.course.enrolments, pk=number(request.POST.get("enrolment")))
    extra = cleaned(ExtensionForm(request.POST))
    assignments.extend(assignment, enrolment, extra["minutes"] or 0, extra["attempts"] or 0)
    return done(request, f"Saved for {enrolment}.")


@staff_view("POST")
def release(request: StaffRequest) -> HttpResponse:
    assignment = _assignment(request)
    assignments.release_feedback(assignment, confirmed="confirmed" in request.POST)
    return done(request, "Learners can now see their marks.")


@staff_view("POST")
def delete(request: StaffRequest) -> HttpResponse:
    assignment = _assignment(request)
    assignments.delete_assignment(assignment)
    return done(request, f"Deleted {assignment}.", request.course.get_absolute_url())


def _assignment(request: StaffRequest) -> Assignment:
    assert request.assignment
    return request.assignment
