"""Markdown within a line, quotation marks, and the stage directions that stand among a patient's words."""

import re
from functools import cache
from typing import Any

QUOTES = {'"': '"”', "“": '”"“', "”": "”", "„": "“”", "«": "»", "‘": "’'", "'": "'’"}
"""Each opening mark, with those that may close it."""

_ACTING = (
    "point|wince|sigh|grimace|pause|hesitate|laugh|smile|frown|cry|cries|sob|shrug|nod|shake|rub|clutch|hold|touch"
    "|gesture|look|appear|seem|sound|whisper|lean|become|act|show|demonstrate|indicate|speak|avoid|fidget|wait|place"
)
_MANNER = r"tearful|anxious|angry|embarrassed|quiet|nervous|reluctant|hesitant|irritated|upset|worried|defensive"
_DIRECTION = re.compile(
    rf"(?:(?:{_ACTING})(?:e?s|ing)?|coughs|coughing|wincing|pausing|smiling|rubbing|shaking|(?:{_MANNER})(?:ly)?"
    r"|angrily|long pause|do not|don't|say (?:this|it)|said|if the|note)\b|.*\b(?:candidate|student|examiner|actor)\b",
    re.IGNORECASE,
)
_REVEAL = r"(?:reveal|mention|share|disclose|give|say|offer|admit|answer|tell|volunteer)(?:ed)?"
_ASKED = r"(?:(?:directly|specifically|explicitly) )?(?:asked|prompted|questioned)(?: (?:directly|specifically))?"
ASKED_MARK = (
    rf"(?:(?:only )?(?:{_REVEAL}(?: this| it| these)? )?(?:only )?(?:if|when) (?:you are )?{_ASKED}(?: only)?"
    rf"|(?:do not|don't|never) (?:volunteer|{_REVEAL})(?: this| it| these)?(?: information)? unless {_ASKED}"
    r"|(?:do not|don't) volunteer(?: this| it)?(?: information)?|on direct questioning)"
)
_ONLY_IF_ASKED = re.compile(
    rf"\s*[(\[]{ASKED_MARK}\.?[)\]]|^{ASKED_MARK}\s*(?:[:,–—-]\s*|\.?$)"
    rf"|(?:\s[–—-]|[,;]|(?<=[.”\"]))\s{ASKED_MARK}\.?$|\sonly if {_ASKED}$",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"\s*(?:\[([^\[\]]{1,300})\]|\(([^()]{1,300})\))")
# An escaped bracket is text, so it stands as a private character until the directions have been taken out.
_HIDDEN = {"[": "\ue000", "]": "\ue001", "(": "\ue002", ")": "\ue003"}
_SHOWN = str.maketrans({hidden: bracket for bracket, hidden in _HIDDEN.items()})


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable(["emphasis", "escape", "entity"]).disable("text_join")


def plain(markdown: str) -> str:
    """Without its emphasis. A direction in italics is put in square brackets."""
    parts: list[str] = []
    starts = []
    for token in _parser().parseInline(markdown)[0].children or ():
        if token.type == "em_open":
            starts.append(len(parts))
        elif token.type == "em_close":
            start = starts.pop()
            if _DIRECTION.match(italic := "".join(parts[start:])) and " " in markdown.replace(italic, ""):
                parts[start:] = [f"[{italic}]"]
        else:
            parts.append(_HIDDEN.get(token.content, token.content) if token.type == "text_special" else token.content)
    return " ".join("".join(parts).split())


def shown(text: str) -> str:
    """The last step for any text from `plain`."""
    return text.translate(_SHOWN)


def escaped(text: str, *, brackets: bool = False) -> str:
    """Markdown that `plain` reads as this text. With `brackets`, nothing in it is taken for a direction."""
    text = re.sub(r"[\\*]|(?<!\w)_|_(?!\w)|__|&(?=#?\w+;)", lambda found: "".join(f"\\{c}" for c in found[0]), text)
    return re.sub(r"[\[\]()]", r"\\\g<0>", text) if brackets else text


def unquoted(text: str) -> str | None:
    """The words, if the whole text is one quotation or a run of them."""
    if text[:1] not in QUOTES:
        return None
    body = text[:-1] if text[-1] in ".,;" else text
    if len(body) < 2 or body[-1] not in QUOTES[text[0]]:
        return None
    inner = body[1:-1]
    if text[0] == '"' and re.match(r'[^"]*[^\s"]"\s+\w[^"]*\s"', inner):
        return None
    stop = "." if text[-1] == "." and inner[-1:].isalnum() else ""
    return re.sub(r'(?<=[.?!])["”]\s+["“]', " ", inner).strip() + stop


def without_asked_mark(text: str) -> tuple[str, bool]:
    """The text without "only if asked" and its like, and whether that was there."""
    rest, count = _ONLY_IF_ASKED.subn("", text)
    return rest.strip(), bool(count)


def without_directions(text: str) -> tuple[str, list[str]]:
    """Whatever is in square brackets is a direction. In round ones, it is if it reads like one, or follows a quote."""
    directions = []

    def taken(found: re.Match[str]) -> str:
        after_quote = text[: found.start()].endswith(("”", '"')) and found.end() == len(text)
        if found[1] or _DIRECTION.match(found[2]) or after_quote:
            directions.append((found[1] or found[2]).strip("[] "))
            return ""
        return found[0]

    return _ASIDE.sub(taken, text).strip(), directions
