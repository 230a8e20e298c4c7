"""What nearly every view does: read a form, page a list, and say what was done."""

from typing import Any, TypeVar

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from pydantic import BaseModel, ValidationError

from authoring.base.errors import Refusal
from authoring.base.rows import Row, among
from authoring.history.models import Action

Shape = TypeVar("Shape", bound=BaseModel)


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """The form's values, or a refusal that names the fields at fault."""
    if form.is_valid():
        return form.cleaned_data
    faults = [
        f"{form[name].label}: {message}" if name in form.fields else str(message)
        for name, errors in form.errors.items()
        for message in errors
    ]
    raise Refusal(" ".join(faults))


def number(value: str | None) -> int | None:
    """An id or a count from a query string, or None if it is anything else."""
    return int(value) if value and value.isascii() and value.isdigit() and len(value) < 18 else None


def page_of(request: HttpRequest, rows: Any, size: int = 50) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def back(request: HttpRequest) -> HttpResponse:
    """Redirect to the page that made this request."""
    address = request.headers.get("HX-Current-URL") or request.headers.get("Referer", "")
    return redirect(address if url_has_allowed_host_and_scheme(address, {request.get_host()}) else "home")


def done(request: HttpRequest, outcome: Action | str | None, to: str = "") -> HttpResponse:
    """Say what happened, with an Undo button for an action, and go `to` a page or back."""
    if isinstance(outcome, Action):
        messages.success(request, outcome.summary, extra_tags=outcome.undo_url)
    else:
        messages.info(request, outcome or "Nothing needed changing.")
    return redirect(to) if to else back(request)


def public_link(request: HttpRequest, path: str) -> str:
    """An address to hand to someone else."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def typed_and_was(request: HttpRequest, *fields: str) -> tuple[dict[str, str], dict[str, str]]:
    """A form's texts, and what it first showed: each field has a hidden twin, `was_<field>`."""
    typed, was = ({name: request.POST.get(prefix + name, "") for name in fields} for prefix in ("", "was_"))
    return typed, was


def ticked(request: HttpRequest, name: str, rows: QuerySet[Row]) -> list[Row]:
    """The rows whose boxes are ticked."""
    if chosen := among(rows, "pk", filter(None, map(number, request.POST.getlist(name)))):
        return chosen
    raise Refusal("Tick at least one row first.")


def json_body(request: HttpRequest, shape: type[Shape]) -> Shape:
    try:
        return shape.model_validate_json(request.body)
    except ValidationError as error:
        raise Refusal(f"The request was not understood: {error.errors()[0]['msg']}.") from None
