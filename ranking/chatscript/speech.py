"""Turns the literal text of an output into a response's text and tags."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from ranking.chatscript.notices import quoted

_TAG = re.compile(r"\\\[([^\[\]]{0,200}?)\\\]")
_ECHO = re.compile(r"(?:\b(my|your|the|any|an?) )?(?<![\w\\])'?_[0-9]{1,2}\b( \w)?", re.IGNORECASE)
_PIECE = re.compile(r"\\(.)|(\$\$?[^\W\d]\w*|%[a-z]{3,}|(?<!\S)[~^@]\w+)|([{}])|(?<=[^\W_])(_)(?=[^\W_])", re.DOTALL)
_TAKES_AN_OBJECT = re.compile(r"(?:\b(?:with|in|of|for|about|to|on|have|had|like|take|use)|ed) $")


@dataclass(frozen=True, slots=True)
class Speech:
    text: str
    tags: tuple[str, ...] = ()


class UnsayableError(ValueError):
    """The text depends on something that only the running engine knows."""


def fact_words(value: str) -> str:
    """`~back_pain` is spoken as `back pain`."""
    return value.removeprefix("~").replace("_", " ")


def echoes_learner(raw: str) -> bool:
    return "_" in raw and bool(_ECHO.search(raw))


def read_speech(raw: str, facts: Mapping[str, str]) -> Speech:
    """`facts` has lower-case names. A variable that is one of them becomes a slot."""

    def piece(found: re.Match[str]) -> str:
        escaped, variable, brace, _ = found.groups()
        if variable:
            name = variable.lower().removeprefix("$")
            if variable[0] != "$" or name not in facts:
                raise UnsayableError(quoted(variable))
            return fact_words(facts[name]) if facts[name].startswith("~") else f"{{{variable[1:]}}}"
        character = escaped or brace or " "
        return character * 2 if character in "{}" else " " if character in "nrt" else character

    tags = tuple(dict.fromkeys(tag for inside in _TAG.findall(raw) for tag in inside.split()))
    text = _ECHO.sub(_instead_of_echo, " ".join(_TAG.sub(" ", raw).split()))
    return Speech(" ".join(_PIECE.sub(piece, text).split()), tags)


def _instead_of_echo(echo: re.Match[str]) -> str:
    """`My '_0 is fine` becomes `That is fine`, and `no '_0 pain` becomes `no such pain`."""
    determiner, after = echo[1], echo[2] or ""
    if determiner:
        return f"{'That' if determiner[0].isupper() else 'that'}{after}"
    if after:
        return f"{'such' if echo.start() else 'That'}{after}"
    return "that" if _TAKES_AN_OBJECT.search(echo.string[max(echo.start() - 10, 0) : echo.start()]) else ""
