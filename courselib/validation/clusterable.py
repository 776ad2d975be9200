"""A user's table as points to cluster, with the distance that suits it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from courselib.algebra.vectors import Matrix, dense
from courselib.files.documents import Collection, tfidf
from courselib.files.embeddings import vector_columns
from courselib.files.preparation import Prepared, prepare
from courselib.labels import Labels, Partition, read_labels
from courselib.messages import name_some, require_choice
from courselib.table import Table, read_data

FEWEST_KEPT = 5  # of each cluster in a sample, so that none is lost
NEARLY_FULL = 0.9  # a sparse matrix that is fuller than this holds measurements, not terms
MOST_VALUES = 50  # of a column of words; a rarer one makes no cluster
METRICS = "euclidean", "cosine", "gower"


@dataclass(eq=False)
class Points:
    """The one form in which this package holds a user's data, read and checked once.

    The kinds: measurements; sparse weights of terms; a dense 0/1 table; a table of words; and
    words with numbers. `table` is what places a row, and `original` has every column, in its own
    units.
    """

    table: Table
    kind: Literal["numbers", "text", "binary", "words", "mixed"]
    metric: str
    original: Table
    notes: list[str]

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def vectors(self) -> Matrix:
        """For a clustering method: rows that are close by `metric` are close as vectors."""
        if self.kind == "words":  # a 0/1 column per value: 1 - cosine is the share that differ
            ones = self.table.nominal.has_pair
            indexes = ones.indices.astype(np.int32), ones.indptr.astype(np.int32)  # for sklearn
            return sparse.csr_array((ones.data / len(self.table.columns) ** 0.5, *indexes))
        if self.metric == "gower":
            return _gower_vectors(self.table)
        return self.table.unit_vectors if self.metric == "cosine" else self.table.vectors

    @property
    def measured(self) -> Table | Matrix:
        """What to give a measure together with `metric`."""
        return self.table if self.metric == "gower" else self.vectors

    @property
    def drawn(self) -> Table:
        """What a picture shows: one or two numbers in their own units, or else the vectors."""
        if len(self.table.columns) > 2 or self.kind not in ("numbers", "binary"):
            return replace(read_data(self.vectors), index=self.table.index)
        own = self.original.values
        own = (
            own
            if isinstance(own, pd.DataFrame)
            else pd.DataFrame(dense(own), columns=self.original.columns)
        )
        return replace(self.table, values=own[self.table.columns].to_numpy(float))

    def measurements(self) -> "Points | None":
        """The numbers alone, if categories stand beside them: words, or columns of two values."""
        if self.kind not in ("numbers", "mixed") or self.metric == "cosine":
            return None
        names = self.table.columns[~self.table.holds_words]
        numbers = self.vectors[:, : len(names)]  # Gower's vectors begin with them
        values = pd.DataFrame(numbers).nunique().to_numpy()
        if values.max() <= 2 or (self.kind == "numbers" and 2 not in values):
            return None
        table = Table(numbers[:, values > 2], names[values > 2], self.table.index)
        notes = ["This used the measurements alone, and no column of words or of two values."]
        return Points(table, "numbers", "euclidean", self.original, notes)

    def holding(self, values: Any) -> "Points":
        """Other rows of the same kind."""
        table = Table(values, pd.RangeIndex(values.shape[1]), None)
        return replace(self, table=table, original=table)

    def take(self, rows: np.ndarray) -> "Points":
        return replace(self, table=_rows(self.table, rows), original=_rows(self.original, rows))

    def named(self, names: pd.Index) -> "Points":
        table, original = (replace(each, index=names) for each in (self.table, self.original))
        return replace(self, table=table, original=original)

    def groups(self, labels: Labels, role: str = "clusters") -> Partition:
        return read_labels(labels, role).aligned_to(self.table.index, len(self), "data")


def read_points(data: Any, metric: str | None = None) -> Points:
    """Of a table with both words and numbers only the numbers place a row, unless by Gower's."""
    if isinstance(data, Points):
        return data
    if metric is not None:
        require_choice("metric", metric, METRICS)
    if isinstance(data, pd.DataFrame | pd.Series) and vector_columns(pd.DataFrame(data)):
        data = prepare(pd.DataFrame(data), strict=True, keep_incomplete=True)
    table = original = read_whole(data)
    words, notes = table.holds_words, list[str]()
    if isinstance(data, Prepared) and data.terms is None:
        metric = metric or data.metric
        original = table if data.unscaled is data.data else read_data(data.unscaled)
    if words.all():
        return Points(table, "words", "cosine", original, notes)
    if words.any() and metric == "gower":
        return Points(table, "mixed", metric, original, notes)
    if words.any():
        if not isinstance(data, Prepared):  # whose own notes say so
            notes = [
                f"Only numbers were used, and so not {name_some(table.columns[words])}. "
                'To use words too, pass metric="gower".'
            ]
        table = replace(read_data(table.values.iloc[:, ~words]), index=table.index)
    if sparse.issparse(table.values):
        is_text = isinstance(data, Collection | Prepared)
        if is_text or table.values.nnz <= NEARLY_FULL * len(table) * len(table.columns):
            if metric not in (None, "cosine"):
                raise ValueError(f"Texts and sparse tables are compared by cosine, not {metric}.")
            return Points(table, "text", "cosine", original, notes)
        table = replace(table, values=table.values.toarray())
    is_binary = ((table.values == 0) | (table.values == 1)).all()
    kind: Any = "binary" if is_binary else "numbers"
    return Points(table, kind, metric or "euclidean", original, notes)


