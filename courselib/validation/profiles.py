"""`describe` and `misfits`: what each cluster is, and which rows sit badly in theirs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from courselib.algebra.vectors import dense
from courselib.explanations.steps import Explanation, Step
from courselib.files.preparation import Prepared
from courselib.labels import Labels, Partition
from courselib.measures.geometry import silhouette
from courselib.messages import require_count
from courselib.table import Table, read_clustered, read_data
from courselib.validation.clusterable import among, read_points, sample
from courselib.validation.finding import Finding
from courselib.views.formula import Math
from courselib.views.view import Block, frame_grid

if TYPE_CHECKING:
    from courselib.plots.picture import Picture

LEAST_DEVIATIONS, LEAST_SHARE = 0.5, 0.2  # smaller differences do not mark a cluster out
MOST_COMPARED, MOST_SHOWN = 5000, 100


class Mark(NamedTuple):
    """Something in which a cluster differs from all the other rows."""

    name: str
    inside: float
    outside: float
    strength: float
    words: str


def describe(
    data: Any, clusters: Labels, *, terms: Sequence[str] | None = None, most: int = 5
) -> "Description":
    """A row for each cluster: its `size`, and up to `most` things that it is `marked by`.

    These are the terms, values or means in which it differs most from the other rows. `terms`
    names the columns of a bare matrix; a collection or a `prepare` result brings its own.

    >>> describe(pd.DataFrame({"age": [4, 6, 40, 50]}), list("aabb")).loc["a", "marked by"]
    'low age (5 against 45)'
    """
    require_count("most", most)
    table = read_points(data).original
    if terms is not None:
        if len(terms) != len(table.columns):
            raise ValueError(f"There are {len(table.columns):,} columns but {len(terms):,} terms.")
        table = replace(table, columns=pd.Index(terms))
    table, groups = read_clustered(table, clusters)

    marks: list[list[Mark]] = [[] for _ in range(groups.k)]
    for cluster, mark in _marks(table, groups, most) if groups.k > 1 else []:
        marks[cluster].append(mark)
    marks = [sorted(own, key=lambda mark: -round(mark.strength, 9))[:most] for own in marks]
    is_text = sparse.issparse(table.values)
    between = ", " if is_text else "; "
    said = [between.join(mark.words for mark in own) or "nothing stands out" for own in marks]
    result = Description({"size": groups.sizes, "marked by": said}, groups.names.rename("cluster"))
    result.notes = [] if is_text else ["In brackets: the cluster against all the other rows."]
    if is_text and isinstance(table.columns, pd.RangeIndex):
        result.notes.append("These are the numbers of columns. Give terms= to see their names.")
    result.working = SimpleNamespace(
        marks=dict(zip(groups.names, marks, strict=True)), text=is_text
    )
    return result


def _marks(table: Table, groups: Partition, most: int) -> Iterator[tuple[int, Mark]]:
    if sparse.issparse(table.values):
        yield from _heavy_terms(table, groups, most)
        return
    frame = pd.DataFrame(table.values).set_axis(table.columns, axis=1)
    nominal = table.holds_words | frame.isin([0, 1]).all().to_numpy()
    if nominal.any():
        yield from _common_values(read_data(frame.iloc[:, nominal]), groups)
    if not nominal.all():
        yield from _unusual_means(read_data(frame.iloc[:, ~nominal]), groups)


def _heavy_terms(table: Table, groups: Partition, most: int) -> Iterator[tuple[int, Mark]]:
    for cluster, inside, outside in _means(groups.members @ table.vectors, groups):
        lead = inside - outside
        for at in np.argsort(-lead.round(12), kind="stable")[:most]:
            if lead[at] > 1e-12:
                term = str(table.columns[at])
                yield cluster, Mark(term, inside[at], outside[at], lead[at], term)


def _common_values(table: Table, groups: Partition) -> Iterator[tuple[int, Mark]]:
    shares = table.nominal.frequencies / len(table)
    deviations = np.sqrt(shares * (1 - shares))
    for cluster, inside, outside in _means(table.nominal.count(groups.members).table(), groups):
        for at in np.flatnonzero(inside - outside >= LEAST_SHARE).tolist():
            name, strength = table.nominal.describe(at), (inside[at] - outside[at]) / deviations[at]
            words = f"{name} ({inside[at]:.0%} against {outside[at]:.0%})"
            yield cluster, Mark(name, inside[at], outside[at], strength, words)


def _unusual_means(table: Table, groups: Partition) -> Iterator[tuple[int, Mark]]:
    deviations = np.where(np.ptp(table.vectors, axis=0) > 0, table.vectors.std(axis=0), np.inf)
    for cluster, inside, outside in _means(groups.members @ table.vectors, groups):
        strengths = abs(inside - outside) / deviations
        for at in np.flatnonzero(strengths >= LEAST_DEVIATIONS):
            name, side = table.columns[at], "high" if inside[at] > outside[at] else "low"
            name = name if isinstance(name, str) else f"column {name}"
            style = f"z,.{max(0, 1 - int(np.floor(np.log10(deviations[at]))))}f"
            words = f"{side} {name} ({inside[at]:{style}} against {outside[at]:{style}})"
            yield cluster, Mark(name, inside[at], outside[at], strengths[at], words)


def _means(sums: Any, groups: Partition) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """Each cluster, with its mean of every column and the mean of all the other rows."""
    total = sums.sum(axis=0)
    for cluster, size in enumerate(groups.sizes):
        own = dense(sums[[cluster]])[0]
        yield cluster, own / size, (total - own) / (len(groups) - size)


class Description(Finding, pd.DataFrame):
    def summary(self) -> list[Block]:
        return [frame_grid(self, most_rows=MOST_SHOWN)]

    def picture(self) -> "Picture":
        from courselib.plots.evidence import cluster_bars

        return cluster_bars(self["size"], "size", digits=0)

    def _explain_(self) -> Explanation:
        rows = [(cluster, *mark[:4]) for cluster, own in self.working.marks.items() for mark in own]
        table = pd.DataFrame(rows, columns=["cluster", "mark", "inside", "outside", "strength"])
        strength = "inside - outside" if self.working.text else "[|inside - outside| // σ]"
        steps: list[Step] = [
            (
                "Take each column's mean, or each value's share, inside the cluster and outside.",
                Math(f"strength = {strength}"),
            ),
            (
                "Keep the strongest. They describe the clusters and are no evidence for them: "
                "slices of noise differ too.",
                frame_grid(table.set_index("cluster"), digits=3, most_rows=MOST_SHOWN),
            ),
        ]
        return Explanation("Clusters described", f"{len(self):,}", "", steps)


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
    whole = read_points(data, "gower" if metric == "gower" else None)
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
