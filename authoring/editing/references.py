"""Concepts and facts are referred to by name, so a rename has to reach every text that names them."""

from collections.abc import Iterable, Mapping

from authoring.content.models import Condition
from authoring.history.recorder import Recorder
from ranking.chatscript.editing import rename_references
from ranking.concepts import concept_key
from ranking.responses.slots import rename_slots
from ranking.responses.vocabulary import name_key


class Renaming:
    """New names by old ones."""

    def __init__(self, concepts: Mapping[str, str] | None = None, facts: Mapping[str, str] | None = None) -> None:
        self._concepts = {concept_key(old): new for old, new in (concepts or {}).items()}
        self._facts = {name_key(old): new for old, new in (facts or {}).items()}
        self._references = {f"~{old}": f"~{new}" for old, new in self._concepts.items()}
        self._references |= {f"${old}": f"${name_key(new)}" for old, new in self._facts.items()}

    def pattern(self, source: str) -> str:
        return rename_references(source, self._references) if self._references else source

    def member(self, member: str) -> str:
        """A concept's member, or a fact's value: either may be `~name`."""
        return self._references.get(member.lower(), member) if member.startswith("~") else member

    def members(self, members: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(map(self.member, members)))

    def focus(self, names: Iterable[str]) -> list[str]:
        return [self._concepts.get(name.lower(), name) for name in names]

    def text(self, text: str) -> str:
        return rename_slots(text, self._facts) if self._facts else text

    def fact(self, name: str) -> str:
        return self._facts.get(name_key(name), name)


def follow_rename(changes: Recorder, renaming: Renaming) -> None:
    character = changes.character
    changes.update_each(
        (row, {"members": renaming.members(row.members), "exclusions": renaming.members(row.exclusions)})
        for row in character.concepts.all()
    )
    changes.update_each((q, {"pattern": renaming.pattern(q.pattern)}) for q in character.questions.exclude(pattern=""))
    changes.update_each((row, {"value": renaming.member(row.value)}) for row in character.facts.all())
    changes.update_each(
        (row, {"text": renaming.text(row.text), "focus": renaming.focus(row.focus)})
        for row in character.responses.all()
    )
    conditions = Condition.objects.filter(response__character=character).exclude(fact="")
    changes.update_each((row, {"fact": renaming.fact(row.fact)}) for row in conditions)
