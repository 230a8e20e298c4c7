"""Edits in an exported question sheet."""

from collections.abc import Sequence

from authoring.base.errors import at
from authoring.base.grouping import grouped
from authoring.base.wording import MADE_NAME_LIMIT, checked, checked_prose, checked_question, key_of, quoted
from authoring.content.models import Question, Response, ResponseClass, Topic, Variant
from authoring.editing.answers import add_responses, give_own_classes, part_from_class
from authoring.editing.questions import rename_question
from authoring.editing.rows import ensure_named
from authoring.editing.variants import create_variants
from authoring.exchange.edits.merge import ThreeWay
from authoring.exchange.stamps import ExportedRow


def edit_questions(merge: ThreeWay, rows: Sequence[ExportedRow]) -> list[Question]:
    """Returns the questions that the rows stand for."""
    index, found = merge.content.questions, []
    by_question = grouped((row.reference, row) for row in rows)
    answer_edits = {uid: {_answer_edit(row) for row in group} for uid, group in by_question.items()}
    for uid, group in by_question.items():
        if (question := index.by_uid.get(uid)) is None:
            name = quoted(group[0].cells.get("question", ""))
            merge.leave(group[0], f"{name} has been deleted here. To add it again, clear the “row_id” of its rows")
            continue
        found.append(question)
        for column in ("question", "topic", "class"):
            _keep_first_edit(merge, group, column)
        for row in (row for row in group if row.edits):
            with at(row.place):
                _edit_variant(merge, row, question)
                if question.uid == uid:
                    _edit_text(merge, row, question)
                    _edit_topic(merge, row, question)
                    _edit_class(merge, row, question)
                    _edit_answer(merge, row, question, answer_edits)
                elif row.edits.keys() - {"variant"}:
                    merge.leave(row, f"its question has since been merged into {quoted(question.text)}")
    return found


def _keep_first_edit(merge: ThreeWay, group: Sequence[ExportedRow], column: str) -> None:
    """A question's text, topic and class stand on each of its rows. Changing any one of them is enough."""
    editing = [row for row in group if column in row.edits and not _moves_variant(merge, row, column)]
    for row in editing[1:]:
        if row.edits.pop(column) != editing[0].edits[column]:
            merge.leave(row, f"an earlier row gives this question another “{column}”")


def _moves_variant(merge: ThreeWay, row: ExportedRow, column: str = "question") -> Question | None:
    """The other question that a row with a variant now names."""
    named = merge.content.questions.find(row.edits.get("question", "")) if column == "question" else None
    is_other = named and named.uid != row.reference and named.key == key_of(row.edits["question"])
    return named if is_other and row.held["variant"] else None


def _edit_text(merge: ThreeWay, row: ExportedRow, question: Question) -> None:
    if _moves_variant(merge, row) or not merge.is_due(row, "question", question.text):
        return
    text = row.edits["question"]
    if not text:
        merge.leave(row, "a question needs a text. Delete a question on its page")
    elif merge.character.questions.worded(text).exclude(pk=question.pk).exists():
        merge.leave(row, f"there is already a question {quoted(text)}. Merge the two on the Questions page")
    else:
        merge.outcome.replace("question", question.text, question.text, text)
        merge.content.renamed[question.text] = checked_question(text)
        rename_question(merge.changes, question, checked_question(text))
        merge.content.questions.extend([question])


def _edit_topic(merge: ThreeWay, row: ExportedRow, question: Question) -> None:
    if "topic" in row.edits and merge.takes(row, "topic", str(question.topic or ""), "topic", question.text):
        name = row.edits["topic"] and checked(row.edits["topic"], "topic")
        topic = ensure_named(merge.changes, Topic, [name]).get(key_of(name))
        merge.changes.update([question], topic_id=topic and topic.pk)
        if topic and topic.name != name:
            merge.changes.update([topic], name=name)


