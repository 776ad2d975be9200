"""One way to call any clustering method, many times over."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from scipy import sparse

from courselib.algebra.vectors import Matrix
from courselib.clustering.k_means import kmeans
from courselib.messages import require_count

Clusterer = Callable[[Matrix, int], np.ndarray]
NAMES_FOR_K = "n_clusters", "n_components"


@contextmanager
def clusterer(method: Any, seed: int, restarts: int = 10) -> Iterator[Clusterer]:
    """`method` as a function of (vectors, k). By default k-means, by cosine for sparse vectors."""
    from sklearn import clone, config_context
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from threadpoolctl import threadpool_limits

    if isinstance(method, type) or not (method is None or callable(method) or _fits(method)):
        raise ValueError(
            "method must be a scikit-learn clusterer, such as AgglomerativeClustering(), "
            f"or a function of (data, k), not {method!r}."
        )

    def cluster(vectors: Matrix, k: int) -> np.ndarray:
        if method is None and sparse.issparse(vectors):
            return np.asarray(kmeans(vectors, k, seed=seed, restarts=restarts))
        if method is None:
            with config_context(skip_parameter_validation=True, assume_finite=True):
                return KMeans(k, n_init=restarts, random_state=seed).fit(vectors).labels_
        if not _fits(method):
            return np.asarray(method(vectors, k))
        options = method.get_params()
        changes = {name: k for name in NAMES_FOR_K if name in options}
        changes = dict(list(changes.items())[:1])  # SpectralClustering has both
        if options.get("random_state", seed) is None:
            changes["random_state"] = seed
        return clone(method).set_params(**changes).fit_predict(vectors)

    # Small fits are slower on several threads. A sample may have fewer than k distinct rows.
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Number of distinct clusters", ConvergenceWarning)
        yield cluster


def takes_k(method: Any) -> bool:
    return not _fits(method) or any(name in method.get_params() for name in NAMES_FOR_K)


def method_name(method: Any, metric: str) -> str:
    if method is None:
        return "k-means by cosine" if metric == "cosine" else "k-means"
    return getattr(method, "__name__", type(method).__name__)


def read_ks(ks: Any, most: int) -> list[int]:
    """Numbers of clusters to try, in order."""
    listed = list(ks) if np.iterable(ks) else []
    if not listed:
        raise ValueError(f"ks must list the numbers of clusters, as in range(2, 7), not {ks!r}.")
    for k in listed:
        require_count("Each k", k, most)
    return sorted({int(k) for k in listed})


def _fits(method: Any) -> bool:
    return hasattr(method, "fit_predict") and not isinstance(method, type)
