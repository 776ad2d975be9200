"""A user's table as points to cluster, with the distance that suits it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from courselib.algebra.vectors import Matrix
from courselib.files.documents import Collection, tfidf
from courselib.files.preparation import Prepared
from courselib.labels import Labels, Partition, read_labels
from courselib.messages import name_some
from courselib.table import Table, read_data

FEWEST_KEPT = 5  # of each cluster in a sample, so that none is lost
NEARLY_FULL = 0.9  # a sparse matrix that is fuller than this holds measurements, not terms


@dataclass(eq=False)
class Points:
    """The kinds: measurements; sparse weights of terms; a dense 0/1 table; a table of words."""

    table: Table
    kind: Literal["numbers", "text", "binary", "words"]
    notes: list[str]

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def vectors(self) -> Matrix:
        """Words become a 0/1 column per value: 1 - cosine is then the share that differ."""
        if self.kind == "words":
            ones = self.table.nominal.has_pair
            indexes = ones.indices.astype(np.int32), ones.indptr.astype(np.int32)  # for sklearn
            return sparse.csr_array((ones.data / len(self.table.columns) ** 0.5, *indexes))
        return self.table.unit_vectors if self.kind == "text" else self.table.vectors

    @property
    def metric(self) -> str:
        return "cosine" if sparse.issparse(self.vectors) else "euclidean"

    def holding(self, values: Any) -> "Points":
        """Other rows of the same kind."""
        return replace(self, table=Table(values, pd.RangeIndex(values.shape[1]), None))

    def take(self, rows: np.ndarray) -> "Points":
        values, names = self.table.values, self.table.documents[rows]
        kept = values.iloc[rows] if isinstance(values, pd.DataFrame) else values[rows]
        return replace(self, table=Table(kept, self.table.columns, names))

    def groups(self, labels: Labels, role: str = "clusters") -> Partition:
        return read_labels(labels, role).aligned_to(self.table.index, len(self), "data")


def read_points(data: Any) -> Points:
    """Of a table with both words and numbers, only the numbers place a row."""
    if isinstance(data, Points):
        return data
    table = read_whole(data)
    words = table.holds_words
    if words.all():
        return Points(table, "words", [])
    notes = []
    if isinstance(data, Prepared) and data.terms is None:
        table = read_data(data.vectors)  # its own notes say which columns count
    elif words.any():
        notes = [f"Only numbers were used, and so not {name_some(table.columns[words])}."]
        table = replace(read_data(table.values.iloc[:, ~words]), index=table.index)
    if sparse.issparse(table.vectors):
        is_text = isinstance(data, Collection | Prepared)
        if is_text or table.values.nnz <= NEARLY_FULL * len(table) * len(table.columns):
            return Points(table, "text", notes)
        table = replace(table, values=table.values.toarray())
    is_binary = ((table.vectors == 0) | (table.vectors == 1)).all()
    return Points(table, "binary" if is_binary else "numbers", notes)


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
