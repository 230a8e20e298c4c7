"""The three versions that a merge compares, in the names that the authors use today."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from authoring.base.wording import key_of, quoted
from authoring.content.models import Concept, Fact, Question, Replacement, Response, ResponseClass, Topic
from authoring.editing.references import Renaming
from authoring.exchange.baselines import Imported
from authoring.exchange.content_merger import ContentMerger
from authoring.exchange.package import Package
from ranking import corpus

TABLES: dict[str, Any] = {
    "question": Question,
    "topic": Topic,
    "class": ResponseClass,
    "response": Response,
    "concept": Concept,
    "fact": Fact,
    "replacement": Replacement,
}
Entries = dict[str, dict[str, Any]]


class Versions:
    """`old` and `new` hold each table's entries by their key in the file. `row` gives what the authors have."""

    def __init__(self, content: ContentMerger, earlier: Imported, package: Package, *, is_first: bool) -> None:
        self.content, self.changes, self.outcome = content, content.changes, content.outcome
        self.character, self.is_first, self._ids = content.character, is_first, earlier.ids
        self._rows = {noun: self._all(noun).in_bulk() for noun in TABLES} | {"question": content.questions.by_id}
        self.response_names: dict[str, str] = {}
        """The name that a new response was stored under, by its key in the file, where that is another."""
        self._coming = {key_of(q.text) for q in package.questions} - {key_of(q.text) for q in earlier.package.questions}
        self._renaming = Renaming(self._renamed("concept"), self._renamed("fact"))
        self.old, self.new = self._entries(earlier.package), self._entries(package)

    def row(self, noun: str, key: str) -> Any:
        """What an earlier import made of an entry, unless the authors have deleted or merged it."""
        return self._rows[noun].get(self._ids.get(noun, {}).get(key, 0))

    def question(self, text: str) -> Question | None:
        """The question that stands for this one today, after any rename or merge."""
        return self.row("question", key_of(text)) or self.content.questions.find(text)

    def added(self, noun: str) -> dict[str, Any]:
        return {key: entry for key, entry in self.new[noun].items() if key not in self.old[noun]}

    def changed(self, noun: str) -> Iterator[tuple[Any, Any, Any]]:
        """The old entry, the new one and the row, for each that the file has changed and the authors still have."""
        for key, new in self.new[noun].items():
            if (old := self.old[noun].get(key, new)) != new:
                if row := self.row(noun, key):
                    yield old, new, row
                else:
                    self.tell(f"The file has changed the {noun} {quoted(key)}, which stays deleted or merged.")

    def dropped(self, noun: str) -> list[tuple[Any, Any]]:
        """The old entry and the row, for each that the file no longer has and the authors still do."""
        gone = ((old, self.row(noun, key)) for key, old in self.old[noun].items() if key not in self.new[noun])
        return [(old, row) for old, row in gone if row]

    def takes(self, noun: str, name: str, old: object, new: object, ours: object) -> bool:
        """Whether the file's value replaces ours. When both have changed, ours stays, and the author is told."""
        if new in (old, ours):
            return False
        if ours == old:
            self.outcome.replace(noun, name, _shown(old), _shown(new))
        else:
            self.tell(f"Your {noun} for {quoted(name)} is kept. The file now has {quoted(_shown(new), 300)}.")
        return ours == old

    def remove(self, noun: str, rows: Iterable[Any]) -> None:
        doomed = list(rows)
        self.outcome.remove(noun, [getattr(row, "text", None) or str(row) for row in doomed])
        self.changes.delete(doomed)

    def keep(self, noun: str, row: object, reason: str = "it has been edited here") -> None:
        self.tell(f"The file no longer has the {noun} {quoted(str(row))}. It is kept, since {reason}.")

    def tell(self, notice: str) -> None:
        self.outcome.kept.append(notice)

    def ids(self) -> dict[str, dict[str, int]]:
        """Once the merge is done, the row of each new entry. A deleted row keeps its id, in case that is undone."""
        found: dict[str, dict[str, int]] = {}
        for noun in TABLES:
            by_key, earlier = dict(self._all(noun).values_list("key", "pk")), self._ids.get(noun, {})
            names = self.response_names if noun == "response" else {}
            found[noun] = {}
            for key in self.new[noun]:
                remade = key not in self.old[noun] or (noun in ("topic", "class") and not self.row(noun, key))
                pk = by_key.get(key_of(names.get(key, key))) if remade else None
                found[noun][key] = pk or earlier.get(key, 0)
        return found

    def _all(self, noun: str) -> Any:
        return TABLES[noun].objects.filter(character=self.character)

    def _renamed(self, noun: str) -> dict[str, str]:
        return {key: row.name for key in self._ids.get(noun, ()) if (row := self.row(noun, key)) and row.key != key}

    def _name(self, noun: str, name: str) -> str:
        return row.name if (row := self.row(noun, key_of(name))) else name

    def _texts(self, questions: Iterable[str]) -> tuple[str, ...]:
        """Without those that the authors have deleted."""
        today = (row.text if (row := self.question(q)) else q if key_of(q) in self._coming else "" for q in questions)
        return tuple(dict.fromkeys(filter(None, today)))

    def _entries(self, package: Package) -> Entries:
        renaming, questions, responses = self._renaming, package.questions, package.responses

        def pairs(values: Mapping[str, str]) -> dict[str, tuple[str, str]]:
            return {key_of(name): (name, renaming.member(value)) for name, value in values.items()}

        def names(texts: Iterable[str]) -> dict[str, str]:
            return {key_of(text): text for text in texts if text}

        return {
            "question": {key_of(entry.text): self._question(entry) for entry in questions},
            "topic": names(entry.topic for entry in questions),
            "class": names(entry.response_class for entry in [*questions, *responses]),  # type: ignore[attr-defined]
            "response": {key_of(entry.name): self._response(entry) for entry in responses},
            "concept": {
                key_of(entry.name): corpus.Concept(
                    entry.name,
                    tuple(renaming.members(entry.members)),
                    tuple(renaming.members(entry.exclusions)),
                    entry.named,
                )
                for entry in package.concepts
            },
            "fact": pairs(package.facts),
            "replacement": pairs(package.replacements),
            "checklist": {
                key_of(entry.question): replace(entry, question=texts[0], alternatives=self._texts(entry.alternatives))
                for entry in package.checklist
                if (texts := self._texts([entry.question]))
            },
        }

    def _question(self, entry: corpus.Question) -> corpus.Question:
        return replace(
            entry,
            topic=self._name("topic", entry.topic),
            response_class=self._name("class", entry.response_class),
            pattern=self._renaming.pattern(entry.pattern),
            follows=self._texts(entry.follows),
        )

    def _response(self, entry: corpus.Response) -> corpus.Response:
        def subject(condition: corpus.Condition) -> str:
            if condition.kind == "after_question":
                return "".join(self._texts([condition.subject]))
            return self._renaming.fact(condition.subject)

        return replace(
            entry,
            response_class=self._name("class", entry.response_class),
            text=self._renaming.text(entry.text),
            intention=replace(entry.intention, focus=tuple(self._renaming.focus(entry.intention.focus))),
            conditions=tuple(replace(condition, subject=subject(condition)) for condition in entry.conditions),
        )


def _shown(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
