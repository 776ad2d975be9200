"""Everything that the report finds out about one clustering."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from courselib.algebra.centroids import Centred
from courselib.algebra.distances import squared_distances
from courselib.algebra.vectors import scale_rows, squared_lengths
from courselib.contingency import contingency
from courselib.labels import Partition, read_labels
from courselib.measures.catalogue import CATALOGUE, REPORTED
from courselib.score import UndefinedError
from courselib.validation.clusterable import Points, among, sample
from courselib.validation.finding import LEVEL
from courselib.validation.luck import ShuffleTest, shuffle_test
from courselib.validation.methods import clusterer
from courselib.validation.profiles import Misfits, describe, misfits
from courselib.validation.recurrence import NOISE, stability
from courselib.validation.structure import GapTest, StructureTest
from courselib.validation.structureless import references
from courselib.validation.valleys import valleys

MOST_ROWS, YARDSTICKS = 2000, 5
K_MEANS, LUCK = "k-means", "without structure"


@dataclass(frozen=True, eq=False)
class Material:
    """The rows to be clustered, and all that is known of them beforehand."""

    points: Points
    unscaled: Points  # every column, in its own units
    classes: Partition | None
    structure: StructureTest
    seed: int


@dataclass(frozen=True, eq=False)
class Scrutiny:
    """Rows labelled -1 are noise: they are counted in `left_out`, and play no other part."""

    name: Hashable
    is_given: bool  # by the user, and not made here by k-means
    points: Points
    groups: Partition
    left_out: int
    scores: pd.DataFrame  # measures × this clustering and its yardsticks
    clusters: pd.DataFrame  # size, stability, marked by, and gap where the data have one
    misfits: Misfits | None
    against_classes: ShuffleTest | None
    counts: pd.DataFrame | None  # classes × clusters
    sampled: list[str]


def scrutinise(material: Material, name: Hashable, labels: Partition, is_given: bool) -> Scrutiny:
    seed, random = material.seed, np.random.default_rng(material.seed)
    placed = np.flatnonzero(np.array([label != NOISE for label in labels.names])[labels.codes])
    if not len(placed):
        raise ValueError(f"Every row of {name!r} is labelled -1, for noise: it has no clusters.")
    points, groups = material.points.take(placed), among(labels, placed)
    classes = None if material.classes is None else among(material.classes, placed)

    most = 8 if points.kind == "text" else 4
    clusters = pd.DataFrame(describe(material.unscaled.take(placed).table, groups, most=most))
    rounds = 50 if points.metric == "euclidean" else 20  # sparse k-means is slower
    clusters["stability"] = stability(points, groups, rounds=rounds, seed=seed).to_numpy()
    if isinstance(material.structure, GapTest) and material.structure.beats_luck and groups.k > 1:
        codes = np.full(len(labels), NOISE)
        codes[placed] = groups.codes
        clusters["gap"] = _stands_apart(material.structure, codes, groups.k)

    rows, sampled = sample(len(points), MOST_ROWS, random, groups)
    rivals = {"this clustering" if is_given else K_MEANS: among(groups, rows)}
    some_classes = None if classes is None else among(classes, rows)
    scores = _scores(points.take(rows), rivals, some_classes, seed)
    against_classes = counts = None
    if classes is not None:
        against_classes = shuffle_test(
            some_classes, among(groups, rows), "adjusted_rand", rounds=999, seed=seed
        )
        counts = contingency(classes, groups).to_frame(most=MOST_ROWS)
    worst = misfits(points, groups, most=8, seed=seed) if 1 < groups.k < len(groups) else None
    return Scrutiny(
        name, is_given, points, groups, len(labels) - len(placed), scores, clusters, worst,
        against_classes, counts, sampled,
    )  # fmt: skip


def k_means_of_all(points: Points, k: int, seed: int) -> Partition:
    """Fitted to a sample if the rows are many; the rest then join the nearest centroid."""
    rows, _ = sample(len(points), MOST_ROWS, np.random.default_rng(seed))
    with clusterer(None, seed) as cluster:
        labels = cluster(points.vectors[rows], k)
    if len(rows) < len(points):
        centroids = Centred(points.vectors[rows], read_labels(labels)).centroids
        if points.metric == "cosine":
            centroids = scale_rows(centroids, squared_lengths(centroids) ** -0.5)
        labels = squared_distances(centroids, points.vectors).argmin(axis=0)
    return read_labels(pd.factorize(labels)[0])


def _stands_apart(test: GapTest, codes: np.ndarray, k: int) -> np.ndarray:
    """Would the valley to each cluster's nearest neighbour have passed the test by itself?"""
    tested = codes[test.working.rows]
    present = np.unique(tested[tested != NOISE])
    apart = np.zeros(k, dtype=bool)
    if len(present) > 1:
        renumbered = np.where(tested == NOISE, NOISE, np.searchsorted(present, tested))
        depths = np.array([v.depth for v in valleys(test.working.points.vectors, renumbered)])
        as_deep = (test.reference >= depths[:, None] - 1e-9).sum(axis=1)
        apart[present] = (as_deep + 1) / (test.rounds + 1) <= LEVEL
    return apart


def _scores(
    points: Points, rivals: dict[str, Partition], classes: Partition | None, seed: int
) -> pd.DataFrame:
    """Every column has the same k and the same number of rows."""
    random, (own,) = np.random.default_rng(seed), rivals.values()
    internal = REPORTED[points.kind][: None if classes is None else 3]
    if K_MEANS not in rivals:
        rivals = rivals | {K_MEANS: k_means_of_all(points, own.k, seed)}
    made = islice(references(points, random), YARDSTICKS)
    yardsticks = [(reference, k_means_of_all(reference, own.k, seed)) for reference in made]
    rows = {
        name: [
            *(_internal(name, points, rival) for rival in rivals.values()),
            np.mean([_internal(name, *yardstick) for yardstick in yardsticks]),
        ]
        for name in internal
    }
    if classes is not None:
        shuffles = [among(own, random.permutation(len(own))) for _ in range(20 * YARDSTICKS)]
        for name in REPORTED["classes"]:
            measure = CATALOGUE[name].function
            rows[name] = [
                *(float(measure(classes, rival)) for rival in rivals.values()),
                np.mean([measure(classes, shuffle) for shuffle in shuffles]),
            ]
    return pd.DataFrame.from_dict(rows, orient="index", columns=[*rivals, LUCK]).dropna(how="all")


def _internal(name: str, points: Points, groups: Partition) -> float:
    entry = CATALOGUE[name]
    options: dict[str, Any] = {"metric": points.metric} if entry.takes("metric") else {}
    try:
        subject = points.table if entry.needs == "nominal" else points.vectors
        return float(entry.function(subject, groups, **options))
    except UndefinedError:
        return np.nan
