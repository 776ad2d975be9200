"""Reference data: as like the user's as can be, but made without clusters."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from courselib.table import read_data
from courselib.validation.components import principal_components
from courselib.validation.points import Points, is_category

SWEEPS = 3  # each leaves about half of what two columns had in common

RECIPES = {
    "numbers": "points spread evenly over a box that fits the data",
    "text": "the documents with their terms swapped about, so that each keeps its number of "
    "terms and each term its number of documents",
    "binary": "the table with its 1s swapped about, so that every row and column keeps its total",
    "words": "the table with each column shuffled on its own",
    "mixed": "the table with each column of categories shuffled on its own",
}


def references(points: Points, random: np.random.Generator) -> Iterator[Points]:
    """Reference sets without end, each made by its kind's recipe."""
    values = points.table.values
    if points.kind == "numbers":
        values = points.vectors
        points = replace(points, metric="euclidean")
        # No distance depends on the box's position or tilt, so only its sides are needed.
        sides = np.ptp(principal_components(values, len(values)), axis=0)
        while True:
            yield points.holding(sides * random.random((len(points), len(sides))))
    if points.kind in ("words", "mixed"):
        values = points.frame
        categories = np.flatnonzero(is_category(values))
        while True:
            shuffled = values.copy()
            for at in categories:
                shuffled.isetitem(at, values.iloc[:, at].array[random.permutation(len(values))])
            yield points.holding(read_data(shuffled).values)
    # Every reference is as many swaps from this hub as the data are. Data without structure are
    # then just one more of them, however few the swaps (Besag and Clifford's construction).
    hub = swapped(sparse.csr_array(values), random)
    while True:
        table = swapped(hub, random)
        yield points.holding(table if points.kind == "text" else table.toarray())


def swapped(table: sparse.csr_array, random: np.random.Generator) -> sparse.csr_array:
    """Pair off the rows. Each pair pools the entries that only one has, and deals them afresh."""
    entries = table.tocoo()
    rows, columns, (n, width) = entries.row.copy(), entries.col, table.shape
    for _ in range(SWEEPS):
        pairs = (random.permutation(n) // 2).astype(np.int64)[rows]
        pooled = np.flatnonzero(~pd.Index(pairs * width + columns).duplicated(keep=False))
        by_pair = pooled[np.argsort(pairs[pooled], kind="stable")]
        dealt = pooled[np.argsort(pairs[pooled] + random.random(len(pooled)))]
        rows[dealt] = rows[by_pair]
    return sparse.csr_array((entries.data, (rows, columns)), table.shape)
