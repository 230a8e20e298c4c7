"""What an import tells the author: what it could not carry over, and where."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

NoticeKind = Literal["syntax", "file", "script", "rule", "answer", "pattern", "sample", "concept", "table"]


class ChatScriptError(ValueError):
    """The upload cannot be imported. The message is for the author."""


@dataclass(frozen=True, slots=True, order=True)
class Notice:
    file: str
    line: int
    column: int
    kind: NoticeKind
    cause: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}, column {self.column}: {self.cause}"


class Source:
    """One uploaded file."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def notice(self, offset: int, kind: NoticeKind, cause: str) -> Notice:
        line = self.line(offset)
        return Notice(self.path, line, offset - self._line_starts[line - 1] + 1, kind, cause)


def quoted(text: str) -> str:
    """Users' text for a message, kept short."""
    text = " ".join(text[:200].split())
    return f"“{text if len(text) <= 70 else text[:69] + '…'}”"
