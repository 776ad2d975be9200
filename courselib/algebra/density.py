"""How crowded it is round each point, and the tree that joins a cluster through its crowds."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from scipy import sparse

from courselib.algebra.blocks import CELLS, blocks
from courselib.algebra.distances import Metric
from courselib.algebra.vectors import Matrix

BITS = 36  # lengths that agree to this many binary digits are tied, on every machine


def core_distances(points: Matrix, metric: Metric, dimensions: int) -> np.ndarray:
    """For each point, (the mean of 1 / distance^dimensions to the others)^(-1 / dimensions).

    A copy of the point adds nothing to the sum, and if all are copies the answer is 0.
    """
    n = points.shape[0]
    cores = np.zeros(n)
    for block in blocks(n, n):
        distances = metric.between(points[block], points)
        np.fill_diagonal(distances[:, block], 0)
        distances[distances == 0] = np.inf
        nearest = distances.min(axis=1)
        if np.isfinite(nearest).all():
            # In units of the nearest distance, no power overflows.
            crowding = ((nearest[:, None] / distances) ** dimensions).sum(axis=1) / (n - 1)
            cores[block] = nearest * crowding ** (-1 / dimensions)
    return _rounded(cores)


def reaches(points: Matrix, cores: np.ndarray, metric: Metric, rows: slice) -> np.ndarray:
    """These rows × all: the largest of two points' distance and their two core distances."""
    distances = _rounded(metric.between(points[rows], points))
    return np.maximum(distances, np.maximum.outer(cores[rows], cores), out=distances)


def spanning_tree(
    points: Matrix, cores: np.ndarray, metric: Metric, advance: Callable[[], None]
) -> tuple[np.ndarray, np.ndarray]:
    """Prim's method: the two ends of each link, and its reach. Ties go to the earlier row."""
    n = len(cores)
    whole = reaches(points, cores, metric, slice(n)) if n * n <= CELLS else None
    parents, lengths, outside = np.zeros(n, dtype=np.intp), np.full(n, np.inf), np.ones(n, bool)
    new = 0
    for _ in range(n - 1):
        outside[new] = False
        row = slice(new, new + 1)
        (reach,) = reaches(points, cores, metric, row) if whole is None else whole[row]
        better = outside & ((reach < lengths) | ((reach == lengths) & (new < parents)))
        parents[better], lengths[better] = new, reach[better]
        new = int(np.where(outside, lengths, np.inf).argmin())
        advance()
    return np.column_stack([np.arange(n), parents])[1:], lengths[1:]


def dictionary_order(points: Matrix) -> np.ndarray:
    """Positions that sort the rows by their first value, then by their second, and so on.

    >>> rows = np.array([[0, 2], [1, 0], [0, 0], [-1, 5]])
    >>> dictionary_order(rows).tolist(), dictionary_order(sparse.csr_array(rows)).tolist()
    ([3, 2, 0, 1], [3, 2, 0, 1])
    """
    if not sparse.issparse(points):
        return np.lexsort(points.reshape(len(points), -1).T[::-1])
    points = points.sorted_indices()
    # Against a zero, a positive value sorts later and a negative one earlier.
    signs = np.sign(points.data)
    entries = np.column_stack([signs, -signs * points.indices, points.data]).tolist()
    keys = [[*entries[start:stop], [0]] for start, stop in pairwise(points.indptr)]
    return np.array(sorted(range(len(keys)), key=keys.__getitem__))


def _rounded(lengths: np.ndarray) -> np.ndarray:
    fractions, exponents = np.frexp(lengths)
    return np.ldexp(np.rint(fractions * 2.0**BITS), exponents - BITS)
