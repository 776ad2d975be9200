"""`describe`: what marks each cluster out from the other rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from textwrap import shorten
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from courselib.algebra.vectors import dense
from courselib.explanations.steps import Explanation, Step
from courselib.labels import Labels, Partition
from courselib.messages import require_count
from courselib.table import Table, read_clustered, read_data
from courselib.validation.finding import Finding
from courselib.validation.points import Points, read_points, terms_of
from courselib.views.formula import Math
from courselib.views.view import Block, frame_grid

if TYPE_CHECKING:
    from courselib.plots.picture import Picture

LEAST_DEVIATIONS, LEAST_SHARE = 0.5, 0.2  # smaller differences do not mark a cluster out
MOST_SHOWN, LONGEST_TEXT = 100, 120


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
    names the columns of a bare matrix; a collection or a `prepare` result brings its own. Texts,
    raw or beside their embeddings, are described by their words and a `typical text`.

    >>> describe(pd.DataFrame({"age": [4, 6, 40, 50]}), list("aabb")).loc["a", "marked by"]
    'low age (5 against 45)'
    """
    require_count("most", most)
    points = read_points(data)
    table = (
        points.original
        if points.texts is None
        else replace(terms_of(points.texts), index=points.table.index)
    )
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
    if points.texts is not None:
        result["typical text"] = _typical(points, groups)
    result.notes = [] if is_text else ["In brackets: the cluster against all the other rows."]
    if is_text and isinstance(table.columns, pd.RangeIndex):
        result.notes.append("These are the numbers of columns. Give terms= to see their names.")
    result.working = SimpleNamespace(
        marks=dict(zip(groups.names, marks, strict=True)), text=is_text
    )
    return result


def _typical(points: Points, groups: Partition) -> list[str]:
    """Each cluster's text that is most like its centroid."""
    from sklearn.preprocessing import normalize

    vectors, texts = normalize(points.table.vectors), np.asarray(points.texts)
    centroids = groups.members @ vectors
    typical = []
    for cluster in range(groups.k):
        rows = np.flatnonzero(groups.codes == cluster)
        likeness = vectors[rows] @ dense(centroids[[cluster]])[0]
        typical.append(shorten(str(texts[rows[likeness.argmax()]]), LONGEST_TEXT, placeholder="…"))
    return typical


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
