"""`stability`: which clusters come back when the sample changes?"""

from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd

from courselib.contingency import contingency
from courselib.explanations.steps import Explanation, Step
from courselib.labels import Labels, Partition
from courselib.messages import require_count
from courselib.noise import are_noise
from courselib.progress import tracked
from courselib.validation.finding import Finding
from courselib.validation.methods import clusterer, method_name
from courselib.validation.points import read_points
from courselib.validation.sampling import among, sample
from courselib.views.formula import Math
from courselib.views.view import Block, frame_grid

if TYPE_CHECKING:
    from courselib.plots.picture import Picture

MOST_ROWS, MOST_CLUSTERS = 2000, 100
STABLE, DOUBTFUL, DISSOLVED = 0.75, 0.6, 0.5  # Hennig's rules of thumb, from R's fpc


def stability(
    data: Any, clusters: Labels, *, method: Any = None, rounds: int = 100, seed: int = 0
) -> "Stability":
    """Each cluster's mean Jaccard with its best match, as bootstrap samples are clustered afresh.

    From 0 to 1; 0.75 or more is called stable. `method` should be the one that made the clusters:
    a scikit-learn clusterer or a function of (data, k), by default k-means. The label -1 is noise,
    and no cluster. Slices of one cloud can be stable too, so see `valleys` first.

    >>> stability([*range(20), *range(100, 120)], [0] * 20 + [1] * 20, rounds=5).tolist()
    [1.0, 1.0]
    """
    require_count("rounds", rounds)
    whole, random = read_points(data), np.random.default_rng(seed)
    groups = whole.groups(clusters)
    real = ~are_noise(groups.names)
    if not 1 <= real.sum() <= MOST_CLUSTERS:
        raise ValueError(f"stability takes 1 to {MOST_CLUSTERS} clusters, not {real.sum():,}.")
    rows, sampled = sample(len(whole), MOST_ROWS, random, groups)
    vectors, jaccards = whole.vectors, []
    with clusterer(method, seed) as cluster:
        for _ in tracked(range(rounds), "Clustering samples"):
            drawn = np.unique(random.choice(rows, len(rows)))  # a row drawn twice counts once
            afresh = cluster(vectors[drawn], min(int(real.sum()), len(drawn)))
            jaccards.append(best_jaccards(among(groups, drawn), afresh))
    per_round = pd.DataFrame(jaccards).reindex(columns=groups.names[real].rename("cluster"))

    result = Stability(per_round.mean(), name="stability")
    name = method_name(method, whole.metric)
    result.notes = [*whole.notes, *sampled, f"Each of {rounds:,} samples was clustered by {name}."]
    if not real.all():
        result.notes.append(f"The {groups.sizes[~real][0]:,} rows labelled -1 count as noise.")
    result.working = SimpleNamespace(per_round=per_round, method=name)
    return result


def best_jaccards(before: Partition, after: np.ndarray) -> pd.Series:
    """For each cluster before, the most that it shares with one after, over their union."""
    table = contingency(before, after)
    unions = table.class_sizes[table.rows] + table.cluster_sizes[table.columns] - table.counts
    is_cluster = ~are_noise(table.clusters)[table.columns]
    best = np.zeros(len(table.classes))
    np.maximum.at(best, table.rows, is_cluster * table.counts / unions)
    return pd.Series(best, table.classes)


def reading(jaccard: float) -> str:
    """Give it the number as it will be shown, so that the two agree.

    >>> [reading(jaccard) for jaccard in (0.75, 0.6, 0.55, 0.5)]
    ['stable', 'doubtful', 'not to be trusted', 'dissolves']
    """
    if jaccard >= DOUBTFUL:
        return "stable" if jaccard >= STABLE else "doubtful"
    return "dissolves" if jaccard <= DISSOLVED else "not to be trusted"


class Stability(Finding, pd.Series):
    _metadata: ClassVar = ["_name", *Finding._metadata]

    def summary(self) -> list[Block]:
        errors = self.working.per_round.sem().reindex(self.index)
        table = pd.DataFrame(
            {"stability": self, "its error": errors, "reading": self.round(3).map(reading)}
        )
        return [frame_grid(table, digits=3, most_rows=MOST_CLUSTERS)]

    def picture(self) -> "Picture":
        from courselib.plots.evidence import cluster_bars

        return cluster_bars(self, "mean Jaccard with its best match", marks={"stable": STABLE})

    def _explain_(self) -> Explanation:
        per_round = self.working.per_round
        first = per_round.head().rename(index=lambda row: row + 1).rename_axis("sample")
        steps: list[Step] = [
            (
                "Draw as many rows again, with replacement, and drop the repeats. Cluster them by "
                f"{self.working.method}. Match each old cluster with the new one most like it.",
                Math("Jaccard = [rows in both // rows in either]"),
                frame_grid(first, digits=3),
            ),
            (f"Take each cluster's mean over all {len(per_round):,} samples.", *self.summary()),
        ]
        return Explanation("Lowest stability", f"{self.min():.3f}", "higher is better", steps)
