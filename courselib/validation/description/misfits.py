"""`misfits`: the rows that sit worst in their clusters."""

from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from courselib.explanations.steps import Explanation, Step
from courselib.files.preparation import Prepared
from courselib.labels import Labels
from courselib.measures.geometry import silhouette
from courselib.messages import require_count
from courselib.validation.finding import Finding
from courselib.validation.points import read_points
from courselib.validation.sampling import among, sample
from courselib.views.formula import Math
from courselib.views.view import Block, frame_grid

if TYPE_CHECKING:
    from courselib.plots.picture import Picture

MOST_COMPARED, MOST_SHOWN = 5000, 100


def misfits(
    data: Any, clusters: Labels, *, most: int = 10, metric: Any = None, seed: int = 0
) -> "Misfits":
    """The `most` rows of lowest silhouette, by name, each with its `cluster` and the `nearest`.

    Below 0, a row is closer on average to that other cluster than to its own. Unless `metric` says
    otherwise, distances are by cosine for sparse data and words, and else Euclidean.

    >>> misfits([0, 1, 9, 10, 11], list("aaabb"), most=1).round(2).to_dict("index")
    {2: {'cluster': 'a', 'nearest': 'b', 'silhouette': -0.82}}
    """
    require_count("most", most)
    whole = read_points(data, metric if metric in ("gower", "precomputed") else None)
    groups = whole.groups(clusters)
    rows, sampled = sample(len(whole), MOST_COMPARED, np.random.default_rng(seed), groups)
    groups = among(groups, rows)
    score = silhouette(whole.take(rows).measured, groups, metric=metric or whole.metric).working
    worst = np.argsort(score.per_document.round(12), kind="stable")[:most]
    names = data.names if isinstance(data, Prepared) else whole.table.documents
    result = Misfits(
        {
            "cluster": groups.names[groups.codes[worst]],
            "nearest": groups.names[score.nearest[worst]],
            "silhouette": score.per_document[worst],
        },
        names[rows[worst]].to_flat_index().rename(names.name or "row"),
    )
    below = (score.per_document < 0).sum()
    count = f"Rows closer to another cluster than to their own: {below:,} of {len(rows):,}."
    result.notes = [count, *whole.notes, *sampled]
    distances = pd.DataFrame({"a": score.a[worst], "b": score.b[worst]}, result.index)
    result.working = SimpleNamespace(
        distances=distances.assign(silhouette=score.per_document[worst]),
        metric=score.metric, clusters=groups.names, below=int(below),
    )  # fmt: skip
    return result


class Misfits(Finding, pd.DataFrame):
    def summary(self) -> list[Block]:
        return [frame_grid(self, digits=3, most_rows=MOST_SHOWN)]

    def picture(self) -> "Picture":
        from courselib.plots.evidence import cluster_bars

        positions = self.working.clusters.get_indexer(self["cluster"])
        return cluster_bars(self["silhouette"], "silhouette", positions=positions)

    def _explain_(self) -> Explanation:
        steps: list[Step] = [
            (
                f"For each row, a is its mean {self.working.metric} distance to the rest of its "
                "cluster, and b to the nearest other cluster.",
                Math("silhouette = [b - a // max(a, b)]"),
            ),
            ("Keep the lowest.", frame_grid(self.working.distances, digits=3)),
        ]
        return Explanation("Rows with a silhouette below 0", f"{self.working.below:,}", "", steps)
