"""Finds and removes what a learner has left in a character's history."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from authoring.base.grouping import grouped
from authoring.base.wording import bare, key_of
from authoring.content.models import Character, PinnedCheck, Variant
from authoring.dialogues.models import Turn
from authoring.history.models import Step

DIALOGUES, TURNS, ANNOTATIONS = "dialogues.dialogue", "dialogues.turn", "dialogues.annotation"
LEARNERS, ALSO_ASKED = "dialogues.learner", "dialogues.alsoasked"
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

    def find_deleted_rows(self, character: Character, living: Sequence[Turn]) -> list[tuple[str, datetime]]:
        """Add the rows that only the history still holds, and return their turns' texts and times.

        An import that was undone may hold the same interview again, under the same name.
        """
        said = {(key_of(turn.dialogue.learner_name), turn.position, turn.text) for turn in living}
        names = {pk: key_of(row["name"]) for pk, row in _states(character, LEARNERS) if "name" in row}
        deleted = grouped((row["dialogue_id"], row) for _, row in _states(character, TURNS) if "dialogue_id" in row)
        for pk, row in _states(character, DIALOGUES):
            name = names.get(row.get("learner_id") or 0)
            if name and deleted[pk] and all((name, turn["position"], turn["text"]) in said for turn in deleted[pk]):
                self.ids[DIALOGUES].add(pk)
                self.ids[LEARNERS].add(row["learner_id"])
        turns = [turn for pk in self.ids[DIALOGUES] for turn in deleted[pk]]
        self.ids[TURNS] |= {turn["id"] for turn in turns}
        for table, column, parent in ((ANNOTATIONS, "turn_id", TURNS), (ALSO_ASKED, "annotation_id", ANNOTATIONS)):
            self.ids[table] |= {pk for pk, row in _states(character, table) if row.get(column) in self.ids[parent]}
        return [(turn["text"], datetime.fromisoformat(turn["created"])) for turn in turns]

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
                taught |= step.table in (ANNOTATIONS, VARIANTS, CHECKS, "stations.bankaddition")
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
