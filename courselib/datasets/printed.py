"""Comparing what a lesson has computed with what the slides print."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from courselib.datasets.bundle import DATA
from courselib.messages import name_some
from courselib.views.grid import Grid
from courselib.views.view import View


def printed_numbers() -> pd.DataFrame:
    """The slides' numbers by name: `section`, `printed` (as text), `tolerance` and `label`."""
    path = DATA / "printed_numbers.csv"
    numbers = pd.read_csv(path, index_col="name", dtype={"printed": str}, encoding="utf-8")
    return numbers.fillna({"label": numbers.index.to_series()})


def beside_slides(
    computed: Mapping[Any, float] | pd.Series | pd.DataFrame, name: str | Mapping[Any, str] = "{}"
) -> View:
    """Show computed numbers, each with the slides' own in brackets and whether they agree.

    `name` turns a key, or a DataFrame's row and column, into a name in printed_numbers.csv.
    A DataFrame may instead have one such pattern for each column, filled with the row.

    >>> beside_slides({"A": 11 / 20, "B": 1 / 2}, "P({})")
          computed (slides)
    P(A)    0.5500 (0.55) ✓
    P(B)    0.5000 (0.45) ✗
    """
    printed = printed_numbers()

    def cell(key: str, value: float) -> str:
        if key not in printed.index:
            raise ValueError(
                f"The slides print no {key!r}; names look like {name_some(printed.index, 3)}."
            )
        text, tolerance = printed.loc[key, ["printed", "tolerance"]]
        decimals = len(text.partition(".")[2])
        agrees = abs(value - float(text)) <= tolerance + 1e-12
        digits = min(decimals + 2, 6) if decimals or value != round(value) else 0
        return f"{value:.{digits}f} ({text}) {'✓' if agrees else '✗'}"

    def full_name(row: Any, column: Any = None) -> str:
        return (name if isinstance(name, str) else name[column]).format(row, column)

    if not isinstance(computed, pd.DataFrame):
        names = [full_name(key) for key, _ in computed.items()]
        cells = [cell(key, value) for key, (_, value) in zip(names, computed.items(), strict=True)]
        labels = printed.loc[names, "label"].tolist()
        return View(Grid("", labels, [("computed (slides)", cells)], most_rows=len(names)))
    columns = [
        (column, [cell(full_name(row, column), value) for row, value in values.items()])
        for column, values in computed.items()
    ]
    axes = computed.index.name, computed.columns.name
    corner = " ╲ ".join(map(str, axes)) if all(axes) else "computed (slides)"
    return View(Grid(corner, computed.index, columns, most_rows=len(computed)))
