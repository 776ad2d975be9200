"""An internal measure for clusters of any shape: dense inside, with thin ground between."""

from collections.abc import Hashable

import numpy as np

from courselib.algebra.blocks import blocks
from courselib.algebra.density import core_distances, dictionary_order, reaches, spanning_tree
from courselib.algebra.distances import Metric, Precomputed
from courselib.algebra.vectors import Matrix
from courselib.labels import NOISE, Labels
from courselib.measures.geometry import read_measured
from courselib.messages import require_choice, require_count
from courselib.noise import are_noise
from courselib.progress import progress, tracked
from courselib.score import Score, UndefinedError
from courselib.table import Data

LARGEST_CLUSTER = 20_000


def dbcv(
    data: Data,
    clusters: Labels,
    *,
    metric: str | float = "euclidean",
    noise: Hashable = NOISE,
    ties: str = "density",
    dimensions: int | None = None,
) -> Score:
    """Density-based clustering validation (Moulavi et al., 2014). From -1 to 1; higher is better.

    A point's core distance is large where its cluster is thin. The reach between two points is
    the largest of their distance and their two core distances. Each cluster is joined up by the
    tree of least reach, whose leaves are its edge and whose other points are inner. A cluster's
    sparseness is its longest link between inner points, and its separation the least reach to
    an inner point of another cluster. It scores (separation - sparseness) / the larger of them,
    weighted by its share of all rows. Rows labelled `noise`, or alone in a cluster, score 0.

    Many links tie, and the paper does not say which to take. With ties="rows" the earlier row
    wins, and the result is that of `hdbscan.validity.validity_index`, which changes when the rows
    are shuffled. The default is what that function gives for rows sorted densest first. The
    authors' own code uses squared distances: for its values, pass metric="sqeuclidean".

    `dimensions` is the number of columns, and must be given for precomputed distances. A cluster
    may have 20,000 rows. Working: `cores` and `inner` by row; `sparseness`, `separation` and
    `per_cluster` for the clusters in `scored`.

    In plain Python: `cl.formulas.dbcv??`

    >>> round(dbcv([0, 1, 2, 10, 11, 12], [0, 0, 0, 1, 1, 1]), 6)
    0.866667
    >>> round(dbcv([0, 1, 2, 10, 11, 12, 50, 90], [0, 0, 0, 1, 1, 1, -1, -1]), 6)
    0.65
    """
    require_choice("ties", ties, ("density", "rows"))
    table, groups, distance = read_measured(data, clusters, metric)
    points = table.points(distance)
    if dimensions is None:
        if isinstance(distance, Precomputed):
            raise ValueError("DBCV of distances needs dimensions=, the number of attributes.")
        dimensions = len(table.columns)
    require_count("dimensions", dimensions)
    scored = np.flatnonzero((groups.sizes > 1) & ~are_noise(groups.names, noise))
    sizes = groups.sizes[scored]
    _require_scorable(sizes)

    cores, inner = np.full(len(table), np.nan), np.zeros(len(table), dtype=bool)
    sparseness = np.empty(len(scored))
    members = np.split(groups.members.indices, groups.members.indptr[1:-1])
    with progress("Spanning trees") as advance:
        step = 1 / sizes.sum()
        for at, rows in enumerate(members[cluster] for cluster in scored):
            cores[rows] = core_distances(points[rows], distance, dimensions)
            if ties == "density":
                rows = rows[dictionary_order(points[rows])]  # settles those that are equally dense
                rows = rows[np.argsort(cores[rows], kind="stable")]
            tree = spanning_tree(points[rows], cores[rows], distance, lambda: advance(step))
            inner[rows], sparseness[at] = _inside(*tree)

    owners = np.searchsorted(scored, groups.codes[inner])
    separation = _separations(points[inner], cores[inner], owners, distance)
    larger = np.maximum(separation, sparseness)
    per_cluster = (separation - sparseness) / np.where(larger > 0, larger, 1)
    return Score(
        sizes @ per_cluster / len(table), "dbcv", metric=distance.name, dimensions=dimensions,
        clusters=groups.snapshot(table.index), scored=scored, cores=cores, inner=inner,
        sparseness=sparseness, separation=separation, per_cluster=per_cluster,
    )  # fmt: skip


def _inside(links: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, float]:
    """A tree's inner points, and the longest link between two of them."""
    inner = np.bincount(links.ravel()) > 1
    inner[0] |= not inner.any()  # of a mere pair, the first
    between_inner = inner[links].all(axis=1)
    return inner, lengths[between_inner].max() if between_inner.any() else lengths.max()


def _separations(
    points: Matrix, cores: np.ndarray, owners: np.ndarray, metric: Metric
) -> np.ndarray:
    """For each cluster, the least reach from one of these points to one of another cluster."""
    least = np.full(owners.max() + 1, np.inf)
    for block in tracked(blocks(len(owners), len(owners)), "Separations"):
        reach = reaches(points, cores, metric, block)
        reach[owners[block, None] == owners] = np.inf
        np.minimum.at(least, owners[block], reach.min(axis=1))
    return least


def _require_scorable(sizes: np.ndarray) -> None:
    if len(sizes) < 2:
        raise UndefinedError(
            "DBCV compares clusters with one another, and apart from noise and documents that "
            f"are alone there is {'only one' if len(sizes) else 'none'}."
        )
    if sizes.max() > LARGEST_CLUSTER:
        raise ValueError(
            f"DBCV takes clusters of up to {LARGEST_CLUSTER:,} rows, and one has {sizes.max():,}. "
            "Take a sample."
        )
