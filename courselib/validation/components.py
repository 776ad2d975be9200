"""Principal components: the directions in which rows vary most."""

import numpy as np
from scipy import sparse

from courselib.algebra.vectors import Matrix

MOST_DIRECTIONS = 50  # a limit on time; the usual number for neighbours among many columns
NEGLIGIBLE = 1e-12  # a share of the variance that only rounding leaves


def principal_directions(vectors: Matrix, most: int) -> np.ndarray:
    """A column for the direction of most variance, then for the next, while any is left."""
    from sklearn.decomposition import PCA

    if sparse.issparse(vectors) and min(vectors.shape) <= most:  # too small for the sparse solver
        vectors = vectors.toarray()
    if not sparse.issparse(vectors):
        vectors = vectors - vectors.mean(axis=0)
    with np.errstate(invalid="ignore"):  # equal rows have no variance to share out
        fit = PCA(min(most, *vectors.shape), random_state=0).fit(vectors)
    variances = fit.explained_variance_
    return fit.components_[variances >= NEGLIGIBLE * variances[0]].T


def principal_components(vectors: Matrix, most: int) -> np.ndarray:
    """Each row's place along those directions."""
    places = vectors @ principal_directions(vectors, most)
    return places - places.mean(axis=0)


def coordinates(distances: np.ndarray, most: int) -> np.ndarray:
    """Points that lie as nearly as can be at these distances: classical scaling (Gower, 1966).

    >>> points = coordinates(np.array([[0.0, 3, 4], [3, 0, 5], [4, 5, 0]]), 2)
    >>> float(np.linalg.norm(points[1] - points[2]).round(6))
    5.0
    """
    from scipy.sparse.linalg import eigsh

    if not (longest := distances.max()) > 0:
        return np.zeros((len(distances), 1))
    products = -((distances / longest) ** 2) / 2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    start = np.random.default_rng(0).random(len(products))
    variances, axes = eigsh(products, min(most, len(products) - 1), which="LA", v0=start)
    real = np.flatnonzero(variances > NEGLIGIBLE * variances.max())[::-1]
    points = axes[:, real] * np.sqrt(variances[real])
    signs = np.where((points**3).sum(axis=0) < 0, -1, 1)  # an axis could point either way
    return longest * (points * signs).round(9)  # so that equal rows stay equal
