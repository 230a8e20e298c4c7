"""Template tags that every page may use."""

from datetime import datetime
from typing import Any

from django import template
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.urls import reverse
from django.utils.html import format_html

from authoring.base.wording import counted
from authoring.pages.navigation import links
from authoring.training.status import character_status

register = template.Library()
register.filter("counted", counted)
register.simple_tag(character_status)


@register.filter
def percent(fraction: Any, digits: int = 0) -> str:
    return f"{fraction:.{digits}%}" if isinstance(fraction, int | float) else "–"


@register.filter
def sureness(confidence: float) -> str:
    """A confidence, which is never shown as certain."""
    return ">99%" if confidence >= 0.995 else "<1%" if confidence < 0.005 else percent(confidence)


@register.filter
def ago(moment: datetime) -> str:
    rough = str(naturaltime(moment)).split(",")[0].removesuffix(" ago")
    label = "just now" if "second" in rough or rough == "now" else f"{rough} ago"
    return format_html('<time datetime="{}" title="{}">{}</time>', moment.isoformat(), f"{moment:%c %Z}", label)


@register.inclusion_tag("navigation.html", takes_context=True)
def navigation(context: template.Context, menu: str) -> dict[str, Any]:
    return {"links": links(context["request"], menu)}


@register.simple_tag(takes_context=True)
def link(context: template.Context, view: str, *arguments: Any) -> str:
    """The address of a view of the current character."""
    return reverse(view, args=[context["request"].character.pk, *arguments])
