"""A character's content as plain values. Every format reads into a `Package`, and writes from one."""

from dataclasses import dataclass, field
from datetime import datetime
from operator import attrgetter

from authoring.dialogues.logs import Log
from authoring.dialogues.verdicts import agreed
from authoring.exchange.scripts.station import Entry
from authoring.exchange.stamps import ExportedRow
from ranking.chatscript.notices import Notice
from ranking.corpus import BankEntry, Concept, Question, Response


@dataclass(frozen=True, slots=True)
class Label:
    """An annotation. With no questions, the turn is out of scope."""

    questions: tuple[str, ...] = ()
    response: str = ""
    author: str = ""
    created: datetime | None = None
    overruled: bool = False


@dataclass(frozen=True, slots=True)
class LoggedTurn:
    text: str
    labels: tuple[Label, ...] = ()
    focus: tuple[str, ...] | None = None
    known: tuple[str, ...] | None = None
    kept_out: bool = False
    log: Log | None = None
    row: int = 0

    @property
    def agreed_label(self) -> Label | None:
        return agreed([label for label in self.labels if not label.overruled], attrgetter("questions", "response"))


@dataclass(frozen=True, slots=True)
class LoggedDialogue:
    name: str
    turns: tuple[LoggedTurn, ...]
    learner: str = ""
    started: datetime | None = None
    finished: datetime | None = None
    row: int = 0
    """The id of its row, on its way into a sheet."""


@dataclass(frozen=True, slots=True)
class ChecklistEntry:
    question: str
    section: str = ""
    weight: float = 1
    alternatives: tuple[str, ...] = ()
    """Other questions that earn it."""
    critical: bool = False
    why: str = ""


@dataclass(frozen=True, slots=True)
class StageEntry:
    stage: str
    name: str
    synonyms: tuple[str, ...] = ()
    finding: str = ""
    weight: float = 1
    critical: bool = False
    why: str = ""
    within: int | None = None
    picture: str = ""
    """A JPEG, in base 64."""


@dataclass(frozen=True, slots=True)
class ScriptPassage:
    """A row of `stations.Passage`."""

    kind: str
    text: str
    heading: str = ""
    label: str = ""
    words: str = ""
    flag: str = ""
    question: str = ""
    weight: float = 1
    part: int = 0


@dataclass(slots=True)
class Package:
    description: str = ""
    error_rate: float | None = None
    retrains_itself: bool = False
    questions: list[Question] = field(default_factory=list)
    answers: dict[str, list[str]] = field(default_factory=dict)
    """Reply texts by question, from formats that do not name their responses."""
    responses: list[Response] = field(default_factory=list)
    concepts: list[Concept] = field(default_factory=list)
    replacements: dict[str, str] = field(default_factory=dict)
    facts: dict[str, str] = field(default_factory=dict)
    pinned_checks: dict[str, list[str]] = field(default_factory=dict)
    former_names: dict[str, list[str]] = field(default_factory=dict)
    merged_ids: dict[str, list[str]] = field(default_factory=dict)
    """For each question, the lasting ids of those that were merged into it."""
    accepted_overlaps: dict[str, list[str]] = field(default_factory=dict)
    kept_apart: dict[str, list[str]] = field(default_factory=dict)
    checklist: list[ChecklistEntry] = field(default_factory=list)
    stages: list[StageEntry] = field(default_factory=list)
    dialogues: list[LoggedDialogue] = field(default_factory=list)
    bank: str = ""
    bank_additions: list[BankEntry] = field(default_factory=list)
    passages: list[ScriptPassage] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class BotImport:
    """What a ChatScript project holds besides one bot's content."""

    bot: str
    bots: tuple[str, ...]
    counts: dict[str, int]
    notices: tuple[Notice, ...]
    sources: dict[str, str]

    @property
    def other_bots(self) -> list[str]:
        return [name for name in self.bots if name != self.bot]


@dataclass(slots=True)
class Reading:
    """What one file, or one project, holds."""

    source: str
    package: Package
    notices: list[str] = field(default_factory=list)
    """What was passed over or understood in a particular way, each with its place."""
    station: list[Entry] = field(default_factory=list, kw_only=True)
    """The entries of a station script."""
    places: dict[str, str] = field(default_factory=dict)
    """Where each response is first referred to, for the error if it does not exist."""
    bot_import: BotImport | None = None
    exported: list[ExportedRow] = field(default_factory=list)
    """Rows that this character exported. They are not in the package: only what was edited in them counts."""

    @property
    def size(self) -> int:
        """About how many rows importing it may write."""
        package = self.package
        turns = sum(1 + len(turn.labels) for dialogue in package.dialogues for turn in dialogue.turns)
        wordings = sum(1 + len(question.variants) for question in package.questions)
        others = (package.answers, package.responses, package.concepts, package.facts, package.replacements)
        return turns + wordings + sum(map(len, others)) + sum(len(row.edits) for row in self.exported)
