"""Adding and editing variants, and finding wordings that two questions share."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.contrib.auth.models import User

from authoring.base.clashes import edited_fields
from authoring.base.errors import Refusal
from authoring.base.rows import among
from authoring.base.wording import ENDINGS, bare, checked, counted, key_of, quoted
from authoring.content.models import Character, PinnedCheck, Question, Variant
from authoring.editing.rows import current
from authoring.history.models import Action
from authoring.history.recorder import Recorder, recording

_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,3}[.)])(?:\s+|$)")


def pasted_lines(text: str) -> list[str]:
    """One wording a line, without the bullets or numbers of a pasted list."""
    return [wording for line in text.splitlines() if key_of(wording := _BULLET.sub("", line))]


def create_variants(changes: Recorder, question: Question, texts: Iterable[str]) -> list[Variant]:
    """Wordings that the question already has are passed over."""
    known = {question.key, *question.variants.values_list("key", flat=True)}
    rows = []
    for text in texts:
        if (key := key_of(text)) not in known:
            known.add(key)
            rows.append(Variant(question=question, text=checked(text, "variant"), key=key))
    return changes.create(rows)


def add_variants(question: Question, texts: Iterable[str], *, by: User) -> Action | None:
    with recording(question.character, by) as changes:
        added = create_variants(changes, current(question), texts)
        what = quoted(added[0].text) if len(added) == 1 else counted(len(added), "variant")
        changes.summary = f"Added {what} to {quoted(question.text)}"
    return changes.action


def edit_variant(variant: Variant, typed: dict[str, str], was: dict[str, str], *, by: User) -> Action | None:
    text = checked(typed["variant"], "variant")
    with recording(variant.question.character, by, f"Changed {quoted(variant.text)} to {quoted(text)}") as changes:
        variant = current(variant)
        if edited_fields(typed, was, {"variant": variant.text}):
            if variant.question.variants.filter(key=key_of(text)).exclude(pk=variant.pk).exists():
                raise Refusal(f"This question already has the variant {quoted(text)}.")
            changes.update([variant], text=text, key=key_of(text), overlap_accepted=False)
    return changes.action


def delete_variants(character: Character, variants: Sequence[Variant], *, by: User) -> Action | None:
    what = quoted(variants[0].text) if len(variants) == 1 else counted(len(variants), "variant")
    with recording(character, by, f"Deleted {what}") as changes:
        changes.delete(variants)
    return changes.action


def accept_overlap(variant: Variant, *, by: User) -> Action | None:
    summary = f"Kept {quoted(variant.text)} under more than one question"
    with recording(variant.question.character, by, summary, revises=False) as changes:
        changes.update([variant], overlap_accepted=True)
    return changes.action


def pin_check(question: Question, text: str, *, by: User) -> Action | None:
    text = checked(text, "text to check")
    with recording(question.character, by, f"Pinned: {quoted(text)} must reach {quoted(question.text)}") as changes:
        if not question.pinned_checks.filter(text=text).exists():
            changes.add(PinnedCheck(question=current(question), text=text))
    return changes.action


def unpin_check(check: PinnedCheck, *, by: User) -> Action | None:
    with recording(check.question.character, by, f"Unpinned {quoted(check.text)}") as changes:
        changes.delete([check])
    return changes.action


def overlaps(question: Question, texts: Iterable[str]) -> dict[str, list[Question]]:
    """For each text that other questions have as a wording too, those questions."""
    stems = {text: bare(key_of(text)) for text in texts}
    keys = [stem + ending for stem in set(stems.values()) for ending in ENDINGS]
    others = Question.objects.filter(character=question.character_id).exclude(pk=question.pk)
    holders: dict[str, dict[int, Question]] = defaultdict(dict)
    for other in among(others, "key", keys):
        holders[bare(other.key)][other.pk] = other
    for variant in among(Variant.objects.filter(question__in=others).select_related("question"), "key", keys):
        holders[bare(variant.key)][variant.question_id] = variant.question
    return {text: list(holders[stem].values()) for text, stem in stems.items() if stem in holders}


def overlapping_question_ids(character: Character) -> set[int]:
    """The questions that have a shared wording which nobody has accepted yet."""
    holders = defaultdict(set)
    variants = Variant.objects.filter(question__character=character)
    wordings = list(variants.values_list("key", "question_id", "overlap_accepted"))
    for key, pk in [*(row[:2] for row in wordings), *character.questions.values_list("key", "pk")]:
        holders[bare(key)].add(pk)
    return {pk for key, pk, accepted in wordings if not accepted and len(holders[bare(key)]) > 1}
