"""Several sets of points side by side, for their shapes alone."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from courselib.algebra.vectors import dense
from courselib.labels import NOISE, Labels, Partition
from courselib.messages import name_some, plural, require_count
from courselib.plots.names import captions, short
from courselib.plots.picture import Picture, canvas, listed, marker
from courselib.table import Data, read_clustered, read_data
from courselib.views.palette import FAINT, GREY, colour

MOST_PANELS, MOST_IN_LEGEND, WIDTH = 24, 10, 10


def gallery(
    panels: "Mapping[str, tuple[Data, Labels | None]]", *, across: int = 2, shows: str = ""
) -> Picture:
    """A panel for each title, of two columns of points and their labels (or None).

    The panels have no axes, and rows labelled -1 are grey crosses. Labels that are words get a
    legend. The description quotes no position or size, since those of a t-SNE map differ between
    machines; `shows` adds a sentence on what there is to see.

    >>> points = [[0, 0], [0, 1], [5, 0], [5, 1]]
    >>> gallery({"Data": (points, None), "Clusters": (points, [0, 0, 1, 1])})
    Figure: 2 scatter plots: Data; Clusters.
    """
    require_count("across", across)
    if not isinstance(panels, Mapping) or not 0 < len(panels) <= MOST_PANELS:
        raise ValueError(f"gallery draws a dict of 1 to {MOST_PANELS} pairs of points and labels.")
    read = {title: _read(title, panel) for title, panel in panels.items()}
    names = [name for _, groups in read.values() for name in groups.names]
    words = list(dict.fromkeys(name for name in names if isinstance(name, str)))
    across = min(across, len(read))
    down = -(-len(read) // across)
    side = WIDTH / max(across, 2)
    tallness = max(_tallness(points) for points, _ in read.values())
    with canvas(max(side * across, 7.5), down * (0.55 + side * tallness)) as figure:
        titles = captions(read, 88 // across)
        for position, (points, groups) in enumerate(read.values(), start=1):
            axes = figure.add_subplot(down, across, position)
            _draw(axes, points, groups, words, size=5 + 4 * side)
            axes.set_title(titles[position - 1], fontsize=15)
        if 0 < len(words) <= MOST_IN_LEGEND:
            keys = [axes.scatter([], [], s=60, **_style(at)) for at in range(len(words))]
            figure.legend(
                keys, captions(words, 14), loc="outside lower center",
                ncols=min(len(words), 6), handletextpad=0, columnspacing=0.8,
            )  # fmt: skip
    said = listed(short(title, 60) for title in read)
    return Picture(figure, f"{plural(len(read), 'scatter plot')}: {said}. {shows}".strip())


def _read(title: str, panel: "tuple[Data, Labels | None]") -> tuple[np.ndarray, Partition]:
    if not isinstance(panel, tuple) or len(panel) != 2:
        raise ValueError(f"The panel {name_some([title])} must be a pair: (points, labels).")
    table, labels = read_data(panel[0]), panel[1]
    if len(table.columns) != 2:
        raise ValueError(
            f"The panel {name_some([title])} has {plural(len(table.columns), 'column')}, and "
            "gallery draws two. plots.scatter flattens more."
        )
    _, groups = read_clustered(table, [0] * len(table) if labels is None else labels)
    return dense(table.vectors), groups


def _tallness(points: np.ndarray) -> float:
    """A panel's height over its width: that of the points, within limits."""
    width, height = np.ptp(points, axis=0)
    return float(np.clip(height / (width or 1), 0.3, 0.85))


def _draw(axes: Axes, points: np.ndarray, groups: Partition, words: list[str], size: float) -> None:
    """A word has one colour in every panel. Numbers mean nothing, so they go by place."""
    places = groups.total(points.sum(axis=1)) / groups.sizes
    codes = [code for code in np.argsort(places) if groups.names[code] != NOISE]
    x, y = points[~np.isin(groups.codes, codes)].T
    axes.scatter(x, y, s=size, color=GREY, marker="x", linewidths=0.8)
    for position, code in enumerate(codes):
        name, (x, y) = groups.names[code], points[groups.codes == code].T
        axes.scatter(x, y, s=size, **_style(words.index(name) if name in words else position))
    axes.set(xticks=[], yticks=[])
    axes.set_aspect("equal", adjustable="datalim")
    axes.spines[:].set(visible=True, color=FAINT)


def _style(position: int) -> dict:
    return {"color": colour(position), "marker": marker(position), "linewidths": 0}
