"""The figures that sum up held-out predictions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from ranking.evaluation.statistics import calibration_error, coverage
from ranking.questions import HeldOut

RARE_SHARE = 0.2


@dataclass(frozen=True, slots=True)
class Metrics:
    """All but the counts are fractions, and 0 where there is nothing to count.

    A text that is out of scope is handled rightly if it is not answered, and counts so in the four accuracies.
    Its best guess is always wrong, and counts so in calibration, coverage and wrong answers.
    """

    turns: int
    accuracy: float
    top3: float
    top5: float
    rare_turns: int
    rare_accuracy: float
    calibration_error: float
    coverage: float
    """The largest share that could be answered with 95% of the answers right."""
    answered: float
    clarified: float
    wrong_answers: float
    """The share of the answers given that were wrong."""
    out_of_scope_turns: int
    out_of_scope_refused: float


def metrics(held_out: Sequence[HeldOut]) -> Metrics:
    confidences = [each.guesses[0].confidence for each in held_out]
    right = [each.right for each in held_out]
    rare = rare_questions(held_out)
    on_rare = [_within(each, 1) for each in held_out if rare.intersection(each.questions[:1])]
    refused = [each.decision != "answer" for each in held_out if not each.questions]
    return Metrics(
        turns=len(held_out),
        accuracy=_share([_within(each, 1) for each in held_out]),
        top3=_share([_within(each, 3) for each in held_out]),
        top5=_share([_within(each, 5) for each in held_out]),
        rare_turns=len(on_rare),
        rare_accuracy=_share(on_rare),
        calibration_error=calibration_error(confidences, right),
        coverage=coverage(confidences, right),
        answered=_share([each.decision == "answer" for each in held_out]),
        clarified=_share([each.decision == "clarify" for each in held_out]),
        wrong_answers=_share([not each.right for each in held_out if each.decision == "answer"]),
        out_of_scope_turns=len(refused),
        out_of_scope_refused=_share(refused),
    )


def rare_questions(held_out: Sequence[HeldOut]) -> set[str]:
    """The questions asked least, which together take about a fifth of the texts."""
    asked = Counter(each.questions[0] for each in held_out if each.questions)
    alike = sorted(Counter(asked.values()).items())
    covered = accumulate(count * questions for count, questions in alike)
    gaps = [(abs(turns - RARE_SHARE * asked.total()), count) for turns, (count, _) in zip(covered, alike, strict=True)]
    limit = min(gaps, default=(0, 0))[1]
    return {question for question, count in asked.items() if count <= limit}


def _within(held_out: HeldOut, places: int) -> bool:
    if not held_out.questions:
        return held_out.decision != "answer"
    return any(guess.question in held_out.questions for guess in held_out.guesses[:places])


def _share(outcomes: Sequence[bool]) -> float:
    return sum(outcomes) / max(len(outcomes), 1)
