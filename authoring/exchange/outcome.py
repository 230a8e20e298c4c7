"""What an import changed, or would change."""

from collections import Counter
from dataclasses import dataclass, field

from authoring.content.wording import counted
from authoring.history.models import Action


@dataclass
class Outcome:
    added: Counter[str] = field(default_factory=Counter)
    changed: Counter[str] = field(default_factory=Counter)
    new_questions: list[str] = field(default_factory=list)
    replaced: list[tuple[str, str, str]] = field(default_factory=list)
    """What is overwritten: its description, the value before, and the value after."""
    notices: list[str] = field(default_factory=list)
    action: Action | None = None

    @property
    def is_empty(self) -> bool:
        return not +self.added and not +self.changed

    @property
    def additions(self) -> list[str]:
        return [counted(count, noun) for noun, count in (+self.added).items()]

    @property
    def changes(self) -> list[str]:
        return [counted(count, noun) for noun, count in (+self.changed).items()]

    @property
    def summary(self) -> str:
        parts = (("added", self.additions), ("changed", self.changes))
        return "; ".join(f"{verb} {', '.join(things)}" for verb, things in parts if things) or "nothing new"

    def replace(self, noun: str, name: str, before: object, after: object) -> None:
        self.changed[noun] += 1
        self.replaced.append((f"{noun.capitalize()}: {name}", str(before), str(after)))
