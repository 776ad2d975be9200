"""The gap statistic: how much tighter are the clusters than reference data's?

From Tibshirani, Walther and Hastie (2001). `choose_k` shows it beside other rules for k.
"""

from collections.abc import Callable
from itertools import islice

import numpy as np
import pandas as pd

from courselib.algebra.vectors import Matrix
from courselib.measures.similarity import sse
from courselib.progress import tracked
from courselib.validation.points import Points
from courselib.validation.significance.references import references


def gap_statistic(
    points: Points,
    sses: pd.Series,
    cluster: Callable[[Matrix, int], np.ndarray],
    rounds: int,
    random: np.random.Generator,
) -> pd.DataFrame:
    """For each k: the `reference` sets' mean ln SSE, the `data`'s, `gap` and its error."""
    made = list(islice(references(points, random), rounds))
    by_chance = [
        [float(sse(each.vectors, cluster(each.vectors, k))) for k in sses.index]
        for each in tracked(made, "Clustering reference sets")
    ]
    with np.errstate(divide="ignore", invalid="ignore"):  # an SSE of 0 makes the gap infinite
        logs = np.log(by_chance)
        table = pd.DataFrame({"reference": logs.mean(axis=0), "data": np.log(sses)})
        table["gap"] = table["reference"] - table["data"]
        table["gap_error"] = logs.std(axis=0, ddof=min(1, rounds - 1)) * np.sqrt(1 + 1 / rounds)
    return table


def first_level(table: pd.DataFrame) -> int | None:
    """The first k that the next does not beat by more than its error."""
    is_level = table["gap"] >= (table["gap"] - table["gap_error"]).shift(-1)
    return int(is_level.idxmax()) if is_level.any() else None
