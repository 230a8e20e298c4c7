"""The simple case of responses: a question's answer is what is said when it is first asked."""

from collections.abc import Iterable, Mapping, Sequence

from authoring.base.grouping import grouped
from authoring.base.rows import among
from authoring.base.wording import key_of
from authoring.content.models import Character, Condition, Question, Response, ResponseClass
from authoring.content.names import unused_names
from authoring.content.replies import first_reply
from authoring.editing.rows import ensure_named
from authoring.history.recorder import Recorder

INTENTION_AND_TAGS = ("topic", "focus", "speech_act", "grounding_act", "attributes", "tags")


def responses_of(question: Question) -> list[Response]:
    said = Response.objects.filter(response_class=question.response_class_id or 0)
    return list(said.prefetch_related("conditions__question"))


def answer_of(question: Question) -> Response | None:
    return first_reply(responses_of(question))


def answers_by_class(character: Character) -> dict[int, list[Response]]:
    """The unconditional responses of each class, by the class's id."""
    return grouped((row.response_class_id, row) for row in character.responses.filter(conditions__isnull=True))


def give_own_classes(changes: Recorder, questions: Iterable[Question]) -> None:
    """Give each question that has no response class a new one, named after it."""
    taken = set(changes.character.response_classes.values_list("key", flat=True))
    names = {}
    for question in questions:
        if question.response_class_id is None:
            names[question] = next(unused_names(question.text, taken)) if question.key in taken else question.text
            taken.add(key_of(names[question]))
    classes = ensure_named(changes, ResponseClass, names.values())
    changes.update_each((q, {"response_class_id": classes[key_of(name)].pk}) for q, name in names.items())


def add_responses(changes: Recorder, texts: Mapping[int, Sequence[str]]) -> list[Response]:
    """Add plain responses, given by the id of their class."""
    character = changes.character
    taken = set(character.responses.values_list("key", flat=True))
    rows = []
    for response_class in among(character.response_classes.all(), "pk", texts):
        for text, name in zip(texts[response_class.pk], unused_names(response_class.name, taken), strict=False):
            taken.add(key := key_of(name))
            rows.append(Response(character=character, response_class=response_class, name=name, key=key, text=text))
    return changes.create(rows)


def write_answer(changes: Recorder, question: Question, text: str) -> None:
    if answer := answer_of(question):
        if text:
            changes.update([answer], text=text)
        else:
            changes.delete([answer])
    elif text:
        give_own_classes(changes, [question])
        assert question.response_class_id
        add_responses(changes, {question.response_class_id: [text]})


def drop_own_classes(changes: Recorder, deleted: Iterable[Question]) -> None:
    """Delete the classes that were named after deleted questions, unless another question leads to them."""
    unused = changes.character.response_classes.filter(questions__isnull=True)
    changes.delete(among(unused, "key", [question.key for question in deleted]))


def part_from_class(changes: Recorder, question: Question) -> None:
    """Give a question a class that no other has, with a copy of every response that it had, and their conditions."""
    character, shared = changes.character, question.response_class_id or 0
    if character.questions.filter(response_class=shared).count() == 1:
        return
    originals = list(character.responses.filter(response_class=shared).prefetch_related("conditions"))
    changes.update([question], response_class_id=None)
    give_own_classes(changes, [question])
    assert question.response_class_id
    copies = add_responses(changes, {question.response_class_id: [each.text for each in originals]})
    for original, copy in zip(originals, copies, strict=True):
        changes.update([copy], **{name: getattr(original, name) for name in INTENTION_AND_TAGS})
        changes.create(
            Condition(response=copy, kind=each.kind, question_id=each.question_id, fact=each.fact, value=each.value)
            for each in original.conditions.all()
        )
