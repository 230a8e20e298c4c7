"""What a turn's standing annotations come to."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import TypeVar

from authoring.dialogues.models import Annotation, AnnotationQuerySet

Vote = TypeVar("Vote")


@dataclass(frozen=True, slots=True)
class Verdict:
    question_ids: tuple[int, ...]
    """Empty for a turn that is out of scope."""
    response_id: int | None = None

    def agrees_with(self, other: "Verdict") -> bool:
        return agreed([self, other], _choices) is not None


_choices = attrgetter("question_ids", "response_id")


def agreed(votes: Sequence[Vote], choices: Callable[[Vote], tuple[Iterable[object], object]]) -> Vote | None:
    """The vote that speaks for all, or None if they disagree. `choices` gives a vote's questions and its response.

    The questions' order does not matter, and picking no response disagrees with nobody's pick.
    """
    chosen = list(map(choices, votes))
    if len({frozenset(asked) for asked, _ in chosen}) != 1 or len({picked for _, picked in chosen if picked}) > 1:
        return None
    return max(votes, key=lambda vote: bool(choices(vote)[1]))


def question_ids(first: int | None, second: int | None) -> tuple[int, ...]:
    return tuple(dict.fromkeys(pk for pk in (first, second) if pk))


def question_columns(ids: Iterable[int]) -> dict[str, int | None]:
    """The reverse of `question_ids`."""
    first, second, *_ = [*dict.fromkeys(ids), None, None]
    return {"question_id": first, "second_question_id": second}


def verdict_of(row: Annotation) -> Verdict:
    return Verdict(question_ids(row.question_id, row.second_question_id), row.response_id)


def verdicts(annotations: AnnotationQuerySet) -> dict[int, Verdict | None]:
    """The verdict of each annotated turn, by the turn's id, or None while its annotators disagree."""
    votes = defaultdict(list)
    rows = annotations.standing().values_list("turn_id", "question_id", "second_question_id", "response_id")
    for turn_id, first, second, response_id in rows:
        votes[turn_id].append(Verdict(question_ids(first, second), response_id))
    return {turn_id: cast[0] if len(cast) == 1 else agreed(cast, _choices) for turn_id, cast in votes.items()}
