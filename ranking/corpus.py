"""Everything that a character is trained on, as one frozen value."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

CLARIFY_CLASS = "(clarify)"
FALLBACK_CLASS = "(fallback)"
DENY_PART_CLASS = "(deny-part)"
DEFAULT_ERROR_RATE = 0.05

ConditionKind = Literal["first_time", "asked_again", "after_question", "fact"]


@dataclass(frozen=True, slots=True)
class Question:
    """A canonical question. Its text counts as one of its wordings. Everything else refers to it by its `key`."""

    text: str
    variants: tuple[str, ...] = ()
    topic: str = ""
    response_class: str = ""
    pattern: str = ""
    follows: tuple[str, ...] = ()
    """The keys of questions that this one expects just before it, as a ChatScript rejoinder does."""
    id: str = ""
    """Lasts while the text is edited. It is never shown, and no result depends on what it is."""
    label: str = ""
    """What a script calls the line, such as "Onset" or "PMH". The script's heading is the `topic`."""

    @property
    def key(self) -> str:
        return self.id or self.text


@dataclass(frozen=True, slots=True)
class Concept:
    """A named set. `name` has no tilde; a member or exclusion is a word, a phrase, or `~name` for another concept."""

    name: str
    members: tuple[str, ...] = ()
    exclusions: tuple[str, ...] = ()
    named: bool = True
    """Whether its name is one of its words. That is false in ChatScript, where a name is only a handle."""


@dataclass(frozen=True, slots=True)
class BankEntry:
    """A subject, aspect or remark of a bank. In an extension, one that the bank has already adds to it."""

    kind: str
    """One of `ranking.bank.EXTENSIBLE_KINDS`."""
    name: str
    parent: str = ""
    """The broader subject."""
    names: tuple[str, ...] = ()
    """Other words for it."""
    wordings: tuple[str, ...] = ()
    says: str = ""
    """A remark's default reply, or the words, between commas, that a patient uses in giving an aspect."""


@dataclass(frozen=True, slots=True)
class Intention:
    topic: str = ""
    focus: tuple[str, ...] = ()
    speech_act: str = ""
    grounding_act: str = ""
    attributes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Condition:
    """What must hold for a response to be said.

    `subject` is the earlier question's key for `after_question`, and the fact's name for `fact`.
    A `fact` condition with no `value` holds whenever that fact is filled in.
    """

    kind: ConditionKind
    subject: str = ""
    value: str = ""


@dataclass(frozen=True, slots=True)
class Response:
    name: str
    response_class: str
    text: str
    intention: Intention = Intention()
    conditions: tuple[Condition, ...] = ()
    tags: tuple[str, ...] = ()
    """Emotion tags for an avatar. They are never shown to the learner."""


@dataclass(frozen=True, slots=True)
class Turn:
    """One thing said. With no `questions` and not `out_of_scope`, it is context and no training example."""

    text: str
    questions: tuple[str, ...] = ()
    """The keys of the questions that it asks."""
    out_of_scope: bool = False
    response: str = ""
    """The name of the right response, where a person chose one."""
    focus: tuple[str, ...] | None = None
    known: tuple[str, ...] | None = None
    """`focus` and `known` stand in for what is otherwise derived from the dialogue."""
    matched: tuple[str, ...] | None = None
    """The questions that an outside pattern matcher chose, to stand in for the character's own patterns."""


@dataclass(frozen=True, slots=True)
class Dialogue:
    name: str
    turns: tuple[Turn, ...]


@dataclass(frozen=True, slots=True)
class Corpus:
    questions: tuple[Question, ...]
    dialogues: tuple[Dialogue, ...] = ()
    responses: tuple[Response, ...] = ()
    concepts: tuple[Concept, ...] = ()
    replacements: Mapping[str, str] = field(default_factory=dict)
    """Words or phrases to read as others, as ChatScript's `replace:` does."""
    facts: Mapping[str, str] = field(default_factory=dict)
    error_rate: float = DEFAULT_ERROR_RATE
    """The share of its answers that the character may get wrong."""
    bank: str = ""
    """The name of the bank that it uses, if any."""
    bank_extension: tuple[BankEntry, ...] = ()
    withheld: tuple[str, ...] = ()
    """Texts that are never said, such as the diagnosis. What they mention is never denied."""

    @property
    def texts(self) -> dict[str, str]:
        """Each question's text, by its key."""
        return {question.key: question.text for question in self.questions}

    def with_ids(self, ids: Mapping[str, str]) -> "Corpus":
        """The same corpus under other ids, given by present key. A question that `ids` lacks is keyed by its text."""
        new_keys = {question.key: ids.get(question.key) or question.text for question in self.questions}

        def keys(old: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(new_keys.get(key, key) for key in old)

        def condition(old: Condition) -> Condition:
            return replace(old, subject=keys((old.subject,))[0]) if old.kind == "after_question" else old

        def turn(old: Turn) -> Turn:
            return replace(old, questions=keys(old.questions), matched=old.matched and keys(old.matched))

        return replace(
            self,
            questions=tuple(replace(q, id=ids.get(q.key, ""), follows=keys(q.follows)) for q in self.questions),
            dialogues=tuple(replace(each, turns=tuple(map(turn, each.turns))) for each in self.dialogues),
            responses=tuple(replace(r, conditions=tuple(map(condition, r.conditions))) for r in self.responses),
        )
