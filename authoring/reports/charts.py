"""Lays charts out. `reports/chart.html` draws one as SVG, with its table behind it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ranking.evaluation import wilson_interval

LEFT, RIGHT, TOP, BOTTOM = 58, 464, 12, 228


@dataclass(frozen=True, slots=True)
class Axis:
    label: str
    top: float
    unit: str = ""
    ticks: Sequence[float] = ()

    @classmethod
    def counting(cls, label: str, largest: int) -> "Axis":
        """An axis from 0 to a round number."""
        power = 10 ** math.floor(math.log10(max(largest, 5) / 5))
        step = next(size * power for size in (1, 2, 5, 10) if size * power * 5 >= largest)
        return cls(label, step * 5)

    def marks(self) -> list[tuple[float, str]]:
        return [(tick, f"{tick:,.0f}{self.unit}") for tick in self.ticks or [self.top * i / 5 for i in range(6)]]


@dataclass
class Chart:
    title: str
    x: Axis
    y: Axis
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    bars: list[dict[str, Any]] = field(default_factory=list)
    lines: list[dict[str, Any]] = field(default_factory=list)
    dots: list[dict[str, Any]] = field(default_factory=list)
    legend: list[tuple[str, str]] = field(default_factory=list)

    @property
    def x_ticks(self) -> list[tuple[int, str]]:
        return [(self._across(value), label) for value, label in self.x.marks()]

    @property
    def y_ticks(self) -> list[tuple[int, str]]:
        return [(self._down(value), label) for value, label in self.y.marks()]

    def bar(self, start: float, end: float, low: float, high: float, style: str = "main") -> None:
        left, top = self._across(start) + 2, self._down(high)
        size = {"width": self._across(end) - 2 - left, "height": self._down(low) - top}
        self.bars.append({"x": left, "y": top, "style": style} | size)

    def line(self, points: Sequence[tuple[float, float]], style: str = "main") -> None:
        self.lines.append({"points": " ".join(f"{self._across(x)},{self._down(y)}" for x, y in points), "style": style})

    def estimate(self, x: float, part: int, whole: int) -> tuple[float, float]:
        """Mark a percentage with its 95% interval, and return its point."""
        low, high = (self._down(100 * end) for end in wilson_interval(part, whole))
        self.dots.append({"x": self._across(x), "y": self._down(100 * part / whole), "low": low, "high": high})
        return x, 100 * part / whole

    def _across(self, value: float) -> int:
        return round(LEFT + (RIGHT - LEFT) * value / self.x.top)

    def _down(self, value: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * value / self.y.top)
