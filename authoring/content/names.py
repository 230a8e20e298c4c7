"""Finding rows by the names that people, sheets and models use for them."""

from collections.abc import Collection, Iterable, Iterator
from copy import copy
from itertools import count
from typing import Self

from authoring.base.errors import Refusal
from authoring.base.wording import key_of, quoted
from authoring.content.models import Character, FormerName, Question


def unused_names(stem: str, taken: Collection[str]) -> Iterator[str]:
    """`stem #1`, `stem #2` and so on, less those whose key is taken."""
    return (name for number in count(1) if key_of(name := f"{stem} #{number}") not in taken)


class QuestionIndex:
    """A character's questions, by their text today or before a rename or merge."""

    def __init__(self, character: Character) -> None:
        self.by_id = {question.pk: question for question in character.questions.all()}
        former = FormerName.objects.filter(question__character=character).order_by("pk")
        rows = former.values_list("key", "question_id", "revision")
        self._former = [(key, self.by_id[pk], revision) for key, pk, revision in rows if pk in self.by_id]
        self._by_key = {key: question for key, question, _ in self._former}
        self._found: dict[str, Question] = {}
        self.extend(list(self.by_id.values()))

    def as_of(self, revision: int) -> Self:
        """The index for a model of that revision, whose names may have passed to other questions since."""
        then, since = copy(self), [row for row in reversed(self._former) if row[2] >= revision]
        then._by_key, then._found = self._by_key | {key: question for key, question, _ in since}, {}
        return then

    def extend(self, questions: Iterable[Question]) -> None:
        for question in questions:
            self.by_id[question.pk] = self._by_key[question.key] = question

    def find(self, text: str) -> Question | None:
        if text not in self._found and (question := self._by_key.get(key_of(text))):
            self._found[text] = question
        return self._found.get(text)

    def __getitem__(self, text: str) -> Question:
        if question := self.find(text):
            return question
        raise Refusal(f"There is no question {quoted(text)}. Pick one from the list.")
