"""Where two annotators judged the same turn."""

from dataclasses import dataclass

from django.db.models import Count

from authoring.base.grouping import grouped
from authoring.content.models import Character
from authoring.dialogues.models import Annotation
from authoring.dialogues.verdicts import verdict_of, verdicts


@dataclass(frozen=True, slots=True)
class Agreement:
    compared: int
    """Turns that two or more people annotated."""
    agreed: int
    """Of those, the ones on which the first two agreed."""
    disputes: list[list[Annotation]]
    """The standing annotations of each turn that waits to be settled."""


def agreement(character: Character) -> Agreement:
    repeated = Annotation.objects.of(character).values("turn").annotate(votes=Count("pk")).filter(votes__gt=1)
    rows = Annotation.objects.filter(turn__in=repeated.values("turn"))
    related = rows.select_related("turn", "author", "question", "second_question", "response")
    by_turn = grouped((row.turn_id, row) for row in related)
    compared = agreed = 0
    for annotations in by_turn.values():
        people = [own[0] for author, own in grouped((row.author_id, row) for row in annotations).items() if author]
        if len(people) > 1:
            compared += 1
            agreed += verdict_of(people[0]).agrees_with(verdict_of(people[1]))
    open_turns = [pk for pk, verdict in verdicts(rows).items() if verdict is None]
    return Agreement(compared, agreed, [[row for row in by_turn[pk] if not row.overruled] for pk in open_turns])
