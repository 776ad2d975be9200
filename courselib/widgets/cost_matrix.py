"""Edit confusion matrices and the costs of the two errors, and see which clustering wins."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from math import isclose
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from courselib.labels import Labels
from courselib.measures.external import f_measure, recall
from courselib.widgets.toolkit.controls import (
    button,
    number_box,
    require_at_most,
    require_within,
    slider,
    status,
)
from courselib.widgets.toolkit.drawing import bar_legend, listing, number, stacked_bar
from courselib.widgets.toolkit.instrument import Instrument
from courselib.widgets.toolkit.markup import Markup, tag

MOST_CLUSTERINGS, MOST_IN_A_CELL, HIGHEST_COST, SLIDER_END = 4, 100_000, 10_000, 20
ERRORS = "false positive", "false negative"


class Confusion(NamedTuple):
    tp: int
    fn: int
    fp: int
    tn: int

    def rates(self) -> dict[str, str]:
        """P, R and F of the true-positive cell.

        They come from `f_measure`, which takes the columns as they are. `precision` would first
        relabel each by its majority, and so describe another matrix than the one typed in.
        """
        rates = [0.0] * 3
        if self.tp:
            cells = f_measure(np.repeat([0, 0, 1, 1], self), np.repeat([0, 1, 0, 1], self)).working
            rates = [cells.precisions[0], cells.recalls[0], cells.f[0]]
        totals = self.tp + self.fp, self.tp + self.fn, self.tp + self.fp + self.fn
        return {
            name: number(rate, 3) if total else "0 / 0"
            for name, rate, total in zip(("precision", "recall", "F"), rates, totals, strict=True)
        }


@dataclass(frozen=True, eq=False)
class Costs:
    positive: str
    negative: str
    names: tuple[str, ...]
    given: tuple[Confusion, ...]
    matrices: tuple[Confusion, ...]
    prices: tuple[float, ...] = (1, 1)  # of a false positive, and of a false negative

    def on_count(self, matrix: int, cell: str, count: int) -> Self:
        require_within("A count", count, 0, MOST_IN_A_CELL)
        matrices = list(self.matrices)
        matrices[matrix] = matrices[matrix]._replace(**{cell: int(count)})
        return replace(self, matrices=tuple(matrices))

    def on_price(self, error: int, price: float) -> Self:
        require_within("A cost", price, 0, HIGHEST_COST, whole=False)
        return replace(self, prices=(*self.prices[:error], price, *self.prices[error + 1 :]))

    def on_reset(self) -> Self:
        return replace(self, matrices=self.given, prices=(1, 1))

    def bills(self) -> list[tuple[float, float]]:
        return [(cells.fp * self.prices[0], cells.fn * self.prices[1]) for cells in self.matrices]

    def summary(self) -> str:
        totals = [sum(bill) for bill in self.bills()]
        least = min(totals)
        winners = [n for n, total in zip(self.names, totals, strict=True) if isclose(total, least)]
        if len(totals) == 1:
            return f"{winners[0]} costs {least:,.10g}."
        outcome = "wins" if len(winners) == 1 else "tie"
        return f"{' and '.join(winners)} {outcome}, at a cost of {least:,.10g}."

    def height(self) -> int:
        return 272 + 51 * len(self.names) + 160 * (len(self.names) > 3)

    def view(self) -> Markup:
        bills, (fp_price, fn_price) = self.bills(), self.prices
        bars = []
        for name, cells, bill in zip(self.names, self.matrices, bills, strict=True):
            terms = f"{cells.fp} × {fp_price:g} + {cells.fn} × {fn_price:g} = "
            total = tag("span", terms, tag("b", f"{sum(bill):,.10g}"))
            bars.append(stacked_bar(name, total, bill, max(map(sum, bills))))
        edited = self.matrices != self.given or self.prices != (1, 1)
        reset = button("Reset", "reset", enabled=edited)
        return tag(
            "div.stack",
            tag("div.matrices.scroll", map(self._matrix, range(len(self.names)))),
            tag("div.matrices", map(self._price, range(2))),
            tag("div.between", status(tag("span.big.why", self.summary())), reset),
            bars,
            bar_legend(*(f"cost of the {error}s" for error in ERRORS)),
        )

    def _matrix(self, at: int) -> Markup:
        name, cells = self.names[at], self.matrices[at]

        def box(cell: str) -> list[Any]:
            label, count = f"{name} {cell.upper()}", getattr(cells, cell)
            entry = number_box(label, count, MOST_IN_A_CELL, "count", at, cell)
            return [tag("span.note", f"{cell.upper()}\u00a0"), entry]

        head = ["", f"predicted {self.positive}", f"predicted {self.negative}"]
        rows = [
            (f"actual {self.positive}", box("tp"), box("fn")),
            (f"actual {self.negative}", box("fp"), box("tn")),
        ]
        rates = (tag("span", f"{rate} ", tag("b", value)) for rate, value in cells.rates().items())
        return tag("div.panel", tag("b", name), listing(head, rows), tag("div.between", rates))

    def _price(self, at: int) -> Markup:
        label, price = f"A {ERRORS[at]} costs", self.prices[at]
        entry = number_box(label, price, HIGHEST_COST, "price", at, step="any")
        return tag("div.row", slider(label, price, 0, SLIDER_END, "price", at), entry)


class CostMatrix(Instrument[Costs]):
    """The confusion matrix of each column of `clusterings`, and what its errors cost.

    >>> CostMatrix(list("AABB"), {"lopsided": [0, 0, 0, 1]}, positive="A")
    CostMatrix: lopsided costs 1.
    """

    def __init__(
        self,
        classes: Labels,
        clusterings: "pd.DataFrame | Mapping[str, Labels]",
        *,
        positive: Hashable,
    ) -> None:
        named = list(clusterings.items()) if isinstance(clusterings, pd.DataFrame | Mapping) else []
        if not named:
            raise ValueError("clusterings must be a DataFrame or a dict, with a column for each.")
        instead = "Pick some, or use evaluate."
        require_at_most("CostMatrix", MOST_CLUSTERINGS, len(named), "clusterings", instead)
        counted = [recall(classes, clusters, positive=positive).working for _, clusters in named]
        matrices = tuple(Confusion(cells.tp, cells.fn, cells.fp, cells.tn) for cells in counted)
        others = [name for name in counted[0].table.classes if name != positive]
        negative = str(others[0]) if len(others) == 1 else f"not {positive}"
        names = tuple(str(name) for name, _ in named)
        super().__init__(Costs(str(positive), negative, names, matrices, matrices))
