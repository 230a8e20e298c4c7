"""The tokeniser that scripts and typed patterns share."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, cast

Kind = Literal["word", "string", "open", "close", "sample", "note"]
CLOSERS = {"(": ")", "[": "]", "{": "}", "<<": ">>"}

_TOKEN = re.compile(
    r"""
      \#\#<<(?!(?i:english)\b)(?s:.*?)(?:\#\#>>[^\n]*|\Z)
    | (?P<sample>\#![^\n]*)
    | (?P<note>\#\ bedside:[^\n]*)
    | \#(?![A-Z]+_[A-Z_]+\b|[^\W\d]\w+\))[^\n]*  # A comment, unless it names one of the engine's constants.
    | (?P<string>\^"(?:[^"\\]|\\(?s:.)){0,4000}+"|\^?"(?:[^"\\\n]|\\.){0,20000}+"|“[^“”\n]{0,20000}+”)
    | (?P<open>[(\[{])
    | (?P<close>[)\]}])
    | (?P<word>
        (?:concept|topic):(?=~)                 # A keyword may touch its name, and a rule's letter its label.
      | [a-u?]:(?=[A-Za-z][\w-]*+[ \t]*+\()
      | (?:\\\S|(?!\^")[^\s()\[\]{}"“\ufeff])++
      | [^\s\ufeff]
    )
    """,
    re.VERBOSE,
)


class Token(NamedTuple):
    kind: Kind
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def tokenise(text: str) -> list[Token]:
    """Everything but spaces and comments. Any text can be split."""
    return [
        Token(cast(Kind, found.lastgroup), found[0], found.start())
        for found in _TOKEN.finditer(text)
        if found.lastgroup
    ]


def line_and_column(text: str, offset: int) -> tuple[int, int]:
    return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)


def unquote(text: str) -> str:
    """A string token's content, with its escapes still in place."""
    inner = text.removeprefix("^")
    return inner[1:-1] if len(inner) > 1 and inner[0] + inner[-1] in ('""', "“”") else text


def quoted_text(tokens: Sequence[Token]) -> str:
    """What was meant as one string, though it may have lost a quotation mark or have more inside."""
    if len(tokens) == 1 and tokens[0].kind == "string":
        return unquote(tokens[0].text)
    return spaced(tokens).removeprefix("^").removeprefix('"').removesuffix('"')


def closing_places(tokens: Sequence[Token]) -> dict[int, int]:
    """Where each opening bracket is closed. A closer of the wrong kind is passed over."""
    places: dict[int, int] = {}
    waiting: list[int] = []
    for at, token in enumerate(tokens):
        if token.kind == "open":
            waiting.append(at)
        elif token.kind == "close" and waiting and CLOSERS[tokens[waiting[-1]].text] == token.text:
            places[waiting.pop()] = at
    return places


def spaced(tokens: Sequence[Token]) -> str:
    """The tokens on one line, with one space wherever the source had any."""
    gaps = ["", *(" " if after.start > before.end else "" for before, after in pairwise(tokens))]
    return "".join(gap + token.text for gap, token in zip(gaps, tokens, strict=False))
