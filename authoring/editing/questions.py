"""Adding, editing and deleting questions."""

from collections.abc import Sequence

from django.contrib.auth.models import User

from authoring.base.clashes import edited_fields
from authoring.base.errors import Refusal
from authoring.base.wording import NAME_LIMIT, checked, checked_prose, checked_question, counted, key_of, quoted
from authoring.content.models import Character, FormerName, Question, Topic
from authoring.dialogues.models import Annotation
from authoring.editing.answers import answer_of, drop_own_classes, write_answer
from authoring.editing.relabelling import replace_questions
from authoring.editing.rows import current, ensure_named
from authoring.history.models import Action
from authoring.history.recorder import Recorder, recording


def create_question(changes: Recorder, text: str, topic_id: int | None = None) -> Question:
    text = checked_question(text)
    _refuse_twin(changes.character, text)
    return changes.add(Question(character=changes.character, text=text, key=key_of(text), topic_id=topic_id))


def add_question(
    character: Character, text: str, *, answer: str = "", topic: str = "", by: User | None
) -> tuple[Question, Action | None]:
    with recording(character, by, f"Added the question {quoted(text)}") as changes:
        question = create_question(changes, text, _topic_id(changes, topic))
        write_answer(changes, question, checked_prose(answer, "answer"))
    return question, changes.action


def fields_of(question: Question) -> dict[str, str]:
    """What the question's form shows."""
    answer = answer_of(question)
    return {
        "question": question.text,
        "topic": question.topic.name if question.topic else "",
        "answer": answer.text if answer else "",
    }


def edit_question(question: Question, typed: dict[str, str], was: dict[str, str], *, by: User) -> Action | None:
    with recording(question.character, by) as changes:
        question = current(question)
        mine = edited_fields(typed, was, fields_of(question))
        what = " and ".join("wording" if name == "question" else name for name in mine)
        changes.summary = f"Changed the {what} of {quoted(question.text)}"
        if "question" in mine:
            rename_question(changes, question, checked_question(mine["question"]))
        if "topic" in mine:
            changes.update([question], topic_id=_topic_id(changes, mine["topic"]))
        if "answer" in mine:
            write_answer(changes, question, checked_prose(mine["answer"], "answer"))
            changes.question_ids.add(question.pk)
    return changes.action


def set_topic(character: Character, questions: Sequence[Question], topic: str, *, by: User) -> Action | None:
    place = f"to the topic {quoted(topic)}" if topic.strip() else "out of any topic"
    with recording(character, by, f"Moved {_named(questions)} {place}") as changes:
        changes.update(questions, topic_id=_topic_id(changes, topic))
    return changes.action


def delete_questions(character: Character, questions: Sequence[Question], *, by: User) -> Action | None:
    """Their variants go too, and their turns wait to be annotated again."""
    with recording(character, by, f"Deleted {_named(questions)}") as changes:
        _remove_questions(changes, questions)
        drop_own_classes(changes, questions)
    return changes.action


def _remove_questions(changes: Recorder, questions: Sequence[Question]) -> None:
    """A turn that asks one of them and another question goes on asking the other."""
    gone = dict.fromkeys(question.pk for question in questions)
    replace_questions(changes, Annotation.objects.of(changes.character).filter(also_asked__isnull=False), gone)
    changes.delete(questions)


def rename_question(changes: Recorder, question: Question, text: str) -> None:
    key = key_of(text)
    if key != question.key:
        _refuse_twin(changes.character, text, question.pk)
        changes.add(FormerName(question=question, key=question.key))
    classes = changes.character.response_classes
    if key == question.key or not classes.filter(key=key).exists():
        changes.update(classes.filter(pk=question.response_class_id or 0, key=question.key), name=text, key=key)
    changes.update([question], text=text, key=key)


def _refuse_twin(character: Character, text: str, renamed: int = 0) -> None:
    if twin := character.questions.worded(text).exclude(pk=renamed).first():
        raise Refusal(f"There is already a question {quoted(twin.text)}. Use that one, or word this one differently.")


def _topic_id(changes: Recorder, name: str) -> int | None:
    if not key_of(name):
        return None
    return ensure_named(changes, Topic, [checked(name, "topic", NAME_LIMIT)])[key_of(name)].pk


def _named(questions: Sequence[Question]) -> str:
    return quoted(questions[0].text) if len(questions) == 1 else counted(len(questions), "question")
