"""What the report works out about one clustering, each thing when it is first asked for."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from courselib.labels import Partition, read_labels
from courselib.measures.catalogue import CATALOGUE, REPORTED
from courselib.measures.pairs import adjusted_rand
from courselib.noise import are_noise
from courselib.validation.finding import or_nan
from courselib.validation.points import Points
from courselib.validation.sampling import among, sample, stream
from courselib.validation.selection.slices import k_means_of_all
from courselib.validation.selection.stability import stability
from courselib.validation.separation.valleys import Valleys
from courselib.validation.significance.permutation import ShuffleTest, shuffle_test
from courselib.validation.significance.references import references

SCORED_ROWS, YARDSTICKS, SAMPLES, SHUFFLES = 1000, 3, 20, 999
LIKE_K_MEANS = 0.9  # an adjusted Rand index
K_MEANS, CHANCE = "k-means", "without structure"


@dataclass(eq=False)
class Clustering:
    """Rows labelled -1 are noise, and are not scored. `name` is None for clusters made here."""

    name: Hashable
    whole: Points
    labels: Partition
    stands: pd.Series | None  # a word on how each cluster stands to the others
    all_classes: Partition | None
    seed: int
    valleys: Valleys | None = None

    def __post_init__(self) -> None:
        self.placed = np.flatnonzero(~are_noise(self.labels.names)[self.labels.codes])
        self.points, self.groups = self.whole.take(self.placed), among(self.labels, self.placed)
        self.classes = None if self.all_classes is None else among(self.all_classes, self.placed)
        # No clusters were fitted to this sample, so its scores hold for all the rows.
        random = stream(self.seed, "scores")
        self.rows, self.sampled = sample(len(self.placed), SCORED_ROWS, random, self.groups)

    @cached_property
    def rival(self) -> Partition:
        """k-means with as many clusters, on the sampled rows."""
        places = self.whole.places[self.placed]
        return read_labels(k_means_of_all(places, self.groups.k, self.seed)[self.rows])

    @cached_property
    def is_round(self) -> bool:
        return adjusted_rand(among(self.groups, self.rows), self.rival) >= LIKE_K_MEANS

    @cached_property
    def stability(self) -> pd.Series | None:
        """To two decimals. k-means can speak only for clusters that it would make."""
        if self.groups.k == 1 or not self.is_round:
            return None
        places, own = self.whole.places[self.placed[self.rows]], among(self.groups, self.rows)
        return pd.Series(stability(places, own, rounds=SAMPLES, seed=self.seed)).round(2)

    @cached_property
    def against_classes(self) -> ShuffleTest | None:
        if self.classes is None:
            return None
        classes, own = (among(each, self.rows) for each in (self.classes, self.groups))
        return shuffle_test(classes, own, "adjusted_rand", rounds=SHUFFLES, seed=self.seed)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Measures × this clustering and its yardsticks, all with the same k and as many rows."""
        points, own = self.points.take(self.rows), among(self.groups, self.rows)
        rivals, random = {"these clusters": own}, stream(self.seed, "yardsticks")
        if self.name is not None or not self.is_round:
            rivals[K_MEANS] = self.rival
        yardsticks = [
            (each, read_labels(k_means_of_all(each.places, own.k, self.seed, restarts=2)))
            for each in islice(references(points, random), YARDSTICKS)
        ]
        rows = {
            name: [
                *(_internal(name, points, rival) for rival in rivals.values()),
                np.mean([_internal(name, *yardstick) for yardstick in yardsticks]),
            ]
            for name in REPORTED["text" if points.kind == "text" else "shapes"][:2]
        }
        if self.classes is not None:
            classes = among(self.classes, self.rows)
            shuffles = [among(own, random.permutation(len(own))) for _ in range(100)]
            for name in REPORTED["classes"]:
                measure = CATALOGUE[name].function
                rows[name] = [
                    *(float(measure(classes, rival)) for rival in rivals.values()),
                    np.mean([measure(classes, shuffle) for shuffle in shuffles]),
                ]
        table = pd.DataFrame.from_dict(rows, orient="index", columns=[*rivals, CHANCE])
        return table.dropna(subset=table.columns[0])


def _internal(name: str, points: Points, groups: Partition) -> float:
    entry = CATALOGUE[name]
    options: dict[str, Any] = {"metric": points.metric} if entry.takes("metric") else {}
    if points.distances is not None and entry.takes("dimensions"):
        options["dimensions"] = len(points.table.columns)
    return or_nan(entry.function, points.measured, groups, **options)
