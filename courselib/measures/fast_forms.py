"""The measures that are a sum over the clusters, in a form that scores thousands at once.

Each form takes the data and the measure's options. It returns a function from `members`, a 0/1
matrix with a row per candidate cluster, to each row's share of a two-way split's score.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from courselib.algebra.centroids import Centred
from courselib.algebra.vectors import dense
from courselib.measures.description_length import code_lengths
from courselib.measures.probabilistic import utilities
from courselib.measures.similarity import centroid_cosines, pair_cosines, squared_pair_distances
from courselib.table import Table, read_data

Terms = Callable[[np.ndarray], np.ndarray]


def sse(table: Table, form: str = "pairwise") -> Terms:
    vectors = _narrow(Centred.as_one_cluster(table.vectors).vectors)
    return lambda m: squared_pair_distances(vectors, m) / (2 * m.sum(axis=1))


def centroid_similarity(table: Table) -> Terms:
    vectors = _narrow(table.vectors)
    units = read_data(vectors).unit_vectors
    return lambda m: centroid_cosines(m @ vectors, units, m).sum(axis=1)


def pairwise_similarity(table: Table) -> Terms:
    units = _narrow(table.unit_vectors)
    return lambda m: pair_cosines(units, m) / (2 * m.sum(axis=1))


def category_utility(table: Table, sum_over: str = "values") -> Terms:
    return lambda m: utilities(table, table.nominal.count(m), sum_over)[-1] / 2


def mdl(table: Table, n_labels: int | None = None) -> Terms:
    return lambda m: np.add(*code_lengths(table, table.nominal.count(m), n_labels or 2)[1:])


def _narrow(vectors: Any) -> np.ndarray:
    """The same n vectors, turned so as to need at most n columns; lengths and angles are kept."""
    if not isinstance(vectors, np.ndarray):
        vectors = dense(vectors[:, np.union1d(vectors.indices, [0])])
    if vectors.shape[1] <= len(vectors):
        return vectors
    return np.transpose(np.linalg.qr(vectors.T, mode="r"))
