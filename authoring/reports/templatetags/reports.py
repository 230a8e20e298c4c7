"""Shares of held-out texts, worded so that a few examples never look like a certain 0% or 100%."""

from django import template
from django.utils.html import format_html

from ranking.evaluation import wilson_interval

register = template.Library()
ENOUGH = 5


@register.filter
def share(part: int, whole: int) -> str:
    if whole < ENOUGH:
        detail = f" ({part} of {whole})" if whole else ""
        return format_html('<span class="hint">too few{}</span>', detail)
    low, high = wilson_interval(part, whole)
    figure = f"all {whole:,}" if part == whole else f"none of {whole:,}" if part == 0 else f"{part / whole:.0%}"
    figure = {"100%": ">99%", "0%": "<1%"}.get(figure, figure)
    return format_html('{} <span class="hint">({}–{})</span>', figure, f"{low * 100:.0f}", f"{high:.0%}")


@register.filter
def in_words(right: int, whole: int) -> str:
    if whole < ENOUGH:
        return f"too few examples to judge: {right} of {whole} recognised when held out"
    if 0 < round(10 * right / whole) < 10:
        return f"recognised about {round(10 * right / whole)} times in 10"
    return f"recognised {right:,} times in {whole:,}"
