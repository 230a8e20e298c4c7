"""Wall time with CPU time beside it, since a busy machine stretches the first far more than the second."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

Result = TypeVar("Result")


@dataclass(frozen=True, order=True)
class Cost:
    wall: float
    cpu: float

    def __str__(self) -> str:
        if self.wall < 0.2:
            return f"{1000 * self.wall:.1f} ms ({1000 * self.cpu:.1f})"
        return f"{self.wall:.2f} s ({self.cpu:.2f})"


def timed(work: Callable[..., Result], *arguments: Any, **options: Any) -> tuple[Result, Cost]:
    wall, cpu = time.perf_counter(), time.process_time()
    result = work(*arguments, **options)
    return result, Cost(time.perf_counter() - wall, time.process_time() - cpu)


def cost_per_call(work: Callable[[str], object], texts: Sequence[str]) -> Cost:
    """The mean over `texts`, after one call that loads whatever is loaded on first use."""
    work("a furst text to warm up")
    total = timed(lambda: [work(text) for text in texts])[1]
    return Cost(total.wall / len(texts), total.cpu / len(texts))
