"""What a turn's standing annotations come to."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, TypeVar

from authoring.base.grouping import grouped
from authoring.dialogues.models import AlsoAsked, Annotation, AnnotationQuerySet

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


def verdict_of(row: Annotation) -> Verdict:
    """Load many rows with `whole()`, or each costs a query."""
    return _verdict(row.question_id, [each.question_id for each in row.also_asked.all()], row.response_id)


def each_verdict(annotations: AnnotationQuerySet, *columns: str) -> Iterator[tuple[Any, ...]]:
    """Each annotation's verdict, followed by these columns of it. This is quicker than loading the rows."""
    further = grouped(AlsoAsked.objects.filter(annotation__in=annotations).values_list("annotation", "question"))
    for pk, first, response_id, *rest in annotations.values_list("pk", "question", "response", *columns):
        yield _verdict(first, further.get(pk, ()), response_id), *rest


def _verdict(first: int | None, others: Iterable[int], response_id: int | None) -> Verdict:
    return Verdict((first, *others) if first else (), response_id)


def verdicts(annotations: AnnotationQuerySet) -> dict[int, Verdict | None]:
    """The verdict of each annotated turn, by the turn's id, or None while its annotators disagree."""
    votes = grouped((turn_id, verdict) for verdict, turn_id in each_verdict(annotations.standing(), "turn"))
    return {turn_id: cast[0] if len(cast) == 1 else agreed(cast, _choices) for turn_id, cast in votes.items()}
