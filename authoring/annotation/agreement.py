"""Where two annotators judged the same turn."""

from dataclasses import dataclass

from django.db.models import Count

from authoring.base.grouping import grouped
from authoring.content.models import Character
from authoring.dialogues.models import Annotation
from authoring.dialogues.verdicts import Verdict, verdict_of, verdicts

PAIRS_FOR_KAPPA = 5
MOST_PAIRS = 500
"""Kappa takes time in the square of the turns, so it reads only the newest."""


@dataclass(frozen=True, slots=True)
class Agreement:
    compared: int
    """Turns that two or more people annotated."""
    agreed: int
    """Of those, the ones on which the first two agreed."""
    kappa: float | None
    """Cohen's kappa of the same, which discounts the agreement that chance would give."""
    disputes: list[list[Annotation]]
    """The standing annotations of each turn that waits to be settled."""


def agreement(character: Character) -> Agreement:
    repeated = Annotation.objects.of(character).values("turn").annotate(votes=Count("pk")).filter(votes__gt=1)
    rows = Annotation.objects.filter(turn__in=repeated.values("turn"))
    related = rows.select_related("turn__dialogue__learner", "author", "question", "response").prefetch_related(
        "also_asked__question"
    )
    by_turn = grouped((row.turn_id, row) for row in related)
    pairs = []
    for annotations in by_turn.values():
        people = [votes[0] for author, votes in grouped((row.author_id, row) for row in annotations).items() if author]
        if len(people) > 1:
            pairs.append((verdict_of(people[0]), verdict_of(people[1])))
    open_turns = [pk for pk, verdict in verdicts(rows).items() if verdict is None]
    disputes = [[row for row in by_turn[pk] if not row.overruled] for pk in open_turns]
    return Agreement(len(pairs), sum(first.agrees_with(second) for first, second in pairs), _kappa(pairs), disputes)


def _kappa(pairs: list[tuple[Verdict, Verdict]]) -> float | None:
    """On the questions alone. It is undefined while everyone has given one and the same label."""
    ratings = [
        (str(coder), item, frozenset(verdict.question_ids))
        for item, pair in enumerate(pairs)
        for coder, verdict in enumerate(pair)
    ]
    if len(pairs) < PAIRS_FOR_KAPPA or len({label for *_, label in ratings}) < 2:
        return None
    # nltk takes a second to import, which every start would pay.
    from nltk.metrics.agreement import AnnotationTask

    return float(AnnotationTask(ratings[-2 * MOST_PAIRS :]).kappa())
