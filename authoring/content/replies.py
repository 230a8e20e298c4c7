"""Which of a class's responses a learner can ever hear."""

from collections.abc import Sequence

from authoring.content.models import Condition, Response

FIRST, AGAIN = frozenset({Condition.Kind.FIRST_TIME}), frozenset({Condition.Kind.ASKED_AGAIN})


def _kinds(response: Response) -> frozenset[str]:
    return frozenset(condition.kind for condition in response.conditions.all())


def first_reply(responses: Sequence[Response]) -> Response | None:
    """What is said when the question is first asked, with nothing unlocked. Load them with their conditions."""
    return next((each for wanted in (FIRST, frozenset()) for each in responses if _kinds(each) == wanted), None)


def never_said(responses: Sequence[Response]) -> list[Response]:
    """Those that wait for a deleted question, and plain ones where the first ask and every repeat have their own."""
    is_covered = {FIRST, AGAIN} <= set(map(_kinds, responses))
    return [
        each
        for each in responses
        if (is_covered and not _kinds(each))
        or any(c.kind == Condition.Kind.AFTER_QUESTION and not c.question_id for c in each.conditions.all())
    ]


def may_say_nothing(responses: Sequence[Response]) -> bool:
    kinds = set(map(_kinds, responses))
    return bool(kinds) and frozenset() not in kinds and not {FIRST, AGAIN} <= kinds
