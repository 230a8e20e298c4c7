"""Works out which of a character's questions each line of a script is, before anything is changed."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from authoring.base.wording import key_of, one_line
from authoring.content.models import Character, Question, Response
from authoring.content.names import QuestionIndex
from authoring.editing.answers import answers_by_class
from authoring.exchange.scripts.checklist import Earned, MarkMatcher
from authoring.exchange.scripts.station import Entry
from authoring.stations.models import KEPT_KINDS, Passage
from authoring.stations.values import UNSPOKEN_FLAGS, bank_for
from ranking.responses.slots import escape_braces, fill_slots

_LIKENESSES: tuple[Callable[[Entry | Passage], tuple[str, ...]], ...] = (
    lambda line: (line.label, line.heading, line.text),
    lambda line: (line.label, line.heading),
    lambda line: (line.text,),
    lambda line: (line.label,),
)
"""The ways to know a line again in a revised script, surest first. The first part must not be empty."""


@dataclass(slots=True)
class PlannedEntry:
    """What becomes of one entry."""

    entry: Entry
    position: int
    row: Question | None = None
    earlier: Passage | None = None
    question: str = ""
    answer: str = ""
    """The response's text after the import. An author's edit stands, unless the script has changed that line too."""
    before: str = ""
    earned: list[Earned] = field(default_factory=list)

    @property
    def words(self) -> str:
        """The answer as a script would have it."""
        return self.entry.words if self.answer == escape_braces(self.entry.words) else self.answer

    @property
    def is_flagged(self) -> bool:
        flag = self.earlier.flag if self.earlier and self.answer == self.before else self.entry.flag
        return flag in UNSPOKEN_FLAGS and self.words == self.entry.words


@dataclass(slots=True)
class Plan:
    steps: list[PlannedEntry]
    dropped: list[Passage]
    """The lines of the earlier script that this one lacks."""
    revised: list[int]
    """The earlier scripts' parts of which this one has at least half the lines. With none, it only adds."""
    part: int

    @property
    def lines(self) -> list[PlannedEntry]:
        return [step for step in self.steps if step.entry.role == "line"]


def plan_import(character: Character, entries: Sequence[Entry]) -> Plan:
    index = QuestionIndex(character)
    earlier = {passage.pk: passage for passage in character.passages.filter(kind="line")}
    sizes = Counter(passage.part for passage in earlier.values())
    plan = Plan([PlannedEntry(entry, place) for place, entry in enumerate(entries)], [], [], 0)
    _find_rows(plan.lines, index, earlier)
    lacking = Counter(passage.part for passage in earlier.values())
    plan.revised = [part for part, size in sizes.items() if 2 * lacking[part] <= size] if sizes else [0]
    plan.dropped = [passage for passage in earlier.values() if passage.part in plan.revised]
    plan.part = min(plan.revised) if plan.revised else max(character.passages.values_list("part", flat=True)) + 1
    answers, facts = answers_by_class(character), dict(character.facts.values_list("name", "value"))
    for step in plan.lines:
        current = answers[step.row.response_class_id or 0] if step.row else []
        _settle(step, index, next(iter(current), None), facts)
    if marks := [step for step in plan.steps if step.entry.role == "mark"]:
        matcher = MarkMatcher(
            bank_for(character),
            [(step.question, step.entry) for step in plan.lines],
            [question.text for question in index.by_id.values()],
            [entry.text for entry in entries if entry.role in (*KEPT_KINDS, "briefing")],
        )
        for step in marks:
            step.earned = matcher.earned_by(step.entry)
    return plan


def _find_rows(steps: list[PlannedEntry], index: QuestionIndex, earlier: dict[int, Passage]) -> None:
    """Each passage that is found again is taken out of `earlier`."""

    def take(step: PlannedEntry, row: Question, passage: Passage | None = None) -> None:
        passage = passage or next((each for each in earlier.values() if each.question_id == row.pk), None)
        step.row, step.earlier = row, earlier.pop(passage.pk) if passage else None

    for step in steps:
        if step.entry.question and (row := index.find(step.entry.question)):
            take(step, row)
    for likeness in _LIKENESSES:
        waiting: dict[Hashable, list[Passage]] = {}
        for passage in earlier.values():
            waiting.setdefault(tuple(map(key_of, likeness(passage))), []).append(passage)
        for step in steps:
            key = tuple(map(key_of, likeness(step.entry)))
            if not step.row and key[0] and waiting.get(key):
                passage = waiting[key].pop(0)
                take(step, index.by_id[passage.question_id or 0], passage)
    taken = {step.row for step in steps}
    for step in steps:
        row = None if step.row or step.entry.question else index.find(step.entry.suggested)
        if row and row not in taken:
            take(step, row)


def _settle(step: PlannedEntry, index: QuestionIndex, answer: Response | None, facts: dict[str, str]) -> None:
    entry, earlier = step.entry, step.earlier
    if step.row:
        step.question = entry.question if entry.question and not index.find(entry.question) else step.row.text
    elif entry.question or not index.find(entry.suggested):
        step.question = entry.question or entry.suggested
    else:
        step.question = f"{entry.suggested} ({entry.label or ' '.join(entry.text.split()[:6])})"
    step.before = answer.text if answer else ""
    is_as_before = earlier and (earlier.text, earlier.words) == (entry.text, entry.words)
    is_as_said = one_line(fill_slots(step.before, facts)) == entry.words
    step.answer = step.before if is_as_before or is_as_said else escape_braces(entry.words)
