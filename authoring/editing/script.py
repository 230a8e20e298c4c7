"""Editing a whole case on one page: its briefing, its lines, and the passages that are never said."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import Max

from authoring.base.clashes import edited_fields
from authoring.base.errors import Clash, Refusal
from authoring.base.wording import (
    NAME_LIMIT,
    checked,
    checked_prose,
    checked_question,
    counted,
    key_of,
    one_line,
    quoted,
)
from authoring.content.models import Character, Question, Topic
from authoring.editing.answers import answer_of, answers_by_class, write_answer
from authoring.editing.questions import create_question, rename_question
from authoring.editing.rows import ensure_named
from authoring.history.models import Action
from authoring.history.recorder import Recorder, recording
from authoring.stations.models import KEPT_KINDS, Passage
from authoring.stations.values import bank_for
from ranking.bank import Gap, Line, describe_lines
from ranking.responses.slots import escape_braces
from ranking.responses.vocabulary import name_key

OTHER_HEADING = "Other history"


@dataclass(frozen=True, slots=True)
class ScriptLine:
    question: Question
    answer: str
    passage: Passage | None
    other_replies: int
    """How many more responses the question leads to."""

    @property
    def flag(self) -> str:
        """It goes when the words are changed, on whichever page."""
        return self.passage.flag if self.passage and self.answer == escape_braces(self.passage.words) else ""


def script_lines(character: Character) -> list[ScriptLine]:
    """Every question, in the script's order. One that was added later stands last under its topic."""
    passages = {row.question_id: row for row in character.passages.filter(kind="line").reverse()}
    in_order = sorted(passages.values(), key=lambda row: (row.part, row.position))
    places = {row.question_id: place for place, row in enumerate(in_order)}
    answers = answers_by_class(character)
    counts = Counter(character.responses.values_list("response_class", flat=True))
    topics: dict[int | None, list[ScriptLine]] = {}
    questions = character.questions.select_related("topic")
    for row in sorted(questions, key=lambda row: places.get(row.pk, len(places))):
        answer = next((each.text for each in answers[row.response_class_id or 0]), "")
        line = ScriptLine(row, answer, passages.get(row.pk), counts[row.response_class_id or 0] - bool(answer))
        topics.setdefault(row.topic_id, []).append(line)
    return [line for lines in topics.values() for line in lines]


def script_fields(character: Character) -> dict[str, str]:
    """What the page's form shows, by field name."""
    fields = {"briefing": character.description}
    for line in script_lines(character):
        fields |= {f"question-{line.question.pk}": line.question.text, f"answer-{line.question.pk}": line.answer}
        fields |= {f"label-{line.passage.pk}": line.passage.label} if line.passage else {}
    return fields | {f"passage-{row.pk}": str(row) for row in character.passages.filter(kind__in=KEPT_KINDS)}


def edit_script(
    character: Character, typed: Mapping[str, str], was: Mapping[str, str], *, settled: int | None = None, by: User
) -> Action | None:
    """Save the fields that were changed. `settled` is a flagged passage whose words the author lets stand."""
    with recording(character, by) as changes:
        character.refresh_from_db()
        mine = _edited(typed, was, script_fields(character))
        changed: dict[str, None] = {}
        for name, text in mine.items():
            part, _, pk = name.partition("-")
            changed[_save_field(changes, part, int(pk or 0), text)] = None
        if passage := character.passages.filter(pk=settled or 0).first():
            changes.update([passage], flag="")
            changed[quoted(str(passage.question))] = None
        what = next(iter(changed)) if len(changed) == 1 else counted(len(changed), "part")
        changes.summary = f"Changed {what} in the script"
    return changes.action


def _edited(typed: Mapping[str, str], was: Mapping[str, str], current: Mapping[str, str]) -> dict[str, str]:
    for name in typed.keys() - current.keys():
        if typed[name] != was[name]:
            raise Clash(
                f"Someone has deleted or merged the line {quoted(was[name])}, so your change to it cannot be saved. "
                "Save again to keep your other changes.",
                {name: typed[name]},
            )
    try:
        return edited_fields({name: text for name, text in typed.items() if name in current}, was, current)
    except Clash as clash:
        theirs = "; ".join(f"{quoted(was[name])} is now {quoted(now, 2_000)}" for name, now in clash.current.items())
        message = f"Someone else changed this while you were editing: {theirs}. Your text is still here."
        raise Clash(f"{message} Save again to replace theirs, which stays in the history.", clash.current) from None


