"""The tokeniser that scripts and typed patterns share."""

import re
from typing import Literal, NamedTuple, cast

Kind = Literal["word", "string", "open", "close", "sample"]
CLOSERS = {"(": ")", "[": "]", "{": "}", "<<": ">>"}

_TOKEN = re.compile(
    r"""
      \#\#<<(?s:.*?)(?:\#\#>>[^\n]*|\Z)
    | (?P<sample>\#![^\n]*)
    | \#(?![A-Z]+_[A-Z_]+\b|\w+\))[^\n]*        # A comment, unless it names one of the engine's constants.
    | (?P<string>\^"(?:[^"\\]|\\(?s:.)){0,4000}+"|\^?"(?:[^"\\\n]|\\.){0,20000}+")
    | (?P<open>[(\[{])
    | (?P<close>[)\]}])
    | (?P<word>(?:\\\S|(?!\^")[^\s()\[\]{}"\ufeff])++|[^\s\ufeff])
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
    return inner[1:-1] if len(inner) > 1 and inner[0] == inner[-1] == '"' else text
