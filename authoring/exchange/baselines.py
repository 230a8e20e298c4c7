"""What each ChatScript import read and made, kept so that the next one can tell what has changed."""

import base64
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pydantic import TypeAdapter

from authoring.content.models import Character
from authoring.exchange.models import Baseline
from authoring.exchange.package import Package
from authoring.history.recorder import Recorder
from ranking.chatscript.builds import is_script
from ranking.chatscript.writer import HEADING


@dataclass(slots=True)
class Imported:
    bot: str = ""
    sources: dict[str, str] = field(default_factory=dict)
    """The project's texts, so that one changed file can be read among the rest."""
    package: Package = field(default_factory=Package)
    ids: dict[str, dict[str, int]] = field(default_factory=dict)
    """For each table, the row that each of the package's keys became. The row may since have been renamed, or gone."""

    def extend(self, other: "Imported") -> None:
        """Files that were imported one at a time may come back together."""
        self.bot = other.bot or self.bot
        self.sources |= other.sources
        for name in ("questions", "responses", "concepts", "checklist"):
            getattr(self.package, name).extend(getattr(other.package, name))
        self.package.facts |= other.package.facts
        self.package.replacements |= other.package.replacements
        for table, ids in other.ids.items():
            self.ids.setdefault(table, {}).update(ids)


_JSON = TypeAdapter(Imported)


def file_name(path: str) -> str:
    return path.rpartition("/")[2].lower()


def _identities(texts: Mapping[str, str]) -> set[tuple[str, bool]]:
    """An export holds a whole character, so it is no new version of a script that has the same name."""
    return {(file_name(path), HEADING in text[:100]) for path, text in texts.items() if is_script(path)}


def earlier_import(character: Character | None, texts: Mapping[str, str]) -> tuple[Imported, list[Baseline]]:
    """The imports that had a script of one of these names, as one, and their rows."""
    names, found, rows = _identities(texts), Imported(), []
    for row in character.baselines.order_by("pk") if character else ():
        imported = _JSON.validate_json(zlib.decompress(base64.b64decode(row.packed)))
        if names & _identities(imported.sources):
            found.extend(imported)
            rows.append(row)
    return found, rows


def remember(changes: Recorder, imported: Imported, rows: Sequence[Baseline]) -> None:
    """It is part of the import's action, so undoing the import takes it back too."""
    packed = base64.b64encode(zlib.compress(_JSON.dump_json(imported, exclude_defaults=True), 3)).decode()
    changes.delete(rows[1:])
    if rows:
        changes.update(rows[:1], packed=packed)
    else:
        changes.add(Baseline(character=changes.character, packed=packed))
