"""Clusters that are made to order: a number that was asked for, or slices where no groups are."""

import numpy as np

from courselib.labels import read_labels
from courselib.validation.methods import clusterer
from courselib.validation.sampling import MOST_ROWS, sample, seed_from, stream
from courselib.validation.selection.choose_k import choose_k
from courselib.validation.selection.proposal import by_size

MOST_SLICES, SLICED_ROWS = 20, 1000


def k_means_of_all(places: np.ndarray, k: int, seed: int, restarts: int = 10) -> np.ndarray:
    """Fitted to a sample if the rows are many. Every row then joins the nearest centroid."""
    from sklearn.metrics import pairwise_distances_argmin

    random = stream(seed, "k-means")
    rows, _ = sample(len(places), MOST_ROWS, random)
    with clusterer(None, seed_from(random), restarts) as cluster:
        labels = cluster(places[rows], min(k, len(rows)))
    return by_size(pairwise_distances_argmin(places, _centroids(places[rows], labels)))


def favourite_k(places: np.ndarray, seed: int) -> int:
    """The silhouette's. It has one even in noise."""
    from sklearn.cluster import KMeans

    some = places[sample(len(places), SLICED_ROWS, stream(seed, "slices"))[0]]
    ks = range(2, max(2, min(MOST_SLICES, int(len(places) ** 0.5))) + 1)
    choices = choose_k(some, ks, method=KMeans(n_init=2), rounds=0, seed=seed)
    return choices.picks.get("silhouette", 2)


def exactly(k: int, places: np.ndarray, clusters: np.ndarray, seed: int) -> np.ndarray:
    """Join the nearest clusters or slice the loosest, so that k of them cross no group's border."""
    from scipy.cluster.hierarchy import cut_tree, linkage

    if k < (found := clusters.max() + 1):
        return by_size(cut_tree(linkage(_centroids(places, clusters), "ward"), k)[clusters, 0])
    members = [np.flatnonzero(clusters == code) for code in range(found)]
    sses = np.array([places[rows].var(axis=0).sum() * len(rows) for rows in members])
    counts, result = np.ones(found, dtype=int), clusters.copy()
    for _ in range(k - found):
        counts[(sses / counts).argmax()] += 1
    for rows, count in zip(members, counts, strict=True):
        if count > 1:
            result[rows] = result.max() + 1 + k_means_of_all(places[rows], count, seed)
    if len(np.unique(result)) < k:
        raise ValueError(f"The data have too few different rows for {k} clusters.")
    return by_size(result)


def _centroids(places: np.ndarray, labels: np.ndarray) -> np.ndarray:
    groups = read_labels(labels)
    return groups.members @ places / groups.sizes[:, None]
