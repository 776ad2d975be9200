"""Where the scores have been: their values over the moves, and the point to compare them with."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import nan
from typing import Self

import numpy as np

from courselib.widgets.toolkit.markup import Markup, coordinates, svg, tag

MOST_MOVES_TRACED = 24
WIDTH, HEIGHT, EDGE = 88, 18, 2

Values = tuple[float, ...]  # one for each measure; nan where it is undefined


def _values(readings: Iterable[float | str]) -> Values:
    return tuple(nan if isinstance(reading, str) else float(reading) for reading in readings)


@dataclass(frozen=True)
class Trail:
    moves: tuple[Values, ...]  # the last is the present
    origin: Values
    since: str  # the origin, in words

    @classmethod
    def starting(cls, readings: Iterable[float | str]) -> Self:
        values = _values(readings)
        return cls((values,), values, "the start")

    def then(self, readings: Iterable[float | str]) -> Self:
        return replace(self, moves=(*self.moves[-MOST_MOVES_TRACED:], _values(readings)))

    def from_here(self, since: str) -> Self:
        """Later changes are measured from the present values."""
        return replace(self, origin=self.moves[-1], since=since)

    def trace(self, measure: int) -> Markup | None:
        """One measure's values as a small line, over a dashed one at the origin's level."""
        values = np.array([self.origin, *self.moves])[:, measure]
        known = np.isfinite(values)
        if not known.any():
            return None
        low, high = values[known].min(), values[known].max()
        shares = np.full(len(values), 0.5)
        if not np.isclose(low, high, rtol=1e-10, atol=1e-15):
            shares = (values - low) / (high - low)
        level, *ys = HEIGHT - EDGE - shares * (HEIGHT - 2 * EDGE)
        points = np.c_[np.linspace(EDGE, WIDTH - EDGE, len(ys)), ys][known[1:]]
        return svg(
            WIDTH, HEIGHT, f"The score over the last {len(ys) - 1} moves",
            tag("line.guide", x2=WIDTH, y1=level, y2=level) if known[0] else None,
            tag("polyline.line", points=coordinates(points)),
            tag("circle", cx=WIDTH - EDGE, cy=ys[-1], r=2.5) if known[-1] else None,
        )  # fmt: skip
