"""Counting attribute-value pairs, such as offers = 1, within clusters.

Zeros are never stored. A cluster's count of `attribute = 0` is what the attribute's other
values leave over, so a table of 20,000 terms costs only its non-zero entries.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from courselib.algebra.blocks import KEPT, blocks
from courselib.algebra.vectors import Matrix, count_above, count_entries, dense, per_entry
from courselib.labels import sorting_order
from courselib.progress import progress


class NominalTable:
    """Documents as sets of pairs. The pairs `attribute = 0` come first, then the stored ones."""

    def __init__(self, values: Any, attributes: pd.Index) -> None:
        n, width = values.shape
        if isinstance(values, pd.DataFrame):
            rows, columns = np.divmod(np.arange(n * width), width)
            entries = values.astype(object).to_numpy().ravel()
        else:
            stored = sparse.coo_array(values)
            rows, columns, entries = stored.row, stored.col, stored.data
        self.attributes = attributes
        with progress("Counting values") as advance:
            codes, names = _number_values(entries)
            advance(1 / 4)
            numbered = columns.astype(np.int64) * len(names) + codes
            pair_of_entry, pairs = pd.factorize(numbered, sort=True)
            advance(1 / 4)
            self.has_pair = _ones(rows, pair_of_entry, (n, len(pairs)))
            advance(1 / 4)
            self.has_attribute = _ones(rows, columns, (n, width))

        owners, value_codes = np.divmod(pairs, len(names))
        self.attribute_of_pair = np.concatenate([np.arange(width), owners.astype(np.intp)])
        self.value_of_pair = np.concatenate([np.zeros(width, dtype=object), names[value_codes]])
        self.is_binary = np.array_equal(owners, np.arange(width))  # one stored value each
        self.overall = self.count(np.ones((1, n)))
        self.frequencies = self.overall.table()[0]
        self.n_pairs = int(np.count_nonzero(self.frequencies))  # those that some document has

    def count(self, members: Matrix) -> "ValueCounts":
        stored = members @ self.has_pair
        non_zero = stored if self.is_binary else members @ self.has_attribute
        return ValueCounts(stored, non_zero, members.sum(axis=1))

    def sum_per_document(self, per_pair: np.ndarray) -> np.ndarray:
        """From rows × pairs to rows × documents, adding up the pairs that each document has."""
        zeros, stored = np.hsplit(per_pair, [len(self.attributes)])
        instead_of_zero = stored - zeros[:, self.attribute_of_pair[len(self.attributes) :]]
        return zeros.sum(axis=1, keepdims=True) + instead_of_zero @ self.has_pair.T

    def counts_by_pair(self) -> Iterator[tuple[np.ndarray, "ValueCounts | Remainder"]]:
        """Some pairs at a time, with the counts in each cluster "all who have this pair"."""
        width, all_pairs = len(self.attributes), len(self.frequencies)
        holders, non_zero = self.has_pair.T.tocsr(), self.has_attribute.T.tocsr()
        with_zeros = np.flatnonzero(self.frequencies[:width])
        for band in blocks(len(with_zeros), all_pairs):
            others = self.count(non_zero[with_zeros[band]])
            yield with_zeros[band], Remainder(self, others)
            if self.is_binary:  # the others all have the same pair, so one count serves both
                yield width + with_zeros[band], others
        uncounted = np.setdiff1d(np.arange(all_pairs - width), with_zeros if self.is_binary else [])
        for band in blocks(len(uncounted), all_pairs):
            yield width + uncounted[band], self.count(holders[uncounted[band]])

    def excerpt(self, counts: "ValueCounts") -> pd.DataFrame:
        """The first pairs, attribute by attribute, counted overall and in the first clusters."""
        order = np.argsort(self.attribute_of_pair, kind="stable")
        shown = order[self.frequencies[order] > 0][:KEPT]
        rows = np.vstack([self.frequencies[shown], counts.table(slice(KEPT // 2))[:, shown]])
        return pd.DataFrame(rows.T, [self.describe(pair) for pair in shown])

    def describe(self, pair: int) -> str:
        value = self.value_of_pair[pair]
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        (attribute,) = self.attributes[self.attribute_of_pair[[pair]]]  # as plain Python values
        return f"{attribute} = {value}"


@dataclass(frozen=True, eq=False)
class ValueCounts:
    """How many members of each cluster have each pair."""

    stored: Matrix  # clusters × stored pairs
    non_zero: Matrix  # clusters × attributes
    sizes: np.ndarray

    def table(self, clusters: slice = slice(None)) -> np.ndarray:
        """Clusters × pairs in full, the zero pairs included."""
        zeros = self.sizes[clusters, None] - dense(self.non_zero[clusters])
        return np.hstack([zeros, dense(self.stored[clusters])])

    def distinct(self) -> np.ndarray:
        """`(table > 0).sum(axis=1)`, without building the table."""
        never_zero = count_above(self.non_zero, self.sizes - 1)
        return count_above(self.stored, 0 * self.sizes) + self.non_zero.shape[1] - never_zero

    def sum_of_squares(self, weights: np.ndarray) -> np.ndarray:
        """`table**2 @ weights`, with (size - non_zero)² multiplied out for the zero pairs."""
        for_zeros, for_stored = np.split(weights, [self.non_zero.shape[1]])
        return (
            (self.stored * self.stored) @ for_stored
            + self.sizes**2 * for_zeros.sum()
            - 2 * self.sizes * (self.non_zero @ for_zeros)
            + (self.non_zero * self.non_zero) @ for_zeros
        )


class Remainder:
    """The counts among all the documents outside each of some clusters.

    Those that lack a rare term have nearly every other, so a table of these would be dense.
    """

    def __init__(self, whole: NominalTable, part: ValueCounts) -> None:
        self.whole, self.part, self.sizes = whole, part, whole.overall.sizes - part.sizes

    def distinct(self) -> np.ndarray:
        """A pair is absent if the cluster holds all the documents that have it."""
        stored, non_zero, sizes = self.part.stored, self.part.non_zero, self.part.sizes
        zeros, frequencies = np.split(self.whole.frequencies, [non_zero.shape[1]])
        absent = count_entries(stored, stored.data == frequencies[stored.indices])
        # The cluster has size - non_zero zeros, which is its whole size where nothing is stored.
        needed, size = zeros[non_zero.indices], per_entry(non_zero, sizes)
        absent += count_entries(non_zero, size - non_zero.data == needed)
        absent += (sizes[:, None] == zeros).sum(axis=1) - count_entries(non_zero, size == needed)
        return len(self.whole.frequencies) - absent

    def sum_of_squares(self, weights: np.ndarray) -> np.ndarray:
        """(whole - part)², multiplied out."""
        part, weighted = self.part, self.whole.frequencies * weights
        for_zeros, for_stored = np.split(weighted, [part.non_zero.shape[1]])
        cross = part.stored @ for_stored + part.sizes * for_zeros.sum() - part.non_zero @ for_zeros
        return self.whole.frequencies @ weighted - 2 * cross + part.sum_of_squares(weights)


def _number_values(entries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Codes in sorted order. A missing value is a value of its own, the last."""
    try:
        codes, distinct = pd.factorize(entries)
    except TypeError as error:
        raise ValueError(f"Each cell of the data must hold one plain value ({error}).") from None
    order = sorting_order(pd.Index(distinct, tupleize_cols=False))
    ranks = np.append(np.argsort(order), len(order))  # the code for missing, -1, picks the last
    return ranks[codes], np.append(distinct[order].astype(object), "?")


def _ones(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape)
