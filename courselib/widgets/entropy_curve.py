"""Slide one cluster's mix of two classes along the entropy curve."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from pandas.api.types import is_list_like

from courselib.measures.external import entropy
from courselib.score import Score
from courselib.views.formula import Math, as_html
from courselib.widgets.toolkit.controls import NUDGES, require_within, slider, status
from courselib.widgets.toolkit.drawing import Axes, number, tint
from courselib.widgets.toolkit.instrument import Instrument
from courselib.widgets.toolkit.markup import Markup, svg, tag

LARGEST = 100
AXES = Axes(480, 300, (0, 1), (0, 1), top=52, right=40)


def _entropy(a: int, b: int) -> Score:
    return entropy(np.repeat([0, 1], [a, b]), np.zeros(a + b, dtype=int))


def _curve() -> Markup:
    """Each of 201 mixes is a cluster, so one call gives all their entropies."""
    mixes, members = np.indices((201, 200)).reshape(2, -1)
    bits = entropy(members < mixes, mixes).working.per_cluster
    return AXES.line("line", zip(np.arange(201) / 200, bits, strict=True))


@dataclass(frozen=True)
class Mix:
    a: int
    n: int
    curve: Markup

    def on_count(self, a: int) -> Self:
        return replace(self, a=min(max(a, 0), self.n))

    def on_size(self, n: int) -> Self:
        return replace(self, a=min(self.a, n), n=n)

    def on_nudge(self, step: int) -> Self:
        return self.on_count(self.a + step)

    def on_slide(self, x: float, y: float) -> Self:
        return self.on_count(round(AXES.at(x, y)[0] * self.n))

    def summary(self) -> str:
        a, b = self.a, self.n - self.a
        return f"{a} of class A and {b} of class B have entropy {number(_entropy(a, b), 3)} bits."

    def height(self) -> int:
        return 335

    def view(self) -> Markup:
        a, b, n = self.a, self.n - self.a, self.n
        bits = _entropy(a, b)
        members = [tag("span.class", "AB"[at >= a], style=tint(at >= a)) for at in range(n)]
        terms = "".join(f" − [{count} // {n}] log_{{2}} [{count} // {n}]" for count in (a, b))
        remark = (
            "Each document is a toss-up." if a == b else "" if a and b else "0 log 0 counts as 0."
        )
        result = tag("div.between", "Entropy", tag("span.big", f"{number(bits, 3)} bits"))
        side = tag(
            "div.stack",
            slider(tag("span.caption", "Of class A: ", tag("b", a)), a, 0, n, "count"),
            slider(tag("span.caption", "Documents: ", tag("b", n)), n, 1, LARGEST, "size"),
            status(tag("div.panel", result)),
            tag("div.panel", Markup(as_html(Math(f"H ={terms}"))), tag("div.note", remark)),
            tag("div.row.members" + ".many" * (n > 40), members),
        )  # fmt: skip
        return tag("div.split.even", self._drawing(bits), side)

    def _drawing(self, bits: float) -> Markup:
        share, n = self.a / self.n, self.n
        stops = [AXES.dot(a / n, _entropy(a, n - a), 4) for a in range(n + 1)] if n <= 30 else []
        label = f"{self.a} A, {n - self.a} B"
        return svg(
            AXES.width, AXES.height, "Entropy against the share of class A",
            AXES.frame("share of class A in the cluster", "entropy (bits)"), self.curve, stops,
            AXES.line("guide", [(0, bits), (share, bits), (share, 0)]),
            AXES.dot(share, bits, 10, style="--c:var(--ink)"),
            tag(
                "text.halo", label, x=AXES.x(0.5 + (share - 0.5) * 1.15), y=AXES.y(bits) - 17,
                text_anchor="middle", font_weight=700,
            ),
            data_slide=["slide"], tabindex=-1, data_keys=NUDGES, style="max-height:25em",
        )  # fmt: skip


class EntropyCurve(Instrument[Mix]):
    """One cluster, with `counts` documents of classes A and B, as a point on the curve.

    >>> EntropyCurve((5, 5))
    EntropyCurve: 5 of class A and 5 of class B have entropy 1.000 bits.
    """

    def __init__(self, counts: Iterable[int] = (8, 3)) -> None:
        pair = list(counts) if is_list_like(counts) else []
        if len(pair) != 2:
            raise ValueError(f"counts must be two numbers, one for each class, not {counts!r}.")
        for count in pair:
            require_within("Each count", count, 0, LARGEST)
        require_within("The sum of the counts", sum(pair), 1, LARGEST)
        super().__init__(Mix(int(pair[0]), int(sum(pair)), _curve()))
