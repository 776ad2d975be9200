"""Cut the dendrogram of `agglomerate` anywhere, and see the sum of the clusters' similarities."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from courselib.clustering.tree import agglomerate
from courselib.datasets.departments import load_departments
from courselib.labels import read_labels
from courselib.measures.similarity import centroid_similarity
from courselib.messages import plural
from courselib.score import Score
from courselib.table import Data, Table, read_data
from courselib.widgets.toolkit import chapter
from courselib.widgets.toolkit.controls import NUDGES, menu, require_at_most, slider, status
from courselib.widgets.toolkit.drawing import Axes, listing, number, swatch, tint
from courselib.widgets.toolkit.instrument import Instrument
from courselib.widgets.toolkit.markup import Markup, coordinates, svg, tag

MOST_LEAVES = 40
WIDTH, LEAF_X, ROW, TOP = 640, 515, 19.5, 14


class Drawing:
    """The tree with its places on the page. Branches are numbered as SciPy does: the n documents,
    then the merges in order. Each merge has an x of its own, so a vertical line is a cut."""

    def __init__(self, documents: Table) -> None:
        self.table, self.tree, self.n = documents, agglomerate(documents), len(documents)
        n = self.n
        self.children = dict(enumerate(self.tree.linkage[:, :2].astype(int).tolist(), start=n))
        self.node = dict(enumerate(self.tree.nodes, start=n))
        self.root, self.step = 2 * n - 2, (LEAF_X - 16) / n
        self.x = [float(LEAF_X)] * n + [LEAF_X - self.step * merge for merge in range(1, n)]
        self.y = [0.0] * (2 * n - 1)
        for place, leaf in enumerate(b for b in self.under(self.root) if b < n):
            self.y[leaf] = TOP + ROW * place
        for branch, (upper, lower) in self.children.items():
            self.y[branch] = (self.y[upper] + self.y[lower]) / 2
        self.totals = [centroid_similarity(documents, self.tree.cut(k + 1)) for k in range(n)]
        self.cuts = load_departments().cuts if chapter.is_departments(documents) else []

    def under(self, branch: int) -> list[int]:
        """A branch and all that grow from it, from the top of the page down."""
        return [branch, *(b for child in self.children.get(branch, ()) for b in self.under(child))]

    def above(self, branches: Iterable[int]) -> frozenset[int]:
        wanted = set(branches)
        return frozenset(b for b in self.children if wanted & set(self.under(b)[1:]))

    def last_merges(self, count: int) -> frozenset[int]:
        return frozenset(range(self.root - count + 1, self.root + 1))


@dataclass(frozen=True, eq=False)
class Cut:
    drawing: Drawing
    undone: frozenset[int]  # the merges above the cut

    @property
    def k(self) -> int:
        return len(self.undone) + 1

    @cached_property
    def tops(self) -> list[int]:
        """The branches that are clusters: nodes by their numbers, then lone documents."""
        d = self.drawing
        tops = {child for b in self.undone for child in d.children[b]} - self.undone or {d.root}
        return sorted(tops, key=lambda b: d.node.get(b, d.n + b))

    @cached_property
    def score(self) -> Score:
        positions = np.empty(self.drawing.n, dtype=int)
        for position, top in enumerate(self.tops):
            positions[[b for b in self.drawing.under(top) if b < self.drawing.n]] = position
        return centroid_similarity(self.drawing.table, read_labels(positions))

    def on_level(self, k: int) -> Self:
        return replace(self, undone=self.drawing.last_merges(min(max(k, 1), self.drawing.n) - 1))

    def on_nudge(self, step: int) -> Self:
        return self.on_level(self.k + step)

    def on_slide(self, x: float, y: float) -> Self:
        return self.on_level(1 + sum(at < x for at in self.drawing.x[self.drawing.n :]))

    def on_toggle(self, branch: int) -> Self:
        """Join a node that is split; split one that is not, and whatever holds it."""
        if branch in self.undone:
            return replace(self, undone=self.undone - set(self.drawing.under(branch)))
        return replace(self, undone=self.undone | self.drawing.above([branch]) | {branch})

    def on_preset(self, position: int) -> Self:
        d = self.drawing
        return replace(self, undone=d.above(b for b in d.node if d.node[b] in d.cuts[position]))

    def summary(self) -> str:
        return f"{plural(self.k, 'cluster')}, with centroid similarity {number(self.score)}."

    def height(self) -> int:
        return max(round(ROW * self.drawing.n) + 92, 400)

    def view(self) -> Markup:
        d = self.drawing
        nodes = tuple(d.node.get(top) for top in self.tops)
        chosen = d.cuts.index(nodes) if nodes in d.cuts else None  # type: ignore[arg-type]
        cuts = menu("The book's cuts…", map(chapter.cut_name, d.cuts), chosen, "preset")
        level = slider(tag("b", f"k = {self.k}", style="width:3.4em"), self.k, 1, d.n, "level")
        advice = "Drag the dashed line, or click a node to split it or join it again."
        return tag(
            "div.stack",
            tag("div.row", level, cuts if d.cuts else None),
            tag(
                "div.split",
                tag("div.stack.scroll", self._tree(), tag("div.note", advice)),
                tag("div.side", tag("div.stack", self._total(), self._sum()), self._curve()),
            ),
        )

    def _tree(self) -> Markup:
        d, bottom = self.drawing, round(TOP + ROW * self.drawing.n)
        styles = {b: tint(at) for at, top in enumerate(self.tops) for b in d.under(top)}
        parts: list[Any] = []
        for branch, children in d.children.items():
            x, (upper, lower) = d.x[branch], children
            fork = [
                (d.x[upper], d.y[upper]),
                (x, d.y[upper]),
                (x, d.y[lower]),
                (d.x[lower], d.y[lower]),
            ]
            style = styles.get(branch, "--c:#999;stroke-width:1.2")
            parts.append(tag("polyline.line", points=coordinates(fork), style=style))
        for leaf, name in enumerate(map(str, d.table.documents)):
            short = name if len(name) < 16 else name[:14] + "…"
            parts += [
                tag("circle.dot", cx=LEAF_X, cy=d.y[leaf], r=5, style=styles[leaf]),
                tag("text", short, x=LEAF_X + 10, y=d.y[leaf] + 5, aria_label=name),
            ]
        sizes = f"min-height:{bottom // 20}em;max-height:{(bottom + 50) // 15}em"
        parts += [self._knife(bottom), [self._node(b, styles.get(b)) for b in d.children]]
        return svg(WIDTH, bottom + 8, "The dendrogram", parts, style=sizes)

    def _knife(self, bottom: int) -> Markup:
        d = self.drawing
        x = LEAF_X - d.step * (d.n - self.k + 0.5)
        level = self.undone == d.last_merges(self.k - 1)
        return tag(
            "g",
            tag("rect", x=x - 12, width=24, height=bottom, fill="transparent"),
            tag("line.guide", x1=x, x2=x, y2=bottom),
            tag("rect", x=x - 12, y=bottom - 6, width=24, height=12, rx=6),
            opacity=1 if level else 0.25, data_slide=["slide"], data_at=[round(x, 2), 0],
            tabindex=-1, data_keys=NUDGES,
        )  # fmt: skip

    def _node(self, branch: int, style: str | None) -> Markup:
        d, action = self.drawing, ["toggle", branch]
        x, y, radius = d.x[branch], d.y[branch], 13 if branch in self.tops else 10
        return tag(
            "g",
            tag("circle.ring" + ".top" * (branch in self.tops), cx=x, cy=y, r=radius),
            tag("text", d.node[branch], x=x, y=y + 4.5, text_anchor="middle", font_size=13),
            style=style or "--c:#999", data_do=action, data_keys={"Enter": action, " ": action},
            tabindex=0, role="button", aria_label=f"Node {d.node[branch]}",
        )  # fmt: skip

    def _total(self) -> Markup:
        total = tag("div.between", "Centroid similarity", tag("span.big", number(self.score)))
        return status(tag("div.panel", total))

    def _curve(self) -> Markup:
        d = self.drawing
        axes = Axes(255, 170, (1, d.n), (min(*d.totals, self.score) - 0.5, d.n), left=32)
        return svg(
            255, 170, "The sum for each k", axes.frame("k", "sum, for level cuts", whole_x=True),
            axes.line("line", enumerate(d.totals, start=1)),
            axes.dot(self.k, self.score, 6, style="--c:var(--ink)"),
        )  # fmt: skip

    def _sum(self) -> Markup:
        d, working = self.drawing, self.score.working
        names = [f"node {d.node[b]}" if b >= d.n else str(d.table.documents[b]) for b in self.tops]
        rows = (
            (
                [swatch(at), name],
                int(working.clusters.sizes[at]),
                number(working.per_cluster[at], 3),
            )
            for at, name in enumerate(names)
        )
        return tag("div.scroll.sums", listing(["cluster", "size", "similarity"], rows))


class TreeCutter(Instrument[Cut]):
    """The dendrogram from `agglomerate`, with a cut to move. It starts at two clusters.

    >>> TreeCutter([[1, 0], [9, 1], [0, 1], [1, 5]]).clusters.tolist()
    [3, 3, 2, 2]
    """

    def __init__(self, data: Data) -> None:
        documents = read_data(data)
        instead = "Take a sample, or use agglomerate(data).cut(k)."
        require_at_most("TreeCutter", MOST_LEAVES, len(documents), "documents", instead)
        if len(documents) < 2:
            raise ValueError("A tree of one document has nowhere to cut.")
        drawing = Drawing(documents)
        super().__init__(Cut(drawing, drawing.last_merges(1)))

    @property
    def clusters(self) -> pd.Series | np.ndarray:
        """The clusters below the cut, labelled as `Tree.cut_at` labels them."""
        d = self._now.drawing
        return d.tree.cut_at(d.node[top] for top in self._now.tops if top in d.node)
