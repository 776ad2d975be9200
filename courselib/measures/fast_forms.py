"""The measures that are a sum over the clusters, in a form that scores thousands at once.

Each form takes the data and the measure's options. It returns a function from `members`, a 0/1
matrix with a row per candidate cluster, to each row's share of the score of a k-way split. The
nominal forms also take the candidates' ValueCounts, where those are to hand.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from courselib.algebra.centroids import Centred
from courselib.algebra.nominal import Remainder, ValueCounts
from courselib.algebra.vectors import dense
from courselib.measures.description_length import bits_to_choose
from courselib.measures.similarity import centroid_cosines, pair_cosines, squared_pair_distances
from courselib.table import Table, read_data

Terms = Callable[..., np.ndarray]


def sse(table: Table, form: str = "pairwise") -> Terms:
    vectors = _narrow(Centred.as_one_cluster(table.vectors).vectors)
    return lambda m, k=2: squared_pair_distances(vectors, m) / (2 * m.sum(axis=1))


def centroid_similarity(table: Table) -> Terms:
    vectors = _narrow(table.vectors)
    units = read_data(vectors).unit_vectors
    return lambda m, k=2: centroid_cosines(m @ vectors, units, m).sum(axis=1)


def pairwise_similarity(table: Table) -> Terms:
    units = _narrow(table.unit_vectors)
    return lambda m, k=2: pair_cosines(units, m) / (2 * m.sum(axis=1))


def category_utility(table: Table, sum_over: str = "values") -> Terms:
    n, frequencies = len(table), table.nominal.frequencies
    repeats = frequencies if sum_over == "documents" else np.ones_like(frequencies)
    overall = frequencies**2 @ repeats / n**2

    def utility(members: Any, k: Any = 2) -> np.ndarray:
        counts = _counted(table, members)
        within = counts.sum_of_squares(repeats) / counts.sizes**2
        return counts.sizes / n * (within - overall) / k

    return utility


def mdl(table: Table, n_labels: int | None = None) -> Terms:
    def bits(members: Any, k: Any = 2) -> np.ndarray:
        counts = _counted(table, members)
        pairs = counts.distinct()
        rule_bits = bits_to_choose(table.nominal.n_pairs, pairs) + np.log2(n_labels or k)
        return rule_bits + counts.sizes * bits_to_choose(pairs, len(table.columns))

    return bits


def _counted(table: Table, members: Any) -> ValueCounts | Remainder:
    return members if isinstance(members, ValueCounts | Remainder) else table.nominal.count(members)


def _narrow(vectors: Any) -> np.ndarray:
    """The same n vectors, turned so as to need at most n columns; lengths and angles are kept."""
    if not isinstance(vectors, np.ndarray):
        vectors = dense(vectors[:, np.union1d(vectors.indices, [0])])
    if vectors.shape[1] <= len(vectors):
        return vectors
    return np.transpose(np.linalg.qr(vectors.T, mode="r"))
