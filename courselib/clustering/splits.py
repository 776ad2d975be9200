"""Every way to split a small collection in two, scored exactly.

Split number s puts document i in cluster 1 if bit i of s is set. The last document always
stays in cluster 0, so that no split is counted twice: s runs from 1 to 2ⁿ⁻¹ - 1.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from courselib.algebra.blocks import CELLS, spans
from courselib.labels import Labels
from courselib.measures.catalogue import Measure, look_up
from courselib.progress import tracked
from courselib.score import UndefinedError
from courselib.table import Data, Table, read_clustered, read_data

MOST_DOCUMENTS = 25
MOST_DOCUMENTS_ONE_BY_ONE = 16  # for measures that are not a sum over the clusters
MOST_CELLS = 2**31  # candidate clusters × attribute-value pairs
BATCH = 4096


@dataclass(frozen=True, eq=False, repr=False)
class Splits:
    """`scores[s - 1]` is the score of split s, or NaN where the measure is undefined."""

    _table: Table
    _sign: int  # makes lower better
    scores: np.ndarray

    def __len__(self) -> int:
        return len(self.scores)

    def __repr__(self) -> str:
        return f"<{len(self):,} two-way splits>"

    def best(self) -> pd.Series | np.ndarray:
        """The best split's labels, 0 and 1. Of equals, the one with the lowest number."""
        losses = self._sign * self.scores
        first = np.argmax(losses <= np.nanmin(losses) + self._rounding())
        return self._table.labelled(_sides(first + 1, len(self._table)))

    def rank(self, clusters: Labels) -> int:
        """1 + the number of splits that are strictly better than this one."""
        _, groups = read_clustered(self._table, clusters)
        if groups.k != 2:
            raise ValueError(f"Only two-way splits have a rank, and this has k = {groups.k}.")
        number = (groups.codes != groups.codes[-1]) @ 2 ** np.arange(len(groups))
        losses = self._sign * self.scores
        if np.isnan(losses[number - 1]):
            raise UndefinedError("The measure is undefined for this split, so it has no rank.")
        return 1 + int(np.count_nonzero(losses < losses[number - 1] - self._rounding()))

    def _rounding(self) -> float:
        """Scores this close are ties."""
        return 1e-13 * np.abs(self.scores).max(initial=0, where=np.isfinite(self.scores))


def best_split(data: Data, measure: Any, **options: Any) -> pd.Series | np.ndarray:
    """The labels, 0 and 1, of the two-way split that an internal measure likes best.

    >>> from courselib import sse
    >>> best_split([0, 10, 1, 11], sse).tolist()
    [1, 0, 1, 0]
    """
    return all_splits(data, measure, **options).best()


def all_splits(data: Data, measure: Any, **options: Any) -> Splits:
    """Score every two-way split, to find the `best()` or the `rank(clusters)` of any.

    >>> splits = all_splits([0, 1, 10, 11], "sse")
    >>> len(splits), splits.rank(list("aabb")), splits.rank(list("aaab"))
    (7, 1, 2)
    """
    entry, fixed = look_up(measure)
    table, options = read_data(data), fixed | options
    n = len(table)
    _check(entry, n)
    with suppress(UndefinedError):  # the measure itself checks the data and the options
        entry.function(table, _sides(1, n), **options)

    if entry.fast_form:
        width = _nominal_width(table) if entry.needs == "nominal" else n
        terms = entry.fast_form(table, **options)
        scores = np.empty(2 ** (n - 1) - 1)
        for batch in tracked(spans(0, len(scores), min(BATCH, CELLS // width + 1)), "Splits"):
            members = _sides(np.arange(batch.start, batch.stop) + 1, n).astype(float)
            scores[batch] = terms(members) + terms(1 - members)
    else:
        scores = np.full(2 ** (n - 1) - 1, np.nan)
        for split in tracked(range(len(scores)), "Splits"):
            with suppress(UndefinedError):
                scores[split] = entry.function(table, _sides(split + 1, n), **options)
    if np.isnan(scores).all():
        raise UndefinedError(f"{entry.name} is undefined for every two-way split of these data.")
    return Splits(table, -1 if entry.higher_is_better else 1, scores)


def _check(entry: Measure, n: int) -> None:
    if entry.is_external:
        raise ValueError(f"{entry.name} needs classes; splits are judged by an internal measure.")
    if n < 2:
        raise ValueError("One document cannot be split in two.")
    most = MOST_DOCUMENTS if entry.fast_form else MOST_DOCUMENTS_ONE_BY_ONE
    if n > most:
        raise ValueError(
            f"Trying every split by {entry.name} takes up to {most} documents, since each one "
            f"doubles the work; these are {n:,}. Use kmeans with restarts, or agglomerate."
        )


def _sides(numbers: Any, n: int) -> np.ndarray:
    return (np.asarray(numbers)[..., None] >> np.arange(n)) & 1


def _nominal_width(table: Table) -> int:
    width = len(table.nominal.frequencies)
    if 2 ** len(table) * width > MOST_CELLS:
        raise ValueError(
            f"Trying every split of {len(table)} documents takes up to "
            f"{MOST_CELLS // 2 ** len(table):,} attribute-value pairs, and these have {width:,}. "
            "Keep the best attributes from rank_attributes, or use fewer documents."
        )
    return width
