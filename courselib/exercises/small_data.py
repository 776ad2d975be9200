"""Small tables for problems that are done by hand."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import pandas as pd


def documents(**columns: Sequence[Any]) -> pd.DataFrame:
    """A table whose rows are named d1, d2, …"""
    table = pd.DataFrame(columns)
    return table.rename(index=lambda row: f"d{row + 1}")


def from_counts(
    counts: Mapping[str, Sequence[int]], names: Sequence[Hashable] = range(1, 10)
) -> tuple[list[str], list[Hashable]]:
    """Classes and clusters that have this contingency table.

    >>> from_counts({"A": [2, 0], "B": [1, 1]})
    (['A', 'A', 'B', 'B'], [1, 1, 1, 2])
    """
    cells = [
        (i, names[j]) for i, row in counts.items() for j, n in enumerate(row) for _ in range(n)
    ]
    return [i for i, _ in cells], [j for _, j in cells]
