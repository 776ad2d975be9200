"""Internal measures of shape: how tight the clusters are, and how far apart.

`metric` is "euclidean", "manhattan", "chebyshev", "cosine" (1 - the cosine), a number p ≥ 1 for
the Lp distance, or another of SciPy's names, such as "jaccard" or "hamming". "gower" takes words
and numbers together. With "precomputed", the data are the n × n distances themselves.
"""

import numpy as np
from scipy import sparse

from courselib.algebra.blocks import KEPT
from courselib.algebra.centroids import Centred
from courselib.algebra.distances import Gower, Metric, Precomputed, SciPyMetric
from courselib.algebra.pairwise import cluster_distances, within_clusters
from courselib.algebra.vectors import Matrix, corner, squared_lengths
from courselib.labels import Labels, Partition
from courselib.messages import name_some, require_choice
from courselib.score import Score, UndefinedError
from courselib.table import Data, Table, read_clustered, read_data

LINKAGES = {"single": np.minimum, "complete": np.maximum, "average": np.add, "centroid": np.minimum}


def cohesion(data: Data, clusters: Labels, *, metric: str | float = "euclidean") -> Score:
    """Σ_j Σ_{x, y in D_j} distance(x, y). From 0 up; lower is better.

    Pairs are ordered, so each distance counts twice. Working: `per_cluster`.

    In plain Python: `cl.formulas.cohesion??`

    >>> cohesion([0, 1, 10, 12], [0, 0, 1, 1])
    6.0
    """
    table, groups, distance = read_measured(data, clusters, metric)
    per_cluster = within_clusters(table.points(distance), groups, distance, np.add)
    return Score(
        per_cluster.sum(), "cohesion",
        metric=distance.name, clusters=groups.snapshot(table.index), per_cluster=per_cluster,
    )  # fmt: skip


def separation(
    data: Data, clusters: Labels, *, linkage: str = "single", metric: str | float = "euclidean"
) -> Score:
    """The distance between the two closest clusters. From 0 up; higher is better.

    Two clusters are as far apart as their nearest members ("single"), their farthest
    ("complete"), the mean over their pairs ("average") or their centroids ("centroid").
    Working: `per_cluster`, each cluster's distance from its nearest neighbour.

    In plain Python: `cl.formulas.separation??`

    >>> ways = ["single", "complete", "average", "centroid"]
    >>> [separation([0, 1, 10, 12], [0, 0, 1, 1], linkage=way) for way in ways]
    [9.0, 12.0, 10.5, 10.5]
    """
    require_choice("linkage", linkage, LINKAGES)
    table, groups, distance = read_measured(data, clusters, metric)
    _require_two_clusters(groups, "Separation")
    combine = LINKAGES[linkage]
    if linkage == "centroid":
        points, parts = _centroid_points(table, groups, distance), Partition.singletons(groups.k)
    else:
        points, parts = table.points(distance), groups

    order, starts = parts.members.indices, np.cumsum(parts.sizes) - parts.sizes
    nearest, per_cluster, kept = np.empty(groups.k, dtype=int), np.empty(groups.k), []
    for band, to_points in cluster_distances(points, parts, distance, combine):
        gaps = combine.reduceat(to_points[:, order], starts, axis=1)
        if linkage == "average":
            gaps /= np.outer(groups.sizes[band].astype(float), groups.sizes)
        np.fill_diagonal(gaps[:, band], np.inf)
        nearest[band], per_cluster[band] = gaps.argmin(axis=1), gaps.min(axis=1)
        kept.append(gaps[:, :KEPT].copy())
    return Score(
        per_cluster.min(), "separation", linkage=linkage, metric=distance.name,
        clusters=groups.snapshot(table.index), gaps=corner(np.vstack(kept)), nearest=nearest,
        per_cluster=per_cluster,
    )  # fmt: skip


