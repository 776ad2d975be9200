"""Drag points or whole clusters in the plane, and watch cohesion and separation."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations, product
from typing import Any, Self

import numpy as np
import pandas as pd

from courselib.algebra.distances import read_metric
from courselib.algebra.vectors import dense
from courselib.labels import Labels, read_labels
from courselib.measures.geometry import LINKAGES, cohesion, separation, silhouette
from courselib.messages import plural
from courselib.score import Score
from courselib.table import Data, Table, read_data
from courselib.widgets.toolkit.cards import Arrangement
from courselib.widgets.toolkit.controls import button, require_at_most
from courselib.widgets.toolkit.drawing import Axes, tint
from courselib.widgets.toolkit.instrument import Instrument
from courselib.widgets.toolkit.judges import appoint
from courselib.widgets.toolkit.markup import Markup, coordinates, svg, tag
from courselib.widgets.toolkit.scoreboard import (
    Judge,
    Reading,
    in_words,
    readings_by_name,
    scoreboard,
)
from courselib.widgets.toolkit.trail import Trail

MOST_POINTS = 100
WIDTH, HEIGHT, LEFT, MARGIN, BOTTOM = 640, 400, 44, 14, 26
ARROWS = {"ArrowLeft": (-8, 0), "ArrowRight": (8, 0), "ArrowUp": (0, -8), "ArrowDown": (0, 8)}
MEASURES = [cohesion, *(partial(separation, linkage=way) for way in LINKAGES), silhouette]
SCENE = {
    "A": [(1.5, 2.5), (2.5, 1.2), (2.2, 4.0), (3.8, 3.9), (4.2, 1.6), (5.4, 3.0)],
    "B": [(5.6, 7.4), (6.6, 8.8), (7.0, 5.8), (8.4, 8.4), (8.8, 6.8)],
    "C": [(10.6, 2.6), (11.8, 1.2), (12.0, 4.4), (13.6, 1.8), (14.2, 3.8)],
}
# Shapes about 20 wide, so that colour is not all that tells the clusters apart.
SHAPES = (
    "m-9 0a9 9 0 1 0 18 0a9 9 0 1 0-18 0", "m-8-8h16v16h-16z", "m0-11l10 18h-20z",
    "m0-11l11 11l-11 11l-11-11z", "m0 11l10-18h-20z",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Plane:
    axes: Axes
    panel: tuple[Judge, ...]
    start: tuple[Table, Arrangement]
    points: Table
    arrangement: Arrangement
    past: Trail | None = None  # the scores each time that the hand took hold
    chosen: int | None = None

    @cached_property
    def readings(self) -> tuple[Reading, ...]:
        clusters = self.arrangement.clusters
        return tuple(replace(judge, subject=self.points).read(clusters) for judge in self.panel)

    @property
    def trail(self) -> Trail:
        return self.past.then(self.readings) if self.past else Trail.starting(self.readings)

    def on_grab(self) -> Self:
        return replace(self, past=self.trail)

    def on_drag(self, rows: list[int], x: float, y: float) -> Self:
        """Carry the rows' centroid to a place in the drawing, as far as the edges allow."""
        values, (low, high) = self.points.values.copy(), np.transpose([self.axes.xs, self.axes.ys])
        own = values[rows]
        shift = self.axes.at(x, y) - own.mean(axis=0)
        values[rows] += shift.clip(low - own.min(axis=0), high - own.max(axis=0))
        return replace(self, points=replace(self.points, values=values))

    def on_nudge(self, rows: list[int], right: float, down: float) -> Self:
        x, y = self._centre(rows)
        return self.on_grab().on_drag(rows, x + right, y + down)

    def on_relabel(self, row: int) -> Self:
        now = self.arrangement
        moved = now.moved([row], (now.columns[row] + 1) % len(now.labels))
        return replace(self.on_grab(), arrangement=moved)

    def on_choose(self, measure: int) -> Self:
        return replace(self, chosen=None if measure == self.chosen else measure)

    def on_reset(self) -> Self:
        return replace(self, points=self.start[0], arrangement=self.start[1], past=None)

    def summary(self) -> str:
        clusters = self.arrangement.clusters
        sizes = f"{plural(len(clusters), 'point')} in {plural(clusters.k, 'cluster')}"
        return f"{sizes}. {in_words(self.panel, self.readings)}."

    def height(self) -> int:
        return 445

    def view(self) -> Markup:
        now = self.arrangement
        groups = {at: rows for at in range(len(now.labels)) if (rows := now.rows(at))}
        drawing = svg(
            WIDTH, HEIGHT, "Points in the plane", self.axes.frame("", "", both=True),
            [self._hull(at, rows) for at, rows in groups.items()],
            tag("g", self._distances()),
            [self._point(row, at) for row, at in enumerate(now.columns)],
        )  # fmt: skip
        advice = "Drag a point, or a cluster by its shading. Click a point to change its cluster."
        scores = scoreboard(self.panel, self.readings, self.trail, self.chosen)
        reset = button("Reset", "reset", enabled=self.past is not None)
        return tag(
            "div.stack",
            tag("div.between", tag("span.note", advice), reset),
            tag("div.split", drawing, scores),
        )

    def _centre(self, rows: list[int]) -> tuple[float, float]:
        x, y = self.points.values[rows].mean(axis=0)
        return self.axes.x(x), self.axes.y(y)

    def _handle(self, rows: list[int], label: str, **keys: Any) -> dict[str, Any]:
        return {
            "data_slide": ["drag", rows], "data_grab": ["grab"], "tabindex": 0, "role": "button",
            "data_at": [round(value, 2) for value in self._centre(rows)], "aria_label": label,
            "data_keys": {key: ["nudge", rows, *step] for key, step in ARROWS.items()} | keys,
        }  # fmt: skip

    def _hull(self, at: int, rows: list[int]) -> Markup:
        from scipy.spatial import ConvexHull, QhullError  # slow to load, and only needed here

        corners, label = [self._centre([row]) for row in rows], self.arrangement.labels[at]
        try:
            order = ConvexHull(np.round(corners, 2)).vertices.tolist()
            first = order.index(min(order))  # Qhull's versions start at different corners
            corners = [corners[corner] for corner in order[first:] + order[:first]]
        except QhullError:  # fewer than three points, or all in a line
            pass
        x, y = self._centre(rows)
        return tag(
            "g",
            tag("path.hull", d=f"M{coordinates(corners)}z", stroke_linecap="round"),
            tag("text.middle", str(label), x=x, y=y + 6, font_size=18, font_weight=700),
            style=tint(at), data_key=f"hull-{at}", **self._handle(rows, f"Cluster {label}"),
        )  # fmt: skip

    def _point(self, row: int, at: int) -> Markup:
        shape = f"M{coordinates([self._centre([row])])}{SHAPES[at % len(SHAPES)]}"
        label = f"Point {self.points.documents[row]}, in cluster {self.arrangement.labels[at]}"
        return tag(
            "path.dot", d=shape, style=tint(at), data_do=["relabel", row], data_key=f"point-{row}",
            **self._handle([row], label, Enter=["relabel", row]),
        )  # fmt: skip

    def _distances(self) -> list[Markup]:
        """Lines along the distances that the chosen score is made of."""
        if self.chosen is None:
            return []
        judge, score = self.panel[self.chosen], self.readings[self.chosen]
        if not isinstance(score, Score) or not judge.entry.made_of.startswith("distances"):
            return []
        found, values = score.working, self.points.values
        groups = [values[found.clusters.codes == at] for at in range(found.clusters.k)]
        if judge.entry.made_of == "distances within":
            return [self.axes.line("faint", pair) for g in groups for pair in combinations(g, 2)]
        closest = found.per_cluster.argmin()
        ends = groups[closest], groups[found.nearest[closest]]
        if found.linkage == "centroid":
            return [self.axes.line("link", (group.mean(axis=0) for group in ends))]
        pairs = list(product(*ends))
        if found.linkage == "average":
            return [self.axes.line("faint", pair) for pair in pairs]
        metric = read_metric(judge.options.get("metric", "euclidean"))
        if metric.is_cosine:
            ends = read_data(ends[0]).unit_vectors, read_data(ends[1]).unit_vectors
        return [self.axes.line("link", pairs[abs(metric.between(*ends) - score).argmin()])]


