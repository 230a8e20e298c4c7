"""A station script as plain values."""

from dataclasses import dataclass, field
from typing import Literal

Role = Literal["line", "title", "briefing", "direction", "finding", "diagnosis", "examiner", "mark", "note"]
Flag = Literal["", "converted", "terse", "third person"]

ANSWERS = "Answers the question"
"""The label under which a script names a line's question itself, as an exported one does."""
ONLY_IF_ASKED = "(only if asked)"


@dataclass(frozen=True, slots=True)
class Entry:
    """One thing in a script. Only a line is ever said."""

    role: Role
    text: str
    """As the script has it."""
    heading: str = ""
    label: str = ""
    words: str = ""
    """What the patient says. A line in the third person has none until an author gives them."""
    flag: Flag = ""
    question: str = ""
    """The question that the script, or its author, says that it answers or is earned by."""
    suggested: str = ""
    """The question that the bank gives a line."""
    subject: str = ""
    aspect: str = ""
    weight: float = 1
    """What a mark is worth."""


@dataclass(slots=True)
class Station:
    entries: list[Entry] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    @property
    def lines(self) -> list[Entry]:
        return self.of_role("line")

    def of_role(self, role: Role) -> list[Entry]:
        return [entry for entry in self.entries if entry.role == role]