def dunn(data: Data, clusters: Labels, metric: str | float = "euclidean") -> Score:
    """The least distance between two clusters over the largest diameter. Higher is better.

    From 0 up. A diameter is the distance between a cluster's two farthest members. Clusters with
    no width at all score infinity. Working: `gap`, and `diameters` per cluster.

    In plain Python: `cl.formulas.dunn??`

    >>> dunn([0, 1, 10, 12], [0, 0, 1, 1])
    4.5
    """
    table, groups, distance = read_measured(data, clusters, metric)
    _require_two_clusters(groups, "The Dunn index")
    _require_a_shared_cluster(groups, "The Dunn index")
    gap = separation(table, groups, metric=metric)
    diameters = within_clusters(table.points(distance), groups, distance, np.maximum)
    if gap == 0 and diameters.max() == 0:
        raise UndefinedError("Two clusters coincide and none has any width, so Dunn is 0 / 0.")
    return Score(
        gap / diameters.max() if diameters.any() else np.inf, "dunn",
        gap=float(gap), diameters=diameters, **vars(gap.working),
    )  # fmt: skip


def silhouette(data: Data, clusters: Labels, *, metric: str | float = "euclidean") -> Score:
    """The mean of (b - a) / max(a, b) over the documents. From -1 to 1; higher is better.

    a is a document's mean distance to the rest of its cluster, and b to the nearest other
    cluster. A document alone in its cluster scores 0. Working: `a`, `b`, `per_document`, and
    `nearest`, the position of that other cluster among the sorted labels.

    In plain Python: `cl.formulas.silhouette??`

    >>> round(silhouette([0, 1, 10, 11], [0, 0, 1, 1]), 6)
    0.899749
    """
    table, groups, distance = read_measured(data, clusters, metric)
    _require_two_clusters(groups, "The silhouette")
    _require_a_shared_cluster(groups, "The silhouette")
    a, b, nearest = _mean_distances(table.points(distance), groups, distance)
    alone = groups.sizes[groups.codes] == 1
    with np.errstate(invalid="ignore"):  # 0 / 0, where a document coincides with all near it
        per_document = np.where(alone | (a == b), 0, (b - a) / np.maximum(a, b))
    return Score(
        per_document.mean(), "silhouette", a=a, b=b, nearest=nearest, per_document=per_document,
        metric=distance.name, clusters=groups.snapshot(table.index),
    )  # fmt: skip


def davies_bouldin(data: Data, clusters: Labels) -> Score:
    """The mean over clusters of max_l (s_j + s_l) / ‖c_j - c_l‖. From 0 up; lower is better.

    s_j is the members' mean distance from their centroid. Two clusters with one centroid are
    not separated at all, and make the index infinite. Working: `per_cluster`.

    In plain Python: `cl.formulas.davies_bouldin??`

    >>> davies_bouldin([0, 1, 10, 11], [0, 0, 1, 1])
    0.1
    """
    table, groups = read_clustered(data, clusters)
    _require_two_clusters(groups, "The Davies-Bouldin index")
    centred = _centred_near_origin(table, groups)
    scatter = groups.total(np.sqrt(centred.squared_errors())) / groups.sizes
    rivals, gaps_to_rivals, per_cluster = np.empty(groups.k, dtype=int), *np.empty((2, groups.k))
    apart = Partition.singletons(groups.k)
    for band, gaps in cluster_distances(centred.centroids, apart, Metric("euclidean"), np.add):
        widths = scatter[band, None] + scatter
        ratios = np.divide(widths, gaps, out=np.full_like(gaps, np.inf), where=gaps > 0)
        np.fill_diagonal(ratios[:, band], -np.inf)
        rivals[band], per_cluster[band] = ratios.argmax(axis=1), ratios.max(axis=1)
        gaps_to_rivals[band] = gaps[np.arange(len(gaps)), rivals[band]]
    return Score(
        per_cluster.mean(), "davies_bouldin", clusters=groups.census(),
        scatter=scatter, rivals=rivals, gaps=gaps_to_rivals, per_cluster=per_cluster,
    )  # fmt: skip


