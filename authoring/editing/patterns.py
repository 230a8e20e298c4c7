"""A question's pattern, how it fares on the logged turns, and the questions that it follows."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from django.contrib.auth.models import User

from authoring.base.clashes import edited_fields
from authoring.base.errors import Refusal
from authoring.base.wording import checked_prose, quoted
from authoring.content.hierarchy import Hierarchy
from authoring.content.models import Alternative, Question, Rejoinder
from authoring.dialogues.models import Annotation, Turn
from authoring.dialogues.verdicts import verdicts
from authoring.editing.rows import current
from authoring.history.models import Action
from authoring.history.recorder import recording
from ranking.chatscript.editing import either, references_in
from ranking.chatscript.patterns import (
    MAX_PATTERN_LENGTH,
    PatternError,
    concepts_named,
    parse_pattern,
    unsupported_parts,
)
from ranking.chatscript.patternset import BUILT_IN_CONCEPTS, PatternSet

TURNS_TRIED = 10_000


@dataclass(slots=True)
class Trial:
    """Each counter has a text, with the question that it really asks if that is another one."""

    turns: int = 0
    right: Counter[tuple[str, str]] = field(default_factory=Counter)
    wrong: Counter[tuple[str, str]] = field(default_factory=Counter)
    missed: Counter[tuple[str, str]] = field(default_factory=Counter)
    unannotated: Counter[tuple[str, str]] = field(default_factory=Counter)
    wordings: dict[str, bool] = field(default_factory=dict)
    """Whether it matches the question's own text, and each variant."""
    warnings: list[str] = field(default_factory=list)


def set_pattern(question: Question, typed: Mapping[str, str], was: Mapping[str, str], *, by: User) -> Action | None:
    with recording(question.character, by, f"Changed the pattern of {quoted(question.text)}") as changes:
        question = current(question)
        if mine := edited_fields(typed, was, {"pattern": question.pattern}):
            if fault := _fault(typed["pattern"]):
                raise Refusal(fault)
            changes.update([question], pattern=checked_prose(mine["pattern"], "pattern", MAX_PATTERN_LENGTH))
    return changes.action


def joined_pattern(kept: Question, merged: Question) -> str:
    pattern = either([kept.pattern, merged.pattern])
    if kept.pattern and merged.pattern and (fault := _fault(pattern)):
        raise Refusal(
            f"The patterns of {quoted(kept.text)} and {quoted(merged.text)} cannot be joined. Mend or clear one, "
            f"then merge. {fault}"
        )
    return pattern


def _fault(pattern: str) -> str:
    try:
        parse_pattern(pattern)
    except PatternError as error:
        return str(error)
    return ""


def try_pattern(question: Question, pattern: str) -> Trial:
    """On the newest logged turns. Raises `PatternError`."""
    character, parsed = question.character, parse_pattern(pattern)
    hierarchy, facts = Hierarchy(character), dict(character.facts.values_list("name", "value"))
    named = concepts_named(parsed)
    unknown = [f"~{name}" for name in hierarchy.undefined(named) if name not in BUILT_IN_CONCEPTS]
    known_facts = {f"${name.lower()}" for name in facts}
    unknown += sorted(name for name in references_in(pattern) - known_facts if name[0] == "$")
    trial = Trial(warnings=[f"{name} is not defined, so it counts as empty." for name in unknown])
    trial.warnings += [
        f"{part} needs the ChatScript engine, so it counts as false." for part in unsupported_parts(parsed)
    ]
    patterns = PatternSet([pattern], hierarchy.index([*named, *(v for v in facts.values() if v[:1] == "~")]), facts)
    turns = list(Turn.objects.of(character).order_by("-pk").values_list("pk", "text")[:TURNS_TRIED])
    wordings = [question.text, *question.variants.values_list("text", flat=True)]
    matches = {text: bool(patterns.match(text)) for text in {*wordings, *(text for _, text in turns)}}
    trial.turns, trial.wordings = len(turns), {text: matches[text] for text in wordings}
    settled = verdicts(Annotation.objects.of(character).filter(turn_id__gte=turns[-1][0] if turns else 0))
    names = dict(character.questions.values_list("pk", "text"))
    for pk, text in turns:
        verdict = settled.get(pk)
        if verdict and question.pk in verdict.question_ids:
            (trial.right if matches[text] else trial.missed)[text, ""] += 1
        elif matches[text] and verdict:
            trial.wrong[text, " + ".join(names.get(each, "") for each in verdict.question_ids) or "out of scope"] += 1
        elif matches[text]:
            trial.unannotated[text, ""] += 1
    return trial


def follow(question: Question, previous: Question, *, by: User) -> Action | None:
    if question == previous:
        raise Refusal("A question cannot follow itself. Pick another.")
    with recording(question.character, by, f"{quoted(question.text)} now follows {quoted(previous.text)}") as changes:
        if not question.follows.filter(previous=previous).exists():
            changes.add(Rejoinder(question=current(question), previous=current(previous)))
    return changes.action


def stop_following(question: Question, previous: Question, *, by: User) -> Action | None:
    summary = f"{quoted(question.text)} no longer follows {quoted(previous.text)}"
    with recording(question.character, by, summary) as changes:
        changes.delete(question.follows.filter(previous=previous))
    return changes.action


def stop_counting(question: Question, item: Question, *, by: User) -> Action | None:
    summary = f"{quoted(question.text)} no longer earns {quoted(item.text)} on the checklist"
    with recording(question.character, by, summary, revises=False) as changes:
        changes.delete(Alternative.objects.filter(question=question, counts_as=item))
    return changes.action
