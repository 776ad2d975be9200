"""Slide t-SNE's perplexity, and see what each map keeps of the data."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Self

import numpy as np
import pandas as pd

from courselib.datasets.bundle import example_path
from courselib.messages import name_some
from courselib.widgets.framing import axes_round
from courselib.widgets.toolkit.controls import button, slider, status
from courselib.widgets.toolkit.drawing import number, swatch, tint
from courselib.widgets.toolkit.instrument import Instrument
from courselib.widgets.toolkit.markup import Markup, svg, tag

WIDTH, HEIGHT, NEAREST = 480, 250, 10
FRAME = "border:1px solid var(--line);border-radius:6px"


@dataclass(frozen=True, eq=False)
class Atlas:
    """One set of points, and its map at each perplexity."""

    points: np.ndarray
    labels: np.ndarray
    maps: dict[int, np.ndarray]

    @cached_property
    def distances(self) -> np.ndarray:
        return _distances(self.points)

    def kept(self, perplexity: int) -> tuple[float, float]:
        """The nearest neighbours that the map keeps, and its distances' correlation with truth."""
        shown = _distances(self.maps[perplexity])
        neighbours = (_nearest(self.distances) & _nearest(shown)).sum(axis=1).mean()
        pairs = np.triu_indices(len(shown), 1)
        return float(neighbours), float(np.corrcoef(self.distances[pairs], shown[pairs])[0, 1])


@dataclass(frozen=True, eq=False)
class Viewing:
    name: str
    perplexity: int

    @property
    def atlas(self) -> Atlas:
        return _atlases()[self.name]

    def on_data(self, position: int) -> Self:
        return replace(self, name=list(_atlases())[position])

    def on_perplexity(self, position: int) -> Self:
        stops = list(self.atlas.maps)
        return replace(self, perplexity=stops[min(max(int(position), 0), len(stops) - 1)])

    def verdict(self) -> str:
        neighbours, correlation = self.atlas.kept(self.perplexity)
        return (
            f"Nearest neighbours kept: {number(neighbours, 1)} of {NEAREST}. "
            f"Correlation with the true distances: {number(correlation, 2)}."
        )

    def summary(self) -> str:
        return f"{self.name} at perplexity {self.perplexity}. {self.verdict()}"

    def height(self) -> int:
        return 365

    def view(self) -> Markup:
        atlas, stops = self.atlas, list(self.atlas.maps)
        choices = (
            button(name, "data", at, aria_pressed=str(name == self.name).lower())
            for at, name in enumerate(_atlases())
        )
        caption = tag("span.caption", "Perplexity ", tag("b", self.perplexity))
        control = slider(caption, stops.index(self.perplexity), 0, len(stops) - 1, "perplexity")
        columns = atlas.points.shape[1]
        truth = self._plane(atlas.points, "The data") if columns == 2 else None
        about = "The data" if truth else f"The data have {columns} columns, and cannot be drawn."
        key = (tag("span", swatch(at), name) for at, name in enumerate(self._names) if name)
        drawn = self._plane(atlas.maps[self.perplexity], "The map")
        return tag(
            "div.stack",
            tag("div.row", tag("span", "Data:"), choices, control),
            tag(
                "div.split.even",
                tag("div.stack.scene", drawn, _beneath("The t-SNE map")),
                tag("div.stack.scene", truth, _beneath(about, key)),
            ),
            status(self.verdict()),
        )

    @property
    def _names(self) -> list[str]:
        return sorted(set(self.atlas.labels))

    def _plane(self, points: np.ndarray, label: str) -> Markup:
        axes, names = axes_round(points, WIDTH, HEIGHT), self._names
        dots = (
            axes.dot(x, y, 4, style=f"{tint(names.index(name))};stroke-width:0.4")
            for (x, y), name in zip(points, self.atlas.labels, strict=True)
        )
        return svg(WIDTH, HEIGHT, f"{label}: {self.name}", dots, style=FRAME)


class PerplexitySlider(Instrument[Viewing]):
    """t-SNE maps of lesson 14's data, at ten perplexities from 2 to 100.

    The maps were made beforehand, since each takes seconds. `start` is "square", "three groups"
    or "pages".

    >>> PerplexitySlider("three groups", perplexity=100).map.shape
    (150, 2)
    """

    def __init__(self, start: str = "square", *, perplexity: int = 5) -> None:
        names = list(_atlases())
        if not isinstance(start, str) or start not in names:
            raise ValueError(f"start must be one of {name_some(names)}, not {start!r}.")
        stops = list(_atlases()[start].maps)
        if not np.isscalar(perplexity) or perplexity not in stops:
            listed = ", ".join(map(str, stops))
            raise ValueError(f"The stored maps have the perplexities {listed}, not {perplexity!r}.")
        super().__init__(Viewing(start, int(perplexity)))

    @property
    def map(self) -> pd.DataFrame:
        """The map on show."""
        flat = self._now.atlas.maps[self._now.perplexity]
        return pd.DataFrame(flat, columns=["x", "y"], copy=True)


def _beneath(words: str, *key: object) -> Markup:
    return tag("div.row.note", tag("span", words), key, style="justify-content:center")


@cache
def _atlases() -> dict[str, Atlas]:
    stored = pd.read_csv(example_path("tsne_maps.csv")).fillna({"label": ""})
    perplexities = [int(column[1:]) for column in stored.filter(regex=r"^x\d").columns]
    pages = pd.read_csv(example_path("web_embeddings.csv"), index_col="document")
    return {
        str(name): Atlas(
            (pages if name == "pages" else rows[["x", "y"]]).to_numpy(float),
            rows["label"].to_numpy(),
            {p: rows[[f"x{p}", f"y{p}"]].to_numpy(float) for p in perplexities},
        )
        for name, rows in stored.groupby("data", sort=False)
    }


def _distances(points: np.ndarray) -> np.ndarray:
    from scipy.spatial.distance import cdist  # slow to load, and most widgets do without it

    return cdist(points, points)


def _nearest(distances: np.ndarray) -> np.ndarray:
    """True where a column's point is among the nearest to a row's."""
    others = np.where(np.eye(len(distances)), np.inf, distances.round(9))
    return others.argsort(axis=1, kind="stable").argsort(axis=1) < NEAREST
