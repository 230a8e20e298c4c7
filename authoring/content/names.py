"""Finding rows by the names that people and sheets use for them, and questions by their lasting ids."""

from collections.abc import Collection, Iterable, Iterator
from itertools import count

from authoring.base.errors import Refusal
from authoring.base.wording import ENDINGS, bare, key_of, quoted
from authoring.content.models import Character, FormerName, Merge, Question


def unused_names(stem: str, taken: Collection[str]) -> Iterator[str]:
    """`stem #1`, `stem #2` and so on, less those whose key is taken."""
    return (name for number in count(1) if key_of(name := f"{stem} #{number}") not in taken)


class QuestionIndex:
    """A character's questions, by row id, by lasting id, and by their text today or before a rename or merge."""

    def __init__(self, character: Character) -> None:
        self.by_id = {question.pk: question for question in character.questions.all()}

        def leading(table: type[Merge | FormerName], column: str) -> dict[str, Question]:
            rows = table.objects.filter(question__character=character).order_by("pk").values_list(column, "question")
            return {name: self.by_id[pk] for name, pk in rows if pk in self.by_id}

        self.by_uid = leading(Merge, "uid")
        """The id of a question that was merged away gives the one that it went into."""
        self._by_key = leading(FormerName, "key")
        self._found: dict[str, Question] = {}
        self.extend(list(self.by_id.values()))

    def extend(self, questions: Iterable[Question]) -> None:
        for question in questions:
            self.by_id[question.pk] = self.by_uid[question.uid] = self._by_key[question.key] = question
        self._found.clear()

    def alias(self, text: str, question: Question) -> None:
        """For a file that knows a question by its id, and under a text that may since have passed to another."""
        self._by_key[key_of(text)] = question
        self._found.clear()

    def forget(self, text: str) -> None:
        del self._by_key[key_of(text)]
        self._found.clear()

    def find(self, text: str) -> Question | None:
        if text not in self._found and (question := self._by_key.get(key_of(text))):
            self._found[text] = question
        return self._found.get(text)

    def punctuated_otherwise(self, text: str) -> Question | None:
        stem = bare(key_of(text))
        return next(filter(None, (self._by_key.get(stem + ending) for ending in ENDINGS)), None) if stem else None

    def __getitem__(self, text: str) -> Question:
        """For what a person has typed, where closing punctuation makes no difference."""
        if question := self.find(text) or self.punctuated_otherwise(text):
            return question
        raise Refusal(f"There is no question {quoted(text)}. Pick one from the list.")