def _rows(table: Table, rows: np.ndarray) -> Table:
    values = table.values
    kept = values.iloc[rows] if isinstance(values, pd.DataFrame) else values[rows]
    return Table(kept, table.columns, table.documents[rows])


def _gower_vectors(table: Table) -> np.ndarray:
    """Numbers run from 0 to 1, and two different words are 1 apart, as in Gower's distance.

    A method needs every cell, so a missing number stands at its column's mean.
    """
    gower: Any = table.metric("gower")
    numbers, words = np.hsplit(table.points(gower), [len(table.columns) - gower.words])
    frame = pd.DataFrame(numbers)
    columns = [frame.fillna(frame.mean()).fillna(0).to_numpy()]
    for codes in words.T:
        commonest = pd.Series(codes).value_counts().index[:MOST_VALUES].sort_values()
        columns.append((codes[:, None] == commonest.to_numpy()) / 2**0.5)
    return np.hstack(columns)


def read_whole(data: Any) -> Table:
    """Any table that a measure takes, or a `prepare` result or collection, with all its names."""
    if isinstance(data, Collection):
        return replace(read_data(tfidf(data.counts)), columns=data.terms, index=data.pages.index)
    if not isinstance(data, Prepared):
        return read_data(data)
    if data.data is None:
        raise ValueError(
            "The table holds only labels. Compare those with shuffle_test or evaluate."
        )
    table = read_data(data.data)
    return table if data.terms is None else replace(table, columns=data.terms)


def sample(
    n: int, most: int, random: np.random.Generator, groups: Partition | None = None
) -> tuple[np.ndarray, list[str]]:
    """The positions of about `most` rows of n, and a note if that is not all of them."""
    if n <= most:
        return np.arange(n), []
    order = random.permutation(n)
    rows = order[:most]
    if groups is not None:
        rank_in_cluster = pd.Series(order).groupby(groups.codes[order]).cumcount()
        rows = np.union1d(rows, order[rank_in_cluster < FEWEST_KEPT])
    return np.sort(rows), [f"This used a random sample of {len(rows):,} of the {n:,} rows."]


def among(groups: Partition, rows: np.ndarray) -> Partition:
    """The groups of these rows alone."""
    return Partition(groups.slots[rows], groups.slot_names, None)