class PointPlane(Instrument[Plane]):
    """Points with two coordinates each, beside a scoreboard of numeric internal measures.

    >>> PointPlane([[0, 0], [0, 2], [5, 1]], list("aab"), measures=["sse"]).scores
    {'sse': 2.0}
    """

    def __init__(
        self,
        points: "Data | None" = None,
        clusters: "Labels | None" = None,
        measures: Iterable[Any] | None = None,
    ) -> None:
        if points is None:
            points = pd.DataFrame([xy for own in SCENE.values() for xy in own], columns=["x", "y"])
            if clusters is None:
                clusters = [label for label, own in SCENE.items() for _ in own]
        elif clusters is None:
            raise ValueError("Give the points' clusters too, one label for each point.")
        table = read_data(points)
        require_at_most("PointPlane", MOST_POINTS, len(table), "points", "Take a sample.")
        if len(table.columns) != 2:
            raise ValueError(f"Points need two coordinates, and these have {len(table.columns)}.")
        table = replace(table, values=np.array(dense(table.vectors)))
        judges, _ = appoint(MEASURES if measures is None else measures, table, None)
        for judge in judges:
            if judge.entry.needs != "numbers":
                raise ValueError(f"{judge.name} needs nominal values, and points are numbers.")
        start = table, Arrangement.of(table, read_labels(clusters))
        super().__init__(Plane(_axes_round(table.values), judges, start, *start))

    @property
    def points(self) -> pd.DataFrame:
        """The points, where they now are."""
        table = self._now.points
        return pd.DataFrame(table.values.copy(), table.documents, table.columns)

    @property
    def clusters(self) -> pd.Series:
        return self._now.arrangement.series(self._now.points.documents)

    @property
    def scores(self) -> dict[str, Score]:
        """As on a ClusterBoard."""
        return readings_by_name(self._now.panel, self._now.readings)


def _axes_round(values: np.ndarray) -> Axes:
    """Axes with room to spare, and one scale for both, so that distances look as they are."""
    size = np.array([WIDTH - LEFT - MARGIN, HEIGHT - MARGIN - BOTTOM])
    middle = (values.min(axis=0) + values.max(axis=0)) / 2
    half = (
        size / 2 * (1.35 * (np.ptp(values, axis=0) / size).max() or max(abs(middle).max(), 1) / 100)
    )
    xs, ys = zip(middle - half, middle + half, strict=True)
    return Axes(WIDTH, HEIGHT, xs, ys, left=LEFT, right=MARGIN, top=MARGIN, bottom=BOTTOM)
