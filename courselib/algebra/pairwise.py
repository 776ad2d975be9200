"""Sums, minima and maxima over all pairs of documents, with no n × n matrix."""

from collections.abc import Iterator
from itertools import combinations_with_replacement, product

import numpy as np

from courselib.algebra.blocks import blocks, in_parallel, spans
from courselib.algebra.centroids import Centred
from courselib.algebra.distances import Metric, as_cosine_distances, squared_distances
from courselib.algebra.vectors import Matrix, scale_rows
from courselib.labels import Partition
from courselib.progress import progress, tracked

TILE = 768  # small enough for the processor's cache, large enough to keep Python's share low
FEW_CLUSTERS = 32  # in a tile; up to here, a loop over them beats reduceat
Bands = Iterator[tuple[slice, np.ndarray]]


def cluster_distances(
    points: Matrix, clusters: Partition, metric: Metric, combine: np.ufunc
) -> Bands:
    """Clusters × documents: the distances from a cluster's members to a document, combined.

    The table comes a band of clusters at a time; `combine` is np.add, np.minimum or np.maximum.
    """
    if metric.is_cosine and combine is np.add:
        return _cosine_sums(points, clusters)
    return _by_tiles(points, clusters, metric, combine)


def within_clusters(
    points: Matrix, clusters: Partition, metric: Metric, combine: np.ufunc
) -> np.ndarray:
    """For each cluster, the sum or the maximum of the distances over its ordered pairs."""
    if metric.is_cosine and combine is np.add:
        spreads = as_cosine_distances(2 * Centred(points, clusters).squared_errors())
        return clusters.sizes * clusters.total(spreads)
    order, edges = clusters.members.indices, clusters.members.indptr
    tile_pairs = [
        (cluster, *pair)
        for cluster in np.flatnonzero(clusters.sizes > 1).tolist()
        for pair in combinations_with_replacement(
            spans(edges[cluster], edges[cluster + 1], TILE), 2
        )
    ]

    def total(job: tuple[int, slice, slice]) -> tuple[int, float]:
        cluster, rows, columns = job
        tile = metric.between(points[order[rows]], points[order[columns]])
        one_way = combine.reduce(tile, axis=None)
        return cluster, one_way if rows == columns else combine(one_way, one_way)

    totals = np.zeros(clusters.k)
    # Small collections are not worth starting threads for.
    each = in_parallel if len(clusters) > TILE else map
    with progress("Distances within clusters") as advance:
        for cluster, distances in each(total, tile_pairs):
            totals[cluster] = combine(totals[cluster], distances)
            advance(1 / len(tile_pairs))
    return totals


def _cosine_sums(units: Matrix, clusters: Partition) -> Bands:
    """Σ ‖x - y‖² over members y is size × ‖x - mean‖² + Σ ‖y - mean‖²: no pair is visited."""
    means = scale_rows(clusters.members @ units, 1 / clusters.sizes)
    for band in tracked(blocks(clusters.k, len(clusters)), "Cosines"):
        to_mean = squared_distances(means[band], units)
        own = np.flatnonzero((band.start <= clusters.codes) & (clusters.codes < band.stop))
        rows, sizes = clusters.codes[own] - band.start, clusters.sizes[band]
        to_mean += (np.bincount(rows, to_mean[rows, own]) / sizes)[:, None]
        yield band, sizes[:, None] * as_cosine_distances(to_mean)


def _by_tiles(points: Matrix, clusters: Partition, metric: Metric, combine: np.ufunc) -> Bands:
    order, edges, n = clusters.members.indices, clusters.members.indptr, len(clusters)
    codes, unsorted = clusters.codes[order], np.argsort(order)

    def parts_of_table(job: tuple[slice, slice, bool]) -> list[tuple[int, slice, np.ndarray]]:
        """What one tile contributes: each part with its first cluster and its documents."""
        rows, columns, mirrored = job
        tile = metric.between(points[order[rows]], points[order[columns]])
        views = [(rows, columns, tile), (columns, rows, tile.T)][: 1 + mirrored]
        return [(codes[r.start], c, _by_cluster(t, codes[r], combine)) for r, c, t in views]

    with progress("Distances") as advance:
        for band in blocks(clusters.k, n):
            start, stop = int(edges[band.start]), int(edges[band.stop])
            inside = spans(start, stop, TILE)
            outside = spans(0, start, 4 * TILE) + spans(stop, n, 4 * TILE)
            # Distance is symmetric, so a tile within the band serves for its mirror image too.
            jobs = [(r, c, r != c) for r, c in combinations_with_replacement(inside, 2)]
            jobs += product(inside, outside, [False])
            table = np.full((band.stop - band.start, n), np.inf if combine is np.minimum else 0.0)
            for parts in in_parallel(parts_of_table, jobs):
                for first, documents, part in parts:
                    target = table[first - band.start :][: len(part), documents]
                    combine(target, part, out=target)
                advance((stop - start) / n / len(jobs))
            yield band, table[:, unsorted]


def _by_cluster(tile: np.ndarray, codes: np.ndarray, combine: np.ufunc) -> np.ndarray:
    """Combine the tile's rows, which are sorted by cluster, into one row for each cluster."""
    starts = np.searchsorted(codes, np.arange(codes[0], codes[-1] + 1))
    if len(starts) <= FEW_CLUSTERS:
        return np.array([combine.reduce(part, axis=0) for part in np.split(tile, starts[1:])])
    return combine.reduceat(tile, starts, axis=0) if len(starts) < len(tile) else tile
