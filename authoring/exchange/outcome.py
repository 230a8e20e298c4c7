"""What an import changed, or would change."""

import hashlib
import json
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from authoring.base.wording import counted
from ranking.chatscript.notices import Notice


@dataclass
class Outcome:
    added: Counter[str] = field(default_factory=Counter)
    changed: Counter[str] = field(default_factory=Counter)
    removed: Counter[str] = field(default_factory=Counter)
    new_questions: list[str] = field(default_factory=list)
    replaced: list[tuple[str, str, str]] = field(default_factory=list)
    """What is overwritten: its description, the value before, and the value after."""
    gone: list[str] = field(default_factory=list)
    """Each thing that is removed."""
    kept: list[str] = field(default_factory=list)
    """Where the authors' work stands against a change in the file."""
    notices: list[str] = field(default_factory=list)
    located: list[Notice] = field(default_factory=list)
    """What the ChatScript reader could not carry over."""
    disputes: int = 0
    """How many of the file's labels differ from what a person has said here."""
    action: Any = None
    """The `Action` in the history, once the import is real."""

    @property
    def digest(self) -> str:
        """Equal for two imports that do the same."""
        effects = [sorted((+counts).items()) for counts in (self.added, self.changed, self.removed)]
        return hashlib.sha256(json.dumps([effects, self.new_questions, self.replaced, self.gone]).encode()).hexdigest()

    @property
    def is_empty(self) -> bool:
        return not self.added + self.changed + self.removed

    @property
    def every_notice(self) -> list[str]:
        return [*map(str, self.located), *self.notices, *self.kept]

    @property
    def additions(self) -> list[str]:
        return [counted(count, noun) for noun, count in (+self.added).items()]

    @property
    def changes(self) -> list[str]:
        return [counted(count, noun) for noun, count in (+self.changed).items()]

    @property
    def removals(self) -> list[str]:
        return [counted(count, noun) for noun, count in (+self.removed).items()]

    @property
    def summary(self) -> str:
        parts = (("added", self.additions), ("changed", self.changes), ("removed", self.removals))
        return "; ".join(f"{verb} {', '.join(things)}" for verb, things in parts if things) or "nothing new"

    def replace(self, noun: str, name: str, before: object, after: object) -> None:
        self.changed[noun] += 1
        self.replaced.append((f"{noun.capitalize()}: {name}", str(before), str(after)))

    def remove(self, noun: str, names: list[str]) -> None:
        self.removed[noun] += len(names)
        self.gone += [f"{noun.capitalize()}: {name}" for name in names]
