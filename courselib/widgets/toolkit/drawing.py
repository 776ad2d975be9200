"""The small tables and charts that several widgets draw."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from courselib.score import format_number
from courselib.views.palette import colour
from courselib.widgets.toolkit.markup import Markup, coordinates, length, tag


def number(value: float, digits: int | None = None) -> str:
    """Three decimals, or four up to 1, and the same on every machine.

    >>> number(151.733431), number(0.878176)
    ('151.733', '0.8782')
    """
    steady = float(f"{value:.11g}") if abs(value) >= 1e-15 else 0.0
    return format_number(steady, (4 if abs(steady) <= 1 else 3) if digits is None else digits)


def tint(position: int) -> str:
    """The style that gives an element, and all within it, a cluster's or a class's colour."""
    return f"--c:{colour(position)}"


def swatch(position: int, hatched: bool = False) -> Markup:
    return tag("span.swatch" + ".hatched" * hatched, style=tint(position))


def listing(head: Sequence[Any], rows: Iterable[Sequence[Any]], foot: Sequence[Any] = ()) -> Markup:
    """The first cell of each row names it."""

    def line(cells: Sequence[Any]) -> Markup:
        return tag("tr", tag("th", cells[0]), (tag("td", cell) for cell in cells[1:]))

    header = tag("thead", tag("tr", (tag("th", cell) for cell in head)))
    footer = tag("tfoot", line(foot)) if foot else None
    return tag("table.table", header, tag("tbody", map(line, rows)), footer)


def stacked_bar(name: Any, total: Any, parts: tuple[float, float], longest: float) -> Markup:
    """Two amounts end to end, the first hatched, to go with `bar_legend`."""
    widths = [f"width:{length(100 * part / (longest or 1))}%" for part in parts]
    first = tag("span.hatched", style=f"{widths[0]};{tint(5)}")
    second = tag("span", style=f"{widths[1]};{tint(4)}")
    caption = tag("div.between", tag("span.name", name), total)
    return tag("div", caption, tag("div.bar", first, second))


def bar_legend(first: str, second: str) -> Markup:
    return tag("div.row.note", tag("span", swatch(5, True), first), tag("span", swatch(4), second))


@dataclass(frozen=True)
class Axes:
    """Turns the data's units into a drawing's, leaving margins for the labels."""

    width: int
    height: int
    xs: tuple[float, float]
    ys: tuple[float, float]
    left: int = 46
    right: int = 16
    top: int = 28
    bottom: int = 42

    def x(self, value: float) -> float:
        return float(np.interp(value, self.xs, (self.left, self.width - self.right)))

    def y(self, value: float) -> float:
        return float(np.interp(value, self.ys, (self.height - self.bottom, self.top)))

    def at(self, x: float, y: float) -> tuple[float, float]:
        """The other way round. A place outside the axes counts as the nearest inside."""
        return (
            float(np.interp(x, (self.left, self.width - self.right), self.xs)),
            float(np.interp(y, (self.top, self.height - self.bottom), self.ys[::-1])),
        )

    def line(self, kind: str, points: Iterable[Any], **more: Any) -> Markup:
        placed = coordinates((self.x(x), self.y(y)) for x, y in points)
        return tag(f"polyline.{kind}", points=placed, **more)

    def dot(self, x: float, y: float, radius: int, kind: str = "dot", **more: Any) -> Markup:
        return tag(f"circle.{kind}", cx=self.x(x), cy=self.y(y), r=radius, **more)

    def frame(
        self,
        xlabel: str,
        ylabel: str,
        *,
        whole_x: bool = False,
        both: bool = False,
        most_ys: int = 6,
    ) -> list[Markup]:
        base, parts = self.height - self.bottom, []
        for y in _ticks(*self.ys, most_ys):
            parts += [
                self.line("grid", [(x, y) for x in self.xs]),
                tag("text.tick", f"{y:zg}", x=self.left - 7, y=self.y(y) + 4, text_anchor="end"),
            ]
        parts += [
            tag("text.tick", f"{x:zg}", x=self.x(x), y=base + 18, text_anchor="middle")
            for x in _ticks(*self.xs)
            if not (whole_x and x % 1)
        ]
        if both:
            parts += [self.line("grid", [(x, y) for y in self.ys]) for x in _ticks(*self.xs)]
        middle = self.x(sum(self.xs) / 2)
        parts.append(tag("text.tick", xlabel, x=middle, y=base + 37, text_anchor="middle"))
        return [*parts, tag("text.tick", ylabel, x=4, y=14)]


def _ticks(low: float, high: float, most: int = 6) -> list[float]:
    """
    >>> _ticks(12, 20), _ticks(0, 1)
    ([12.0, 14.0, 16.0, 18.0, 20.0], [0.0, 0.2, 0.4, 0.6, 0.8, 1.0])
    """
    from matplotlib.ticker import MaxNLocator  # slow to load, and the board has no axes

    ticks = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high)
    return [tick for tick in (float(f"{each:.12g}") for each in ticks) if low <= tick <= high]
