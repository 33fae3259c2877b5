"""The geometry of the site's drawings, in percentages. `templates/charts.html` draws them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

Point = tuple[float, float]


@dataclass(frozen=True)
class Axis:
    """A range of values, with round ones marked."""

    low: float
    high: float
    step: float

    @classmethod
    def over(cls, values: Iterable[float], marks: int = 5, least_step: float = 1) -> "Axis":
        """From a round value to a round value, in about `marks` steps."""
        ordered = sorted(values) or [0.0]
        rough = max((ordered[-1] - ordered[0]) / marks, least_step)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
        low = math.floor(ordered[0] / step) * step
        return cls(low, max(math.ceil(ordered[-1] / step) * step, low + step), step)

    def place(self, value: float) -> float:
        """From 0 at `low` to 100 at `high`."""
        return round(100 * (value - self.low) / (self.high - self.low), 2)

    @property
    def marks(self) -> list[tuple[float, str]]:
        """Each round value's place and label."""
        steps = math.floor((self.high - self.low) / self.step + 1e-9)
        values = (self.low + index * self.step for index in range(steps + 1))
        return [(self.place(value), f"{value:,.0f}") for value in values]


@dataclass(frozen=True)
class LineChart:
    """Lines on shared axes. A line's points are from the top left."""

    across: Axis
    up: Axis
    lines: list[list[Point]]


def line_chart(series: Sequence[Sequence[Point]]) -> LineChart:
    """A chart of these series, none of them empty. It ends where the longest does."""
    points = [point for line in series for point in line]
    across = Axis.over((x for x, _ in points), marks=6)
    across = Axis(across.low, max(across.low + 1, *(x for x, _ in points)), across.step)
    up = Axis.over((y for _, y in points), marks=6)
    lines = [[(across.place(x), round(100 - up.place(y), 2)) for x, y in line] for line in series]
    return LineChart(across, up, lines)
