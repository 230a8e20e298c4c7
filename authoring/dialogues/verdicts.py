"""What a turn's standing annotations come to."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

from authoring.dialogues.models import Annotation, AnnotationQuerySet


@dataclass(frozen=True, slots=True)
class Verdict:
    question_ids: tuple[int, ...]
    """Empty for a turn that is out of scope."""
    response_id: int | None = None

    def agrees_with(self, other: "Verdict") -> bool:
        """Picking no response disagrees with nobody's pick."""
        same_questions = set(self.question_ids) == set(other.question_ids)
        return same_questions and len({self.response_id, other.response_id} - {None}) < 2


def question_ids(first: int | None, second: int | None) -> tuple[int, ...]:
    return tuple(dict.fromkeys(pk for pk in (first, second) if pk))


def verdict_of(row: Annotation) -> Verdict:
    return Verdict(question_ids(row.question_id, row.second_question_id), row.response_id)


def verdicts(annotations: AnnotationQuerySet) -> dict[int, Verdict | None]:
    """The verdict of each annotated turn, by the turn's id, or None while its annotators disagree."""
    votes = defaultdict(list)
    rows = annotations.standing().values_list("turn_id", "question_id", "second_question_id", "response_id")
    for turn_id, first, second, response_id in rows:
        votes[turn_id].append(Verdict(question_ids(first, second), response_id))
    return {turn_id: cast[0] if len(cast) == 1 else _agreed(cast) for turn_id, cast in votes.items()}


def _agreed(votes: list[Verdict]) -> Verdict | None:
    if all(one.agrees_with(other) for one, other in combinations(votes, 2)):
        return max(votes, key=lambda vote: vote.response_id is not None)
    return None
