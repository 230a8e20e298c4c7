"""Finds and removes what a learner has left in a character's history."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from authoring.base.grouping import grouped
from authoring.base.wording import bare, key_of
from authoring.content.models import Character, PinnedCheck, Variant
from authoring.history.models import Step

DIALOGUES, TURNS, ANNOTATIONS = "dialogues.dialogue", "dialogues.turn", "dialogues.annotation"
VARIANTS, CHECKS = "content.variant", "content.pinnedcheck"
QUOTED_AT_LEAST = 60


def wording(text: str) -> str:
    return bare(key_of(text))


@dataclass
class Traces:
    """A learner's rows, living or deleted, by table; and the wordings that were theirs alone."""

    ids: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    wordings: set[str] = field(default_factory=set)
    edited: set[str] = field(default_factory=set)
    """What variants with those wordings were edited into."""

    def find_deleted_dialogues(self, character: Character, learner: str) -> list[tuple[str, datetime]]:
        """Add the rows that only the history still holds, and return their turns' texts and times."""
        if learner:
            self.ids[DIALOGUES] |= {
                pk for pk, row in _states(character, DIALOGUES) if key_of(row.get("learner", "")) == key_of(learner)
            }
        turns = {pk: row for pk, row in _states(character, TURNS) if row.get("dialogue_id") in self.ids[DIALOGUES]}
        self.ids[TURNS] |= turns.keys()
        self.ids[ANNOTATIONS] |= {
            pk for pk, row in _states(character, ANNOTATIONS) if row.get("turn_id") in self.ids[TURNS]
        }
        return [(row["text"], datetime.fromisoformat(row["created"])) for row in turns.values()]

    def find_edited_wordings(self, character: Character, older: Collection[str]) -> None:
        """A variant that held the learner's words stays theirs, however it was edited. `older` wordings do not."""
        for table in (VARIANTS, CHECKS):
            texts = [(pk, wording(row["text"])) for pk, row in _states(character, table) if "text" in row]
            self.ids[table] |= {pk for pk, text in texts if text in self.wordings}
            self.edited |= {text for pk, text in texts if pk in self.ids[table] and text not in older}

    def scrub_history(self, character: Character) -> bool:
        """Say whether any row that is dropped was once something that a model could learn from."""
        taught = False
        for step in Step.objects.filter(action__character=character, table__in=list(self.ids)):
            kept = {pk: noted for pk, noted in step.rows.items() if int(pk) not in self.ids[step.table]}
            if len(kept) < len(step.rows):
                taught |= step.table in (ANNOTATIONS, VARIANTS, CHECKS)
                step.rows = kept
                step.save(update_fields=["rows"])
        if quotation := _quotations_of(self.wordings | self.edited):
            for pk, summary in character.actions.values_list("pk", "summary"):
                if (scrubbed := quotation.sub("“(erased)”", " ".join(summary.split()))) != " ".join(summary.split()):
                    character.actions.filter(pk=pk).update(summary=scrubbed)
        return taught


def earliest(texts: Iterable[tuple[str, datetime]]) -> dict[str, datetime]:
    """The first time of each wording."""
    return {key: min(times) for key, times in grouped((wording(text), when) for text, when in texts).items()}


def written_texts(character: Character) -> Iterator[tuple[str, datetime]]:
    """Each text that a variant or a pinned check has had, and since when."""
    # An import's action is dated after its turns, and its variants before them.
    made = dict(Variant.objects.filter(question__character=character).values_list("pk", "created"))
    for table, since in ((Variant, made), (PinnedCheck, {})):
        living = table.objects.filter(question__character=character)
        steps = Step.objects.filter(action__character=character, table=table._meta.label_lower)
        for kind, rows, when in steps.values_list("kind", "rows", "action__created"):
            for pk, noted in zip(map(int, rows), rows.values(), strict=True):
                since.setdefault(pk, when)
                if kind == Step.Kind.DELETED:
                    yield noted["text"], since[pk]
                elif kind == Step.Kind.UPDATED and "text" in noted[0]:
                    yield noted[0]["text"], since[pk]
                    since[pk] = when
        yield from ((text, since[pk]) for pk, text in living.values_list("pk", "text") if pk in since)


def _states(character: Character, table: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """The values that the history holds: of deleted rows, and from before and after updates."""
    steps = Step.objects.filter(action__character=character, table=table).exclude(kind=Step.Kind.CREATED)
    for rows in steps.values_list("rows", flat=True):
        for pk, noted in rows.items():
            yield from ((int(pk), state) for state in (noted if isinstance(noted, list) else [noted]))


def _quotations_of(wordings: Collection[str]) -> re.Pattern[str] | None:
    """A summary quotes a text as it was typed, and cuts a long one short."""

    def quoted(text: str) -> str:
        start = re.escape(text[:QUOTED_AT_LEAST]).replace("'", "['’]").replace("ss", "(?:ss|ß)")
        return start + (".{0,12}”" if len(text) > QUOTED_AT_LEAST else "[?.! …]*”")

    return re.compile(f"“(?:{'|'.join(map(quoted, wordings))})", re.IGNORECASE) if wordings else None
