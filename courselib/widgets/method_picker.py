"""Pick the data and the method. Three measures judge, and need not agree."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from courselib.algebra.vectors import dense
from courselib.labels import NOISE
from courselib.measures.density import dbcv
from courselib.measures.geometry import silhouette
from courselib.measures.probabilistic import bic
from courselib.messages import name_some, plural
from courselib.score import UndefinedError
from courselib.table import Data, read_data
from courselib.validation.methods import clusterer, takes_k
from courselib.widgets.framing import axes_round
from courselib.widgets.toolkit.controls import (
    button,
    require_at_most,
    require_within,
    slider,
    status,
)
from courselib.widgets.toolkit.drawing import listing, number, tint
from courselib.widgets.toolkit.instrument import Instrument
from courselib.widgets.toolkit.markup import Markup, svg, tag

MOST_K, MOST_POINTS, MOST_CHOICES = 8, 1000, 6
WIDTH, HEIGHT = 480, 290
MAY_WRAP = "white-space:normal;font-weight:400;padding-inline:6px"  # so that a phone has room
# Each measure, its decimals, and whether higher is better.
JUDGES: dict[str, tuple[Any, int, bool]] = {
    "silhouette": (silhouette, 2, True),
    "BIC": (partial(bic, model="normal"), 0, False),
    "DBCV": (dbcv, 2, True),
}


@dataclass(frozen=True, eq=False)
class Judged:
    """One method's clusters, and their scores. A measure that is undefined for them has none."""

    clusters: np.ndarray
    scores: dict[str, float]

    @classmethod
    def of(cls, method: Any, points: np.ndarray, k: int) -> Self:
        with clusterer(method, seed=0) as cluster:
            clusters = cluster(points.copy(), k)
        scores = {}
        for name, (measure, _, _) in JUDGES.items():
            try:
                scores[name] = float(measure(points, clusters))
            except UndefinedError:
                continue
        return cls(clusters, scores)


@dataclass(frozen=True, eq=False)
class Picking:
    shapes: dict[str, np.ndarray]
    methods: dict[str, Any]
    shape: str
    method: str
    k: int
    tried: dict[tuple[str, int], dict[str, Judged]] = field(default_factory=dict)

    @property
    def runs(self) -> dict[str, Judged]:
        """Every method's run on the chosen data, made when first asked for."""
        if (key := (self.shape, self.k)) not in self.tried:
            points = self.shapes[self.shape]
            self.tried[key] = {n: Judged.of(m, points, self.k) for n, m in self.methods.items()}
        return self.tried[key]

    def on_shape(self, position: int) -> Self:
        return replace(self, shape=list(self.shapes)[position])

    def on_method(self, position: int) -> Self:
        return replace(self, method=list(self.methods)[position])

    def on_k(self, k: int) -> Self:
        return replace(self, k=min(max(int(k), 2), MOST_K))

    def favourites(self, judge: str) -> list[str]:
        """The methods with the best score, to the decimals that are shown."""
        _, digits, higher_is_better = JUDGES[judge]
        scores = {name: run.scores.get(judge) for name, run in self.runs.items()}
        shown = {name: round(score, digits) for name, score in scores.items() if score is not None}
        best = (max if higher_is_better else min)(shown.values(), default=None)
        return [name for name, score in shown.items() if score == best]

    def verdict(self) -> str:
        said = {judge: self.favourites(judge) for judge in JUDGES}
        if all(len(names) == len(self.methods) for names in said.values()):
            return "No measure prefers one method to another."
        choices = (f"by {judge}, {' and '.join(names) or 'none'}" for judge, names in said.items())
        return f"Best {'; '.join(choices)}."

    def summary(self) -> str:
        return f"{self.method} on {self.shape}, with k = {self.k}. {self.verdict()}"

    def height(self) -> int:
        return 400

    def view(self) -> Markup:
        shapes = (
            button(name, "shape", at, aria_pressed=str(name == self.shape).lower())
            for at, name in enumerate(self.shapes)
        )
        k = slider(tag("span", "Ask for ", tag("b", f"k = {self.k}")), self.k, 2, MOST_K, "k")
        return tag(
            "div.stack",
            tag("div.row", tag("span", "Data:"), shapes, k),
            tag(
                "div.split.even",
                tag("div.stack.scene", self._plane(), tag("div.note", self._caption())),
                tag("div.stack", self._table(), status(self.verdict()), self._cautions()),
            ),
        )

    def _plane(self) -> Markup:
        points, clusters = self.shapes[self.shape], self.runs[self.method].clusters
        axes = axes_round(points, WIDTH, HEIGHT)
        places = pd.Series(points.sum(axis=1)).groupby(clusters).mean()  # colours keep their sides
        order = [label for label in places.sort_values().index if label != NOISE]
        dots = (
            axes.dot(x, y, 3, "ring", style="--c:#888")
            if label == NOISE
            else axes.dot(x, y, 5, style=tint(order.index(label)))
            for (x, y), label in zip(points, clusters, strict=True)
        )
        return svg(WIDTH, HEIGHT, f"{self.shape}: {self._caption()}", dots)

    def _caption(self) -> str:
        clusters = self.runs[self.method].clusters
        found, noise = len(set(clusters) - {NOISE}), list(clusters).count(NOISE)
        return (
            f"{self.method} finds {plural(found, 'cluster')}"
            + f", and calls {plural(noise, 'point')} noise (grey rings)" * bool(noise)
            + ("." if takes_k(self.methods[self.method]) else ". It takes no k.")
        )

    def _table(self) -> Markup:
        head = [f"{judge} {'↑' if higher else '↓'}" for judge, (_, _, higher) in JUDGES.items()]
        rows = []
        for at, name in enumerate(self.methods):
            pressed = str(name == self.method).lower()
            pick = button(name, "method", at, aria_pressed=pressed, style=MAY_WRAP)
            rows.append([pick, *(self._cell(name, judge) for judge in JUDGES)])
        return listing(["Method", *head], rows)

    def _cell(self, method: str, judge: str) -> Any:
        score = self.runs[method].scores.get(judge)
        if score is None:
            return "–"
        text = number(score, JUDGES[judge][1])
        return tag("span.better", f"★\N{NBSP}{text}") if method in self.favourites(judge) else text

    def _cautions(self) -> Markup:
        runs, notes = self.runs.values(), []
        if any(NOISE in list(run.clusters) for run in runs):
            notes.append("The silhouette and BIC take noise for one more cluster.")
        if any(len(run.scores) < len(JUDGES) for run in runs):
            notes.append("A dash: no score, as for one cluster or a cluster of one point.")
        return tag("div.note", " ".join(notes))


