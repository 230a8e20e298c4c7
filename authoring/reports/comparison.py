"""Compares two models on the held-out texts that both were scored on."""

from dataclasses import dataclass

from authoring.base.rows import among
from authoring.reports.models import Failure, Report
from ranking.evaluation import McNemar, mcnemar


@dataclass(frozen=True, slots=True)
class Comparison:
    shared: int
    right_before: int
    right_after: int
    fixed: list[Failure]
    """As the earlier model failed them."""
    broken: list[Failure]
    test: McNemar


def compare(before: Report, after: Report) -> Comparison:
    shared = set(before.scored) & set(after.scored)
    old, new = (set(report.failures.values_list("text_id", flat=True)) & shared for report in (before, after))

    def listed(report: Report, text_ids: set[str]) -> list[Failure]:
        found = among(report.failures.all(), "text_id", text_ids)
        return sorted(found, key=lambda failure: -failure.confidence)

    test = mcnemar([text not in old for text in shared], [text not in new for text in shared])
    counts = len(shared), len(shared - old), len(shared - new)
    return Comparison(*counts, fixed=listed(before, old - new), broken=listed(after, new - old), test=test)
