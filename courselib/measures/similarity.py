"""Similarity-based criteria: are the documents of a cluster near one another?

The helpers take `members`, a 0/1 matrix with a row per cluster. `best_split` passes them
thousands of candidate clusters at once.
"""

import numpy as np

from courselib.algebra.centroids import Centred
from courselib.algebra.vectors import Matrix, corner, member_dots, scale_rows, squared_lengths
from courselib.labels import Labels
from courselib.messages import name_some, require_choice
from courselib.score import Score, UndefinedError
from courselib.table import Data, read_clustered


def sse(data: Data, clusters: Labels, *, form: str = "centroid") -> Score:
    """Sum of squared errors: Σ_j Σ_{x in D_j} ‖x - c_j‖². From 0 up; lower is better.

    `form="pairwise"` reaches the same number without centroids, as
    ½ Σ_j (1 / n_j) Σ_{x, y in D_j} ‖x - y‖². Working: `per_cluster`.

    In plain Python: `cl.formulas.sse??`

    >>> sse([0, 1, 10, 11], ["near", "near", "far", "far"])
    1.0
    """
    require_choice("form", form, ["centroid", "pairwise"])
    table, groups = read_clustered(data, clusters)
    centred = Centred(table.vectors, groups)
    if form == "centroid":
        terms = centred.squared_errors()
        per_cluster = groups.total(terms)
    else:
        terms = squared_pair_distances(centred.vectors, groups.members)
        per_cluster = terms / (2 * groups.sizes)
    return Score(
        per_cluster.sum(), "sse", form=form, clusters=groups.snapshot(table.index),
        attributes=table.columns, centroids=corner(centred.centroids),
        terms=terms, per_cluster=per_cluster,
    )  # fmt: skip


def centroid_similarity(data: Data, clusters: Labels) -> Score:
    """Σ_j Σ_{d in D_j} cos(c_j, d). At most n, and above 0 for unit vectors; higher is better.

    The centroid is the mean of the rows as given. Working: `per_document`, `per_cluster`.

    In plain Python: `cl.formulas.centroid_similarity??`

    >>> round(centroid_similarity([[1, 0], [0, 1]], [0, 0]), 3)
    1.414
    """
    table, groups = read_clustered(data, clusters)
    centroids = scale_rows(groups.members @ table.vectors, 1 / groups.sizes)
    cosines = centroid_cosines(centroids, table.unit_vectors, groups.members)
    directionless = squared_lengths(centroids) == 0
    if directionless.any():
        raise UndefinedError(
            f"The documents of clusters {name_some(groups.names[directionless])} cancel out: "
            "a centroid of all zeros has no cosine."
        )
    per_cluster = cosines.sum(axis=1).clip(max=groups.sizes)
    return Score(
        per_cluster.sum(), "centroid_similarity", clusters=groups.snapshot(table.index),
        attributes=table.columns, centroids=corner(centroids),
        per_document=cosines.sum(axis=0), per_cluster=per_cluster,
    )  # fmt: skip


def pairwise_similarity(data: Data, clusters: Labels) -> Score:
    """½ Σ_j (1 / n_j) Σ_{d, e in D_j} cos(d, e). From 0 to n / 2; higher is better.

    Pairs are ordered, and a document pairs with itself. Working: `per_cluster`, and
    `intracluster`, each cluster's mean cosine over those pairs.

    In plain Python: `cl.formulas.pairwise_similarity??`

    >>> pairwise_similarity([[1, 0], [0, 1]], [0, 0])
    0.5
    """
    table, groups = read_clustered(data, clusters)
    pair_sums = pair_cosines(table.unit_vectors, groups.members)
    intracluster = (pair_sums / groups.sizes.astype(float) ** 2).clip(max=1)
    per_cluster = groups.sizes * intracluster / 2
    return Score(
        per_cluster.sum(), "pairwise_similarity", clusters=groups.census(),
        pair_sums=pair_sums, intracluster=intracluster, per_cluster=per_cluster,
    )  # fmt: skip


def squared_pair_distances(vectors: Matrix, members: Matrix) -> np.ndarray:
    """Σ ‖x - y‖² over each cluster's ordered pairs, multiplied out: 2 n Σ ‖x‖² - 2 ‖Σ x‖²."""
    squares, sums = members @ squared_lengths(vectors), members @ vectors
    return 2 * (members.sum(axis=1) * squares - squared_lengths(sums)).clip(min=0)


def centroid_cosines(centroids: Matrix, units: Matrix, members: Matrix) -> Matrix:
    """Clusters × documents: each member's cosine with its centroid, and 0 for the others."""
    lengths = np.sqrt(squared_lengths(centroids))
    directions = scale_rows(centroids, 1 / np.where(lengths > 0, lengths, np.nan))
    return member_dots(members, directions, units)


def pair_cosines(units: Matrix, members: Matrix) -> np.ndarray:
    """Σ cos(d, e) over each cluster's ordered pairs, which for unit vectors is ‖Σ d‖²."""
    return squared_lengths(members @ units)
