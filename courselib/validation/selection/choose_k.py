"""`choose_k`: several opinions on the number of clusters, side by side."""

from collections.abc import Iterable
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from courselib.explanations.steps import Explanation, Step
from courselib.measures.geometry import calinski_harabasz, silhouette
from courselib.measures.similarity import sse
from courselib.messages import require_count
from courselib.progress import tracked
from courselib.validation.finding import Finding, or_nan
from courselib.validation.methods import clusterer, method_name, read_ks, takes_k
from courselib.validation.points import read_points
from courselib.validation.sampling import sample
from courselib.validation.significance.gap_statistic import first_level, gap_statistic
from courselib.validation.significance.references import RECIPES
from courselib.views.formula import Math
from courselib.views.view import Block, frame_grid

if TYPE_CHECKING:
    from courselib.plots.picture import Picture

MOST_ROWS, USUAL_MOST = 2000, 8
TITLES = {
    "sse": "SSE",
    "silhouette": "silhouette",
    "calinski_harabasz": "Calinski-Harabasz",
    "gap": "gap statistic",
    "gap_error": "its error",
}


def choose_k(
    data: Any,
    ks: Iterable[int] | None = None,
    *,
    method: Any = None,
    rounds: int = 20,
    seed: int = 0,
) -> "KChoices":
    """A row for each k (by default 1 to 8): sse, silhouette, calinski_harabasz, gap, gap_error.

    The gap statistic is the mean ln SSE of `rounds` reference sets less the data's own;
    `rounds=0` leaves it out, and saves most of the time. `method` is a scikit-learn clusterer or a
    function of (data, k). The result's `picks` has each rule's k, and `shortlist` all of them.

    >>> choose_k([0, 1, 2, 10, 11, 12, 20, 21, 22], range(1, 5)).picks["silhouette"]
    3
    """
    if rounds != 0:
        require_count("rounds", rounds)
    if not takes_k(method):
        raise ValueError(f"{type(method).__name__} cannot be asked for k clusters.")
    whole, random = read_points(data), np.random.default_rng(seed)
    rows, sampled = sample(len(whole), MOST_ROWS, random)
    points = whole.take(rows)
    most = max(len(points) - 1, 1)
    ks = read_ks(range(1, min(USUAL_MOST, most) + 1) if ks is None else ks, most)

    table = pd.DataFrame(index=pd.Index(ks, name="k"))
    with clusterer(method, seed) as cluster:

        def run(vectors: Any, k: int) -> np.ndarray:
            return cluster(vectors, k) if k > 1 else np.zeros(len(points), dtype=int)

        runs = [run(points.vectors, k) for k in tracked(ks, "Clustering")]
        table["sse"] = [float(sse(points.vectors, labels)) for labels in runs]
        gaps = gap_statistic(points, table["sse"], run, rounds, random) if rounds else table[[]]
    table["silhouette"] = [
        or_nan(silhouette, points.measured, labels, metric=points.metric) for labels in runs
    ]
    table["calinski_harabasz"] = [or_nan(calinski_harabasz, points.vectors, each) for each in runs]
    table, logs = table.join(gaps.filter(like="gap")), gaps.filter(["reference", "data"])

    result = KChoices(table)
    result.notes = whole.notes + sampled
    result.working = SimpleNamespace(
        method=method_name(method, points.metric), kind=points.kind, rounds=rounds, logs=logs,
        picks=_picks(table),
    )  # fmt: skip
    return result


class KChoices(Finding, pd.DataFrame):
    @property
    def picks(self) -> dict[str, int]:
        return self.working.picks

    @property
    def shortlist(self) -> list[int]:
        return sorted(set(self.picks.values()))

    def opinions(self) -> str:
        said = [f"{TITLES[rule]} {k}" for rule, k in self.picks.items()]
        sentences = [f"Each rule's choice of k: {', '.join(said)}."] if said else []
        if self.working.rounds and "gap" not in self.picks:
            sentences.append("The gap statistic never levels off, so it makes no choice.")
        if self.working.logs.index.max() in self.shortlist:
            sentences.append(f"No k above {max(self.shortlist)} was tried, and one may do better.")
        return " ".join(sentences)

    def summary(self) -> list[Block]:
        marked = {
            (self.index.get_loc(k), self.columns.get_loc(rule))
            for rule, k in self.picks.items()
            if k in self.index and rule in self.columns
        }
        return [frame_grid(self.rename(columns=TITLES), digits=3, marked=marked), self.opinions()]

    def picture(self) -> "Picture":
        from courselib.plots.evidence import choices

        named = self.rename(columns=TITLES)
        errors = {TITLES["gap"]: named.pop(TITLES["gap_error"])} if "gap_error" in self else {}
        return choices(named, errors, {TITLES[rule]: k for rule, k in self.picks.items()})

    def _explain_(self) -> Explanation:
        working = self.working
        steps: list[Step] = [(
            f"Cluster by {working.method} for each k. The silhouette and Calinski-Harabasz each "
            "choose their highest. Neither has a value for one cluster, so neither can choose it.",
            self.summary()[0],
        )]  # fmt: skip
        if working.rounds:
            logs = working.logs.add_prefix("ln SSE, ").join(self.filter(like="gap"))
            steps += [
                (
                    f"Do the same to {working.rounds:,} reference sets: {RECIPES[working.kind]}. "
                    "The gap statistic is their mean ln SSE less the data's.",
                    frame_grid(logs.rename(columns=TITLES), digits=3),
                ),
                (
                    "It chooses the first k that the next does not beat by more than its error.",
                    Math("gap_{k} ≥ gap_{next} - error_{next}"),
                    self.opinions(),
                ),
            ]
        return Explanation("Shortlist for k", ", ".join(map(str, self.shortlist)), "", steps)


def _picks(table: pd.DataFrame) -> dict[str, int]:
    picks = {
        rule: int(table[rule].idxmax())
        for rule in ("silhouette", "calinski_harabasz")
        if table[rule].notna().any()
    }
    if "gap" in table and (level := first_level(table)):
        picks["gap"] = level
    return picks
