"""What a text is about, in a bank's terms."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Frame:
    """Each field holds names of the bank's entries, in the order of the text."""

    subjects: tuple[str, ...] = ()
    """Everything but body parts and people. "Pain in your chest" is the one subject, chest pain."""
    sites: tuple[str, ...] = ()
    people: tuple[str, ...] = ()
    aspects: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()
    """The subjects that went into a larger one: pain, for chest pain."""

    @classmethod
    def join(cls, frames: Iterable["Frame"]) -> "Frame":
        rows = [(each.subjects, each.sites, each.people, each.aspects, each.parts) for each in frames]
        return cls(*(tuple(dict.fromkeys(name for names in own for name in names)) for own in zip(*rows, strict=True)))

    @property
    def named(self) -> tuple[str, ...]:
        return (*self.subjects, *self.sites, *self.people)
