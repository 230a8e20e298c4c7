"""Template tags that every page may use."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django import template
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.urls import reverse
from django.utils.html import format_html

from authoring.annotation.cards import shown_text
from authoring.base.grouping import grouped
from authoring.base.wording import counted
from authoring.dialogues.models import Dialogue, Turn
from authoring.dialogues.privacy import without_name
from authoring.history.changes import texts_changed
from authoring.history.models import Action
from authoring.pages.assessment.scope import address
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
    shown = grouped((link.is_tucked_away, (link.label, *rest)) for link, *rest in links(context["request"], menu))
    return {"links": shown[False], "more": shown[True], "is_in_more": any(current for *_, current in shown[True])}


@register.simple_tag(takes_context=True)
def link(context: template.Context, view: str, *arguments: Any) -> str:
    """The address of a view of the current character."""
    return reverse(view, args=[context["request"].character.pk, *arguments])


@register.inclusion_tag("history/actions.html")
def action_list(actions: Iterable[Action]) -> dict[str, Any]:
    listed = list(actions)
    changed = texts_changed(listed)
    return {"rows": [(action, changed[action.pk]) for action in listed]}


@register.simple_tag(takes_context=True)
def said(context: template.Context, turn: Turn) -> str:
    """A turn's text, as this member may see it."""
    return shown_text(turn, names=context["request"].membership.is_author)


@register.simple_tag(takes_context=True)
def dialogue_name(context: template.Context, dialogue: Dialogue) -> str:
    is_author = context["request"].membership.is_author
    return dialogue.name if is_author else without_name(dialogue.name, dialogue.learner_name)


@register.simple_tag(takes_context=True)
def class_link(context: template.Context, view: str, *arguments: Any) -> str:
    """The address of a view of the current assignment or, outside one, of the current character."""
    return address(context["request"], view, *arguments)