def _edit_class(merge: ThreeWay, row: ExportedRow, question: Question) -> None:
    if "class" not in row.edits:
        return
    now = merge.character.response_classes.filter(pk=question.response_class_id or 0).first()
    # An export leaves the cell empty where the class is just the question's own.
    is_implied = not now or (
        not (row.held["class"] and row.edits["class"]) and now.key == question.key and now.questions.count() == 1
    )
    if not merge.takes(row, "class", "" if is_implied else str(now), "response class", question.text):
        return
    name = row.edits["class"] and checked(row.edits["class"], "class", MADE_NAME_LIMIT)
    if existing := merge.character.response_classes.filter(key=key_of(name)).exclude(pk=now.pk if now else 0).first():
        merge.changes.update([question], response_class_id=existing.pk)
        return
    # Under a new name, or none, the question goes on saying what it said.
    part_from_class(merge.changes, question)
    if name:
        merge.changes.update(
            ResponseClass.objects.filter(pk=question.response_class_id or 0), name=name, key=key_of(name)
        )


def _edit_variant(merge: ThreeWay, row: ExportedRow, question: Question) -> None:
    target = _moves_variant(merge, row) or question
    if "variant" not in row.edits and target == question:
        return
    texts = [checked(line, "variant") for line in row.cells.get("variant", "").splitlines() if key_of(line)]
    variant = next((each for each in question.variants.all() if merge.digest(each.text) == row.held["variant"]), None)
    if variant is None and row.held["variant"]:
        if texts and not target.variants.filter(key=key_of(texts[0])).exists():
            merge.leave(row, "its variant has been changed, moved or deleted here since the export")
        return
    if variant:
        _replace_variant(merge, variant, texts[0] if texts else "", target)
    merge.outcome.added["variant"] += len(added := create_variants(merge.changes, target, texts[bool(variant) :]))
    if texts and not variant and not added and key_of(texts[0]) == target.key:
        merge.leave(row, "a question’s own text is already one of its wordings")


def _replace_variant(merge: ThreeWay, variant: Variant, text: str, target: Question) -> None:
    if not text or target.variants.filter(key=key_of(text)).exclude(pk=variant.pk).exists():
        merge.outcome.remove("variant", [variant.text])
        merge.changes.delete([variant])
    elif (text, target.pk) != (variant.text, variant.question_id):
        moved = f", under {target.text}" if target.pk != variant.question_id else ""
        merge.outcome.replace("variant", variant.question.text, variant.text, text + moved)
        merge.changes.update([variant], text=text, key=key_of(text), question_id=target.pk, overlap_accepted=False)


def _answer_edit(row: ExportedRow) -> tuple[str, str] | None:
    return (row.held["answer"], row.edits["answer"]) if "answer" in row.edits else None


def _edit_answer(
    merge: ThreeWay, row: ExportedRow, question: Question, edits: dict[str, set[tuple[str, str] | None]]
) -> None:
    if (edit := _answer_edit(row)) is None:
        return
    held, text = edit[0], checked_prose(edit[1], "answer")

    def responses() -> dict[str, Response]:
        said = merge.character.responses.filter(response_class=question.response_class_id or 0)
        return {merge.digest(each.text): each for each in said.reverse()}

    before = responses()
    if (held and held not in before) or (not held and merge.digest(text) in before):
        if text and merge.digest(text) not in before:
            merge.leave(row, "its answer has been changed here since the export")
        return
    sharing = merge.character.questions.filter(response_class=question.response_class_id or 0)
    if not all(edit in edits.get(uid, ()) for uid in sharing.values_list("uid", flat=True)):
        part_from_class(merge.changes, question)
    if not held:
        give_own_classes(merge.changes, [question])
        assert question.response_class_id
        merge.outcome.added["answer"] += len(add_responses(merge.changes, {question.response_class_id: [text]}))
    elif text:
        merge.outcome.replace("answer", question.text, before[held].text, text)
        merge.changes.update([responses()[held]], text=text)
    else:
        merge.outcome.remove("answer", [before[held].text])
        merge.changes.delete([responses()[held]])
