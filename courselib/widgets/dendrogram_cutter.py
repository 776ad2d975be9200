"""Choose a linkage, and move the cut up and down its dendrogram."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from courselib.algebra.vectors import dense
from courselib.labels import Labels, Partition
from courselib.measures.pairs import adjusted_rand
from courselib.messages import name_some, plural
from courselib.table import Data, read_clustered, read_data
from courselib.widgets.toolkit.controls import (
    button,
    require_at_most,
    require_within,
    slider,
    status,
)
from courselib.widgets.toolkit.drawing import Axes, listing, number, swatch, tint
from courselib.widgets.toolkit.instrument import Instrument
from courselib.widgets.toolkit.markup import Markup, svg, tag

LINKAGES = {"ward": "Ward", "complete": "complete", "average": "average", "single": "single"}
MOST_K, MOST_LEAVES, MOST_POINTS, MOST_CLASSES = 6, 30, 2000, 8
WIDTH, HEIGHT = 480, 280


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Branches are numbered as SciPy does: the n points, and then the merges in their order."""

    points: np.ndarray
    classes: Partition | None
    linkage: str
    k: int
    grown: dict[str, list[Any]] = field(default_factory=dict)

    @property
    def branches(self) -> list[Any]:
        from scipy.cluster.hierarchy import linkage, to_tree  # slow to load

        if self.linkage not in self.grown:
            _, self.grown[self.linkage] = to_tree(linkage(self.points, self.linkage), rd=True)
        return self.grown[self.linkage]

    @property
    def most_k(self) -> int:
        return min(MOST_K, len(self.points))

    def tops(self, k: int) -> list[Any]:
        """The branches that undoing the last k - 1 merges leaves, from left to right."""
        tops = self.branches[-1:]
        for undone in self.branches[:-k:-1]:
            at = [top.id for top in tops].index(undone.id)
            tops[at : at + 1] = undone.left, undone.right
        return tops

    @cached_property
    def clusters(self) -> np.ndarray:
        clusters = np.zeros(len(self.points), dtype=int)
        for label, top in enumerate(self.tops(self.k), start=1):
            clusters[top.pre_order()] = label
        return clusters

    def on_linkage(self, position: int) -> Self:
        return replace(self, linkage=list(LINKAGES)[position])

    def on_k(self, k: int) -> Self:
        return replace(self, k=min(max(int(k), 2), self.most_k))

    def on_slide(self, x: float, y: float) -> Self:
        _, height = self._axes.at(x, y)
        return self.on_k(1 + sum(branch.dist > height for branch in self.branches))

    def verdict(self) -> str:
        if self.classes is None:
            return f"The cut leaves {plural(self.k, 'cluster')}."
        score = adjusted_rand(self.classes.codes, self.clusters)
        return f"Adjusted Rand index: {number(score, 2)}."

    def summary(self) -> str:
        return f"{LINKAGES[self.linkage]} linkage, with k = {self.k}. {self.verdict()}"

    def height(self) -> int:
        return 360

    def view(self) -> Markup:
        choices = (
            button(title, "linkage", at, aria_pressed=str(name == self.linkage).lower())
            for at, (name, title) in enumerate(LINKAGES.items())
        )
        k = slider(tag("span", "Cut at ", tag("b", f"k = {self.k}")), self.k, 2, self.most_k, "k")
        side = tag("div.stack.scene", self._table(), status(tag("div.panel", self.verdict())))
        return tag(
            "div.stack",
            tag("div.row", tag("span", "Linkage:"), choices, k),
            tag("div.split.even", self._drawing(), side),
        )

    @property
    def _leaves(self) -> list[Any]:
        return self.tops(min(MOST_LEAVES, len(self.points)))

    @property
    def _axes(self) -> Axes:
        highest = 1.05 * self.branches[-1].dist or 1
        return Axes(WIDTH, HEIGHT, (-1, len(self._leaves)), (0, highest), right=6, bottom=8)

    def _drawing(self) -> Markup:
        axes, leaves = self._axes, self._leaves
        cut = (self.branches[1 - self.k].dist + self.branches[-self.k].dist) / 2
        places = {leaf.id: (float(x), 0.0) for x, leaf in enumerate(leaves)}
        members = {leaf.id: leaf.pre_order()[0] for leaf in leaves}  # one point of each branch
        lines = []
        for merge in self.branches[1 - len(leaves) :]:
            is_undone = merge.id > len(self.branches) - self.k
            for half in (merge.left, merge.right):
                x, y = places[half.id]
                shade = tint(self.clusters[members[half.id]] - 1)
                if is_undone and half.id <= len(self.branches) - self.k:
                    lines.append(axes.line("line", [(x, y), (x, cut)], style=shade))
                    y = cut
                middle = (places[merge.left.id][0] + places[merge.right.id][0]) / 2
                path = [(x, y), (x, merge.dist), (middle, merge.dist)]
                lines.append(axes.line("line", path, style="--c:#888" if is_undone else shade))
            places[merge.id], members[merge.id] = (middle, merge.dist), members[merge.left.id]
        return svg(
            WIDTH, HEIGHT, "The top of the dendrogram, and the cut",
            tag("text.tick", "height of the merge", x=4, y=14), lines,
            tag("text", number(cut, 1), x=axes.left - 6, y=axes.y(cut) + 5, text_anchor="end"),
            axes.line("guide", [(x, cut) for x in axes.xs], style="stroke:var(--ink)"),
            data_slide=["slide"], tabindex=-1,
        )  # fmt: skip

    def _table(self) -> Markup:
        labels = range(1, self.k + 1)
        head = ["cluster", *([swatch(label - 1), label] for label in labels)]
        sizes = ["all", *np.bincount(self.clusters)[1:].tolist()]
        if self.classes is None:
            return listing(head, [sizes])
        counts = pd.crosstab(self.classes.codes, self.clusters).to_numpy().tolist()
        rows = ([name, *row] for name, row in zip(self.classes.names, counts, strict=True))
        return listing(head, rows, sizes)


class DendrogramCutter(Instrument[Hierarchy]):
    """SciPy's hierarchical clustering of `data`, by any of four linkages, with a cut to move.

    With `classes`, it shows their counts in each cluster, and the adjusted Rand index.

    >>> DendrogramCutter([0, 1, 5, 7, 12]).clusters.tolist()
    [1, 1, 2, 2, 2]
    """

    def __init__(
        self, data: Data, classes: "Labels | None" = None, *, linkage: str = "ward", k: int = 2
    ) -> None:
        table, actual = (
            (read_data(data), None) if classes is None else read_clustered(data, classes)
        )
        require_at_most("DendrogramCutter", MOST_POINTS, len(table), "points", "Take a sample.")
        if len(table) < 2:
            raise ValueError("One point has no merges to cut.")
        if actual is not None:
            require_at_most("DendrogramCutter", MOST_CLASSES, actual.k, "classes", "Merge some.")
        if not isinstance(linkage, str) or linkage not in LINKAGES:
            raise ValueError(
                f"linkage must be one of {name_some(list(LINKAGES))}, not {linkage!r}."
            )
        require_within("k", k, 2, min(MOST_K, len(table)))
        self._documents = table.index
        super().__init__(Hierarchy(np.array(dense(table.vectors), float), actual, linkage, int(k)))

    @property
    def clusters(self) -> pd.Series:
        """The clusters below the cut, numbered from the left."""
        return pd.Series(self._now.clusters, self._documents, name="cluster", copy=True)
