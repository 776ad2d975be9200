"""Slips with the measures of distance within and between clusters."""

from typing import Any

import numpy as np

import courselib as cl
from courselib.exercises.slips.common import NO_DIVISION, SLIPS, UNWEIGHTED, Slips
from courselib.score import Score


@SLIPS.of("cohesion")
def cohesion(score: Score, w: Any) -> Slips:
    return {
        "That counts each pair once. Pairs are ordered, so each distance counts twice.": score / 2,
        "That squares the distances. Cohesion adds them as they are.": (
            2 * w.clusters.sizes @ cl.sse(w.data, w.clusters).working.per_cluster
        ),
    }


@SLIPS.of("separation")
def separation(score: Score, w: Any) -> Slips:
    return {
        f"That is {linkage} linkage. Single linkage takes the two nearest members.": (
            cl.separation(w.data, w.clusters, linkage=linkage)
        )
        for linkage in ("complete", "centroid")
    }


@SLIPS.of("dunn")
def dunn(score: Score, w: Any) -> Slips:
    widest = w.diameters.max()
    return {
        "That is upside down. The separation goes above the line.": widest / w.gap,
        "That divides by the mean diameter. Take the largest.": w.gap / w.diameters.mean(),
        "That measures between the centroids. Take the two nearest members.": (
            cl.separation(w.data, w.clusters, linkage="centroid") / widest
        ),
    }


@SLIPS.of("silhouette")
def silhouette(score: Score, w: Any) -> Slips:
    codes, points = w.clusters.codes, w.data.vectors
    sizes, distances = w.clusters.sizes[codes], np.linalg.norm(points[:, None] - points, axis=2)
    nearest = np.where(codes[:, None] == codes, np.inf, distances).min(axis=1)

    def mean_width(a: np.ndarray, b: np.ndarray) -> float:
        return float(np.mean((b - a) / np.maximum(a, b)))

    return {
        "That counts a point's distance to itself in a. Average over the others only.": (
            mean_width(w.a * (sizes - 1) / sizes, w.b)
        ),
        "That takes b to the nearest point. It is the mean distance to the nearest cluster.": (
            mean_width(w.a, nearest)
        ),
        "That always divides by b. Divide by the larger of a and b.": np.mean(1 - w.a / w.b),
        "That is the sum over the points. Take their mean.": score * len(codes),
    }


@SLIPS.of("davies_bouldin")
def davies_bouldin(score: Score, w: Any) -> Slips:
    return {NO_DIVISION: score * w.clusters.k}


@SLIPS.of("calinski_harabasz")
def calinski_harabasz(score: Score, w: Any) -> Slips:
    n, k = len(w.clusters), w.clusters.k
    return {"That is B / W. Divide B by k − 1, and W by n − k.": score * (k - 1) / (n - k)}


@SLIPS.of("dbcv")
def dbcv(score: Score, w: Any) -> Slips:
    sizes, n = w.clusters.sizes[w.scored], len(w.clusters)
    codes, distances = w.clusters.codes, w.data.distances_by(w.metric)
    rivals = np.isin(codes, w.scored) & (codes[:, None] != codes)
    nearest = np.array([distances[rivals & (codes == j)[:, None]].min() for j in w.scored])
    slips = {
        "That measures between the nearest points. Only inner points count.": (
            sizes @ ((nearest - w.sparseness) / np.maximum(nearest, w.sparseness)) / n
        ),
        "That divides by the smaller of separation and sparseness. Take the larger.": (
            sizes @ ((w.separation - w.sparseness) / np.minimum(w.separation, w.sparseness)) / n
        ),
        "That adds the clusters' scores. Weight each by its share of the documents.": (
            w.per_cluster.sum()
        ),
    }
    if np.ptp(sizes):
        slips[UNWEIGHTED] = w.per_cluster.mean()
    if sizes.sum() < n:
        slips["That leaves the noise out of n. It counts, and scores 0."] = score * n / sizes.sum()
    return slips