class MethodPicker(Instrument[Picking]):
    """Each of `methods` on each of `shapes`, scored by the silhouette, BIC and DBCV.

    `shapes` maps names to two columns of numbers, and `methods` maps names to what `compare`
    takes. The widget opens on the shape named `start`, or else the first.

    >>> shapes = {"line": [[x, 0] for x in range(8)]}
    >>> methods = {"halves": lambda points: np.where(points[:, 0] < 4, 0, 1)}
    >>> MethodPicker(shapes, methods).clusters.tolist()
    [0, 0, 0, 0, 1, 1, 1, 1]
    """

    def __init__(
        self,
        shapes: Mapping[str, Data],
        methods: Mapping[str, Any],
        *,
        start: str | None = None,
        k: int = 2,
    ) -> None:
        for what, named in {"shapes": shapes, "methods": methods}.items():
            if not isinstance(named, Mapping) or not named:
                raise ValueError(f"{what} must be a dict that gives each of them a name.")
            require_at_most("MethodPicker", MOST_CHOICES, len(named), what, "Leave some out.")
        if start is not None and start not in shapes:
            raise ValueError(f"start must be one of {name_some(list(shapes))}, not {start!r}.")
        require_within("k", k, 2, MOST_K)
        points = {str(name): _read_points(name, data) for name, data in shapes.items()}
        named = {str(name): method for name, method in methods.items()}
        shape = next(iter(points)) if start is None else str(start)
        super().__init__(Picking(points, named, shape, next(iter(named)), int(k)))

    @property
    def points(self) -> pd.DataFrame:
        """The chosen data."""
        return pd.DataFrame(self._now.shapes[self._now.shape], columns=["x", "y"], copy=True)

    @property
    def clusters(self) -> pd.Series:
        """The chosen method's clusters."""
        return pd.Series(self._now.runs[self._now.method].clusters, name="cluster", copy=True)

    @property
    def scores(self) -> pd.DataFrame:
        """A row for each method, and a column for each measure."""
        runs = self._now.runs
        return pd.DataFrame([run.scores for run in runs.values()], list(runs), list(JUDGES))


def _read_points(name: str, data: Data) -> np.ndarray:
    table = read_data(data)
    require_at_most("MethodPicker", MOST_POINTS, len(table), "points", "Take a sample.")
    if len(table.columns) != 2 or len(table) < MOST_K:
        raise ValueError(
            f"{name_some([name])} has {plural(len(table), 'row')} and "
            f"{plural(len(table.columns), 'column')}. MethodPicker draws two columns of at least "
            f"{MOST_K} rows."
        )
    return np.array(dense(table.vectors), dtype=float)
