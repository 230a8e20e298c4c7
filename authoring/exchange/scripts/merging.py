"""Brings a script into a character: lines become questions and responses, and the rest is kept beside them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from authoring.assessment.models import ChecklistItem
from authoring.base.wording import checked_prose, checked_question, counted, key_of, quoted
from authoring.content.models import Question, Topic
from authoring.dialogues.models import Annotation
from authoring.editing.answers import add_responses, answer_of, drop_own_classes, give_own_classes, write_answer
from authoring.editing.questions import rename_question
from authoring.editing.rows import ensure_named
from authoring.exchange.content_merger import ContentMerger
from authoring.exchange.scripts.planning import Plan, PlannedEntry, plan_import
from authoring.exchange.scripts.station import Entry
from authoring.stations.models import KEPT_KINDS, Passage
from authoring.stations.values import UNSPOKEN_FLAGS, bank_for
from ranking.responses.slots import escape_braces
from ranking.responses.vocabulary import name_key
from ranking.text import words_of

_FLAG_NOTICES = {
    "converted": "{text} is put in the first person: {words}",
    "terse": "{text} is a note, and is said as it stands. Put it in the patient’s words.",
    "third person": "{text} is in the third person, and is not said until you put it in the patient’s words.",
}


def merge_station(content: ContentMerger, entries: Sequence[Entry]) -> None:
    plan = plan_import(content.character, entries)
    _merge_lines(content, plan)
    _merge_briefing(content, [entry for entry in entries if entry.role == "briefing"])
    _merge_kept(content, plan)
    _merge_marks(content, plan)
    _drop_lines(content, plan)
    if not plan.revised:
        content.outcome.notices.append(
            "This script lacks most of the earlier one, so it adds to it, and removes nothing."
        )


def _merge_lines(content: ContentMerger, plan: Plan) -> None:
    changes, outcome = content.changes, content.outcome
    for step in plan.lines:
        if step.row and key_of(step.question) != step.row.key:
            outcome.replace("question", step.row.text, step.row.text, step.question)
            row = content.questions.by_id[step.row.pk]
            rename_question(changes, row, checked_question(step.question))
            content.questions.extend([row])
    content.ensure_questions(step.question for step in plan.lines)
    by_question: dict[Question, list[PlannedEntry]] = {}
    for step in plan.lines:
        by_question.setdefault(content.questions[step.question], []).append(step)
    moved = {row: step.entry.heading for row, (step, *_) in by_question.items() if _has_new_heading(step)}
    topics = ensure_named(changes, Topic, moved.values())
    changes.update_each((row, {"topic_id": topics[key_of(heading)].pk}) for row, heading in moved.items())
    _write_answers(content, by_question)
    new, updates = [], []
    for row, steps in by_question.items():
        for step in steps:
            values = _columns(plan, step) | {"question_id": row.pk}
            if step.earlier and step.earlier.part not in plan.revised:
                values |= {"part": step.earlier.part, "position": step.earlier.position}
            if step.earlier and step.earlier.is_relabelled and step.answer == step.before:
                values["label"] = step.earlier.label
            if step.earlier and step.answer == step.before:
                values["flag"] = step.earlier.flag
            if step.earlier:
                outcome.changed["label"] += (step.earlier.label, step.earlier.heading) != (
                    values["label"],
                    values["heading"],
                )
                updates.append((step.earlier, values))
            else:
                new.append(Passage(character=content.character, **values))
            if step.entry.flag and (not step.earlier or step.answer != step.before):
                notice = _FLAG_NOTICES[step.entry.flag]
                outcome.notices.append(notice.format(text=quoted(step.entry.text), words=quoted(step.entry.words)))
    changes.update_each(updates)
    changes.create(new)


def _has_new_heading(step: PlannedEntry) -> bool:
    return bool(step.entry.heading) and (not step.earlier or step.earlier.heading != step.entry.heading)


def _write_answers(content: ContentMerger, by_question: dict[Question, list[PlannedEntry]]) -> None:
    """Lines that answer one question are said together."""
    changes, outcome, new = content.changes, content.outcome, {}
    for row, steps in by_question.items():
        before = steps[0].before
        if all(step.answer == before for step in steps):
            continue
        texts = [step.answer if len(steps) == 1 else escape_braces(step.entry.words) for step in steps]
        text = checked_prose(" ".join(dict.fromkeys(filter(None, texts))), "answer")
        if before and text != before:
            outcome.replace("answer", row.text, before, text)
            write_answer(changes, row, text)
        elif text != before:
            new[row] = text, steps[0].entry
    give_own_classes(changes, new)
    by_class = {row.response_class_id or 0: pair for row, pair in new.items()}
    responses = add_responses(changes, {pk: [text] for pk, (text, _) in by_class.items()})
    lines = (by_class[response.response_class_id][1] for response in responses)
    changes.update_each(
        (response, {"topic": line.subject, "focus": [name_key(line.aspect)] if line.aspect else []})
        for response, line in zip(responses, lines, strict=True)
    )
    outcome.added["answer"] += len(responses)


def _columns(plan: Plan, step: PlannedEntry) -> dict[str, Any]:
    entry = step.entry
    return {
        "part": plan.part,
        "position": step.position,
        "kind": entry.role,
        "heading": entry.heading,
        "label": entry.label,
        "text": entry.text,
        "words": entry.words,
        "flag": entry.flag if entry.flag in UNSPOKEN_FLAGS else "",
    }


def briefing_of(entries: Sequence[Entry]) -> str:
    lines, heading = [], ""
    for entry in entries:
        if entry.role == "briefing":
            lines += [f"{entry.heading}:"] if entry.heading not in ("", heading) else []
            lines.append(f"{entry.label}: {entry.text}" if entry.label else entry.text)
            heading = entry.heading
    return "\n".join(lines)


def _merge_briefing(content: ContentMerger, entries: Sequence[Entry]) -> None:
    changes, character = content.changes, content.character
    text, earlier = checked_prose(briefing_of(entries), "briefing"), character.passages.filter(kind="briefing").first()
    if not text or (earlier and earlier.text == text):
        return
    if _bare_words(text) != _bare_words(character.description):
        if character.description:
            content.outcome.replace("briefing", "what learners read first", character.description, text)
        else:
            content.outcome.added["briefing"] += 1
        changes.update([character], description=text)
    changes.delete([earlier] if earlier else [])
    changes.add(Passage(character=character, kind="briefing", text=text))


def _bare_words(text: str) -> list[str]:
    return [word for word in words_of(text) if not word.isdigit() or len(word) > 1]


def _merge_kept(content: ContentMerger, plan: Plan) -> None:
    """A passage that an author has edited here is known by its old text as well as its new."""
    earlier = list(content.character.passages.filter(kind__in=KEPT_KINDS))
    new, updates = [], []
    for step in (step for step in plan.steps if step.entry.role in KEPT_KINDS):
        entry, values = step.entry, _columns(plan, step)
        if same := next((row for row in earlier if _is_same(row, entry)), None):
            earlier.remove(same)
            follows = ("kind", "position", "heading", *(["label"] if entry.text in (same.text, same.words) else []))
            updates.append((same, {name: values[name] for name in follows}))
        else:
            new.append(Passage(character=content.character, **values))
    content.changes.update_each(updates)
    content.outcome.added["unspoken passage"] += len(content.changes.create(new))
    for kind, count in Counter(Passage.Kind(row.kind).label for row in new if row.kind != "title").items():
        content.outcome.notices.append(f"{kind}: {counted(count, 'passage')} kept, and never said.")
    gone = [row for row in earlier if row.part in plan.revised]
    content.outcome.remove("unspoken passage", [str(row) for row in gone])
    content.changes.delete(gone)


def _is_same(row: Passage, entry: Entry) -> bool:
    return not {entry.text, f"{entry.label}: {entry.text}"}.isdisjoint((row.text, row.words))


def _merge_marks(content: ContentMerger, plan: Plan) -> None:
    """Only what the mark scheme has changed since the last import reaches the checklist."""
    changes, outcome, character = content.changes, content.outcome, content.character
    marks = [step for step in plan.steps if step.entry.role == "mark"]
    denial = bank_for(character).replies["(deny)"] if marks else ""
    for row in content.ensure_questions(each.question for step in marks for each in step.earned if each.is_new):
        write_answer(changes, row, denial)
        outcome.notices.append(f"The mark scheme asks {quoted(row.text)}, and no line answers it. The patient says no.")
    rows = []
    for step in marks:
        values = _columns(plan, step) | {"character": character}
        shares: list[tuple[Question | None, float]] = [
            (content.questions[each.question], each.weight) for each in step.earned
        ]
        rows += [
            Passage(**values, question=row, weight=weight) for row, weight in shares or [(None, step.entry.weight)]
        ]
        if not shares:
            outcome.notices.append(
                f"No question earns the mark {quoted(step.entry.text)}. It is kept, to mark by hand."
            )
    earlier = list(character.passages.filter(kind="mark", part__in=plan.revised))
    was, now = _items(earlier), _items(rows)
    items = {item.question_id: item for item in ChecklistItem.objects.filter(question__character=character)}
    for pk, (section, weight) in now.items():
        if was.get(pk) != (section, weight) and pk not in items:
            changes.add(ChecklistItem(question_id=pk, section=section, weight=weight))
            outcome.added["checklist item"] += 1
        elif was.get(pk) != (section, weight) and (items[pk].section, items[pk].weight) != (section, weight):
            outcome.replace("checklist item", str(items[pk].question), items[pk].shown_weight, f"{weight:g}")
            changes.update([items[pk]], section=section, weight=weight)
    gone = [item for pk, item in items.items() if pk in was and pk not in now]
    outcome.remove("checklist item", [str(item.question) for item in gone])
    changes.delete(gone)
    if [(row.text, row.question_id, row.weight) for row in earlier] != [
        (r.text, r.question_id, r.weight) for r in rows
    ]:
        changes.delete(earlier)
        changes.create(rows)


def _items(marks: Sequence[Passage]) -> dict[int, tuple[str, float]]:
    items: dict[int, tuple[str, float]] = {}
    for mark in marks:
        if mark.question_id:
            section, weight = items.get(mark.question_id, (mark.heading, 0))
            items[mark.question_id] = section, round(weight + mark.weight, 2)
    return items


def _drop_lines(content: ContentMerger, plan: Plan) -> None:
    """A question that people have worked on stays, with no answer."""
    changes, outcome = content.changes, content.outcome
    denial = bank_for(content.character).replies["(deny)"]
    changes.delete(plan.dropped)
    for row in {content.questions.by_id[passage.question_id or 0]: None for passage in plan.dropped}:
        answer = answer_of(row)
        is_denied_mark = answer and answer.text == denial and row.passages.filter(kind="mark").exists()
        if is_denied_mark or row.passages.filter(kind="line").exists():
            continue
        has_work = row.variants.exists() or Annotation.objects.asking(row).exists()
        if has_work or ChecklistItem.objects.filter(question=row).exists():
            if answer:
                outcome.remove("answer", [answer.text])
                changes.delete([answer])
            outcome.kept.append(
                f"{quoted(row.text)} has left the script. It keeps its wordings and marks, but no answer."
            )
        else:
            outcome.remove("question", [row.text])
            changes.delete([row])
            drop_own_classes(changes, [row])
            content.questions.forget(row.text)
