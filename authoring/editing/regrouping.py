"""Moving wordings between questions: move, split and merge."""

from collections.abc import Collection, Sequence
from typing import Any

from django.contrib.auth.models import User

from authoring.base.errors import Refusal
from authoring.base.rows import among, batches
from authoring.base.wording import counted, key_of, quoted
from authoring.content.models import Alternative, FormerName, Merge, Question, Rejoinder, Response, Variant
from authoring.dialogues.models import Annotation
from authoring.editing.answers import drop_own_classes
from authoring.editing.patterns import joined_pattern
from authoring.editing.questions import create_question
from authoring.editing.relabelling import drop_repeats, replace_questions
from authoring.editing.rows import current
from authoring.editing.variants import create_variants
from authoring.history.models import Action
from authoring.history.recorder import Recorder, dependants_of, recording


def move_wordings(source: Question, texts: Collection[str], *, to: Question, by: User) -> Action | None:
    """Move the variants and annotated turns that have these texts."""
    if to == source:
        raise Refusal("They are already under that question. Pick another.")
    with recording(source.character, by, f"Moved {_named(texts)} to {quoted(to.text)}") as changes:
        _move(changes, source, texts, current(to))
    return changes.action


def file_wording(question: Question, text: str, *, by: User) -> Action | None:
    """Make the text a variant of this question, and of no other, unless an author has said that it belongs to both."""
    with recording(question.character, by) as changes:
        same = Variant.objects.filter(question__character=changes.character, key=key_of(text), overlap_accepted=False)
        elsewhere = list(same.exclude(question=question).select_related("question"))
        where = f"from {quoted(elsewhere[0].question.text)} to" if elsewhere else "to"
        changes.summary = f"{'Moved' if elsewhere else 'Added'} {quoted(text)} {where} {quoted(question.text)}"
        changes.delete(elsewhere)
        create_variants(changes, current(question), [text])
    return changes.action


def split_question(source: Question, texts: Collection[str], text: str, *, by: User) -> tuple[Question, Action | None]:
    """Make a new question on the same topic, and move some wordings to it."""
    with recording(source.character, by, f"Split {quoted(text)} from {quoted(source.text)}") as changes:
        question = create_question(changes, text, source.topic_id)
        _move(changes, source, texts, question)
    return question, changes.action


def merge_questions(
    sources: Sequence[Question], *, into: Question, by: User, replies_of: Question | None = None
) -> Action | None:
    """All that pointed at the sources points at `into`. It keeps its own replies, or takes `replies_of` one of them."""
    sources = [source for source in sources if source != into]
    if not sources:
        raise Refusal("A question cannot be merged into itself. Pick another.")
    what = quoted(sources[0].text) if len(sources) == 1 else counted(len(sources), "question")
    with recording(into.character, by, f"Merged {what} into {quoted(into.text)}") as changes:
        into = current(into)
        if replies_of and replies_of != into:
            changes.update([into], response_class_id=current(replies_of).response_class_id)
        for source in sources:
            _merge(changes, current(source), into)
        drop_own_classes(changes, [*sources, into] if replies_of else sources)
        changes.delete(Rejoinder.objects.filter(question=into, previous=into))
        changes.delete(Alternative.objects.filter(question=into, counts_as=into))
        drop_repeats(changes, into)
    return changes.action


def _merge(changes: Recorder, source: Question, into: Question) -> None:
    _move_variants(changes, list(source.variants.all()), into)
    create_variants(changes, into, [source.text])
    for relation, rows in dependants_of(Question, [source.pk]):
        changes.update(
            [row for row in rows if not _joins_twin(changes, row, into)], **{relation.field.attname: into.pk}
        )
    changes.add(FormerName(question=into, key=source.key))
    changes.add(Merge(question=into, uid=source.uid))
    if source.response_class_id and not Response.objects.filter(response_class=into.response_class_id).exists():
        changes.update([into], response_class_id=source.response_class_id)
    changes.update([into], topic_id=into.topic_id or source.topic_id, pattern=joined_pattern(into, source))
    changes.delete([source])


def _joins_twin(changes: Recorder, row: Any, into: Question) -> bool:
    """A list, such as a checklist, holds a question once. Its rows say how two of them become one."""
    if twin := hasattr(row, "twin_under") and row.twin_under(into):
        changes.update([twin], **twin.absorbing(row))
    return bool(twin)


def _move(changes: Recorder, source: Question, texts: Collection[str], to: Question) -> None:
    keys = set(map(key_of, texts))
    _move_variants(changes, among(source.variants.all(), "key", keys), to)
    labels = Annotation.objects.standing().asking(source)
    moved = [pk for pk, text in labels.values_list("pk", "turn__text") if key_of(text) in keys]
    for batch in batches(Annotation.objects.all(), "pk", moved):
        replace_questions(changes, batch, {source.pk: to.pk})


def _move_variants(changes: Recorder, variants: list[Variant], to: Question) -> None:
    known = {to.key, *to.variants.values_list("key", flat=True)}
    changes.delete(variant for variant in variants if variant.key in known)
    changes.update((variant for variant in variants if variant.key not in known), question_id=to.pk)


def _named(texts: Collection[str]) -> str:
    return quoted(next(iter(texts))) if len(texts) == 1 else counted(len(texts), "wording")
