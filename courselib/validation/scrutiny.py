"""Everything that the report finds out about one clustering."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from courselib.contingency import contingency
from courselib.labels import Partition, read_labels
from courselib.measures.catalogue import CATALOGUE, REPORTED
from courselib.measures.pairs import adjusted_rand
from courselib.noise import are_noise
from courselib.score import UndefinedError
from courselib.validation.clusterable import Points, among, sample
from courselib.validation.luck import ShuffleTest, shuffle_test
from courselib.validation.profiles import Misfits, describe, misfits
from courselib.validation.proposal import k_means_of_all
from courselib.validation.recurrence import stability
from courselib.validation.structureless import references
from courselib.validation.valleys import Valleys

MOST_ROWS, YARDSTICKS, SAMPLES = 1000, 3, 20
LIKE_K_MEANS = 0.9  # an adjusted Rand index
K_MEANS, LUCK = "k-means", "without structure"


@dataclass(frozen=True, eq=False)
class Scrutiny:
    """Rows labelled -1 are noise: they are counted in `left_out`, and are not scored."""

    name: Hashable  # None for clusters that were made here
    points: Points
    groups: Partition
    left_out: int
    valleys: Valleys | None  # unless the search for the clusters has judged them already
    is_apart: bool
    is_round: bool  # k-means makes much the same clusters
    scores: pd.DataFrame  # measures × this clustering and its yardsticks
    clusters: pd.DataFrame  # size, marked by, and stability where k-means can speak for them
    misfits: Misfits | None
    against_classes: ShuffleTest | None
    counts: pd.DataFrame | None  # classes × clusters
    sampled: list[str]


def scrutinise(
    whole: Points,
    name: Hashable,
    labels: Partition,
    valleys: Valleys | None,
    classes: Partition | None,
    is_apart: bool,
    seed: int,
) -> Scrutiny:
    """Unless every cluster is known to be apart, ask too whether they come back."""
    placed = np.flatnonzero(~are_noise(labels.names)[labels.codes])
    if not len(placed):
        raise ValueError(f"Every row of {name!r} is labelled -1, for noise: it has no clusters.")
    points, groups = whole.take(placed), among(labels, placed)
    classes = None if classes is None else among(classes, placed)
    clusters = pd.DataFrame(describe(points, groups, most=8 if points.kind == "text" else 4))

    rows, sampled = sample(len(points), MOST_ROWS, np.random.default_rng(seed), groups)
    some, own = points.take(rows), among(groups, rows)
    rivals = {"these clusters": own}
    rival = read_labels(k_means_of_all(some, own.k, seed))
    is_round = adjusted_rand(own, rival) >= LIKE_K_MEANS
    if name is not None or not is_round:
        rivals[K_MEANS] = rival
    if not is_apart and groups.k > 1 and is_round:
        clusters["stability"] = stability(some, own, rounds=SAMPLES, seed=seed).to_numpy()

    some_classes = None if classes is None else among(classes, rows)
    against_classes = counts = None
    if classes is not None:
        against_classes = shuffle_test(some_classes, own, "adjusted_rand", rounds=999, seed=seed)
        counts = contingency(classes, groups).to_frame(most=MOST_ROWS)
    worst = misfits(points, groups, most=8, seed=seed) if 1 < groups.k < len(groups) else None
    return Scrutiny(
        name, points, groups, len(labels) - len(placed), valleys, is_apart, is_round,
        _scores(some, rivals, some_classes, seed), clusters, worst, against_classes, counts,
        sampled,
    )  # fmt: skip


def _scores(
    points: Points, rivals: dict[str, Partition], classes: Partition | None, seed: int
) -> pd.DataFrame:
    """Every column has the same k and the same number of rows."""
    random, own = np.random.default_rng(seed).spawn(1)[0], next(iter(rivals.values()))
    made = islice(references(points, random), YARDSTICKS)
    yardsticks = [(each, read_labels(k_means_of_all(each, own.k, seed, 2))) for each in made]
    rows = {
        name: [
            *(_internal(name, points, rival) for rival in rivals.values()),
            np.mean([_internal(name, *yardstick) for yardstick in yardsticks]),
        ]
        for name in REPORTED["shapes" if points.kind in ("numbers", "mixed") else points.kind][:2]
    }
    if classes is not None:
        shuffles = [among(own, random.permutation(len(own))) for _ in range(100)]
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
    subject = points.table if entry.needs == "nominal" else points.measured
    try:
        return float(entry.function(subject, groups, **options))
    except UndefinedError:
        return np.nan