def _save_field(changes: Recorder, part: str, pk: int, text: str) -> str:
    """Returns what the history calls it."""
    character = changes.character
    if part == "briefing":
        changes.update([character], description=checked_prose(text, "briefing"))
        return "the briefing"
    if part in ("label", "passage"):
        passage = character.passages.get(pk=pk)
        if part == "label":
            changes.update([passage], label=text and checked(text, "label", NAME_LIMIT), is_relabelled=True)
        elif text:
            changes.update([passage], words=one_line(checked_prose(text, "passage")))
        else:
            changes.delete([passage])
        return quoted(str(passage.question or passage))
    question = character.questions.get(pk=pk)
    if part == "question":
        rename_question(changes, question, checked_question(text))
    else:
        write_answer(changes, question, checked_prose(text, "answer"))
        changes.question_ids.add(pk)
    return quoted(question.text)


def add_line(character: Character, heading: str, label: str, words: str, *, by: User) -> Action | None:
    with recording(character, by) as changes:
        [question] = write_lines(changes, [Line(heading, label, words)])
        changes.summary = f"Added the line {quoted(question)}"
    return changes.action


def write_lines(changes: Recorder, new: Sequence[Line]) -> list[str]:
    """Returns their questions, which the bank gives them unless a label is one."""
    new = [
        Line(each.heading, checked(each.label, "label or question", NAME_LIMIT), checked_prose(each.words, "line"))
        for each in new
    ]
    if not all(each.words for each in new):
        raise Refusal("Write what the patient says.")
    lines = [
        Line(str(each.question.topic or ""), each.passage.label if each.passage else each.question.text, each.answer)
        for each in script_lines(changes.character)
    ]
    questions = []
    for line, found in zip(new, describe_lines(bank_for(changes.character), [*lines, *new])[len(lines) :], strict=True):
        questions.append(line.label if line.label.endswith("?") else found.question)
        _add(changes, Gap(found.subject, found.aspect, questions[-1], denied=False), line.words, line.heading)
    return questions


def answer_gaps(character: Character, answers: Sequence[tuple[Gap, str]], *, by: User) -> Action | None:
    what = quoted(answers[0][0].question) if len(answers) == 1 else counted(len(answers), "question")
    with recording(character, by, f"Answered {what}") as changes:
        for gap, words in answers:
            alike = character.questions.filter(response_class__responses__topic=gap.subject, topic__isnull=False)
            beside = alike.last() if gap.subject else None
            _add(changes, gap, checked_prose(words, "answer"), str(beside.topic) if beside else OTHER_HEADING)
    return changes.action


def _add(changes: Recorder, gap: Gap, words: str, heading: str) -> None:
    question = changes.character.questions.filter(key=key_of(gap.question)).first()
    if question and (answer := answer_of(question)):
        raise Refusal(f"{quoted(question.text)} already has the answer {quoted(answer.text)}. Change it in the script.")
    if not question:
        topics = ensure_named(changes, Topic, [checked(heading, "heading", NAME_LIMIT)] if heading.strip() else [])
        question = create_question(changes, gap.question, next((topic.pk for topic in topics.values()), None))
    write_answer(changes, question, words)
    focus = [name_key(gap.aspect)] if gap.aspect else []
    changes.update(filter(None, [answer_of(question)]), topic=one_line(gap.subject), focus=focus)


def add_passage(character: Character, kind: str, text: str, *, by: User) -> Action | None:
    if kind not in KEPT_KINDS or not (text := one_line(checked_prose(text, "passage"))):
        raise Refusal("Choose what kind of passage it is, and write its text.")
    with recording(character, by, f"Added the unspoken passage {quoted(text)}") as changes:
        # In a part of its own, which no revised script will remove.
        last = character.passages.aggregate(last=Max("part"))["last"] or 0
        changes.add(Passage(character=character, part=last + 1, kind=kind, text="", words=text))
    return changes.action