def calinski_harabasz(data: Data, clusters: Labels) -> Score:
    """(B / (k - 1)) / (W / (n - k)). From 0 up; higher is better.

    W is the sum of squared errors, and B = Σ_j n_j ‖c_j - c‖² is the part of the data's spread
    that the centroids account for. Clusters with no spread at all score infinity.

    In plain Python: `cl.formulas.calinski_harabasz??`

    >>> calinski_harabasz([0, 1, 10, 11], [0, 0, 1, 1])
    200.0
    """
    table, groups = read_clustered(data, clusters)
    _require_two_clusters(groups, "The Calinski-Harabasz index")
    _require_a_shared_cluster(groups, "The Calinski-Harabasz index")
    n, k = len(table), groups.k
    centred = _centred_near_origin(table, groups)
    centre = sparse.csr_array(groups.sizes[None] / n) @ centred.centroids
    within = groups.total(centred.squared_errors())
    between = groups.sizes * Metric("euclidean").between(centre, centred.centroids)[0] ** 2
    w, b = within.sum(), between.sum()
    if w == 0 and b == 0:
        raise UndefinedError("All the documents are equal, so Calinski-Harabasz is 0 / 0.")
    return Score(
        (b / (k - 1)) / (w / (n - k)) if w else np.inf, "calinski_harabasz",
        clusters=groups.census(), within=within, between=between, w=w, b=b,
    )  # fmt: skip


def _mean_distances(points: Matrix, groups: Partition, metric: Metric) -> tuple[np.ndarray, ...]:
    """The silhouette's a and b, and the cluster that gives b, a band of clusters at a time."""
    n, others = len(groups), groups.sizes[groups.codes] - 1
    a, b, nearest = np.zeros(n), np.full(n, np.inf), np.zeros(n, dtype=int)
    for band, sums in cluster_distances(points, groups, metric, np.add):
        rows, own = groups.members[band].nonzero()
        a[own] = sums[rows, own] / np.maximum(others[own], 1)
        sums[rows, own] = np.inf
        means = sums / groups.sizes[band, None]
        least = means.min(axis=0)
        nearest = np.where(least < b, band.start + means.argmin(axis=0), nearest)
        b = np.minimum(b, least)
    return a, b, nearest


def read_measured(
    data: Data, clusters: Labels, metric: str | float
) -> tuple[Table, Partition, Metric]:
    """The arguments of a measure of distance."""
    table = read_data(data)
    distance = table.metric(metric)  # first, since it can say why the table has the wrong shape
    return *read_clustered(table, clusters), distance


def _centred_near_origin(table: Table, groups: Partition) -> Centred:
    """With the whole collection moved to the origin first, centroids keep all their digits."""
    return Centred(Centred.as_one_cluster(table.vectors).vectors, groups)


def _centroid_points(table: Table, groups: Partition, metric: Metric) -> Matrix:
    if isinstance(metric, Gower | Precomputed | SciPyMetric):
        raise ValueError(
            f'Centroid linkage needs an Lp distance or cosine, not {metric.name}. Use "average".'
        )
    if not metric.is_cosine:
        return _centred_near_origin(table, groups).centroids
    centroids = Centred(table.vectors, groups).centroids
    directionless = groups.names[squared_lengths(centroids) == 0]
    if len(directionless):
        raise UndefinedError(
            f"The centroids of clusters {name_some(directionless)} are all zeros: no cosine."
        )
    return Table(centroids, table.columns, groups.names).unit_vectors


def _require_two_clusters(groups: Partition, measure: str) -> None:
    if groups.k == 1:
        raise UndefinedError(
            f"{measure} compares clusters with one another, and there is only one."
        )


def _require_a_shared_cluster(groups: Partition, measure: str) -> None:
    if groups.k == len(groups):
        raise UndefinedError(
            f"{measure} needs distances within a cluster, and every document is alone in its own."
        )
