"""Charts of scores."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from courselib.plots.picture import FAINT, INK, Picture, canvas, marker, short
from courselib.score import Score
from courselib.views.palette import colour

DASHES = "-", "--", ":", "-."


def curves(table: pd.DataFrame | pd.Series, ylabel: str) -> Picture:
    """A line for each column, against the index."""
    table = pd.DataFrame(table)
    with canvas(8.5) as figure:
        axes = figure.subplots()
        for position, (_, values) in enumerate(table.items()):
            _line(axes, values, position)
        axes.set_ylabel(ylabel)
        if table.shape[1] > 1:
            figure.legend(loc="outside upper center", ncols=min(table.shape[1], 4))
    return Picture(figure, f"{ylabel} against {table.index.name}")


def panels(table: pd.DataFrame) -> Picture:
    """A small chart for each column, against the index, for scores on different scales."""
    with canvas(10, 3.4) as figure:
        row = figure.subplots(1, table.shape[1], squeeze=False)[0]
        for axes, (name, values) in zip(row, table.items(), strict=True):
            _line(axes, values, 0)
            axes.set_title(short(name, 90 // len(row)))
    return Picture(figure, f"{', '.join(map(str, table))} against {table.index.name}")


def bars(
    table: pd.DataFrame | pd.Series,
    xlabel: str,
    *,
    digits: int = 2,
    marks: Mapping[str, float] | None = None,
) -> Picture:
    """A bar for each row, stacked from its columns, and a line at each of `marks`."""
    table = pd.DataFrame(table)
    with canvas(9, 1.6 + 0.36 * len(table)) as figure:
        axes, rows, left = figure.subplots(), np.arange(len(table)), np.zeros(len(table))
        for position, (name, values) in enumerate(table.items()):
            shade = colour(3 + table.shape[1] - position)  # not the colours of A and B
            drawn = axes.barh(rows, values, left=left, color=shade, label=short(name))
            left = left + values.to_numpy()
        backing = {"facecolor": "white", "edgecolor": "none", "pad": 1}
        axes.bar_label(drawn, [f"{total:,.{digits}f}" for total in left], padding=5, bbox=backing)
        axes.set_yticks(rows, [short(name, 48) for name in table.index])
        axes.set_xlabel(xlabel)
        axes.margins(x=0.12)
        axes.invert_yaxis()
        _mark(axes, marks or {})
        if table.shape[1] > 1:
            figure.legend(loc="outside right upper")
    return Picture(figure, f"{xlabel} for {', '.join(map(str, table.index))}")


def histogram(
    values: ArrayLike, xlabel: str, ylabel: str, *, marks: Mapping[str, float] | None = None
) -> Picture:
    """How often each score occurs, on a logarithmic scale so that the rare best ones show."""
    with canvas(9, 3.8) as figure:
        axes = figure.subplots()
        axes.hist(np.asarray(values), bins=70, log=True, color=colour(4))
        axes.set(xlabel=xlabel, ylabel=ylabel)
        axes.yaxis.set_major_formatter("{x:,.0f}")
        axes.minorticks_off()
        _mark(axes, marks or {})
    return Picture(figure, f"{ylabel} by {xlabel}")


def silhouettes(score: Score) -> Picture:
    """Every document's silhouette as a bar, sorted within its cluster."""
    if getattr(score, "measure", None) != "silhouette":
        raise ValueError("silhouettes draws the result of silhouette(data, clusters).")
    groups, values = score.working.clusters, score.working.per_document
    with canvas(10, 3.6) as figure:
        axes, edges = figure.subplots(), groups.members.indptr
        for position in range(groups.k):
            own = np.sort(values[groups.codes == position])[::-1]
            span = np.arange(edges[position], edges[position + 1] + 1)
            axes.stairs(own, span, fill=True, color=colour(position))
        axes.axhline(score, color=INK, linestyle="--", linewidth=1.3, label=f"mean {score:.3f}")
        axes.axhline(0, color=FAINT, linewidth=1)
        rooms = 100 * groups.sizes // len(values)  # in letters
        names = [short(name, room) for name, room in zip(groups.names, rooms, strict=True)]
        axes.set_xticks((edges[:-1] + edges[1:]) / 2, names)
        axes.set(xlabel="documents, by cluster", ylabel="silhouette")
        figure.legend(loc="outside upper right")
    return Picture(figure, f"the silhouettes of {len(values)} documents")


def _line(axes: Axes, values: pd.Series, position: int) -> None:
    few = len(values) <= 30
    axes.plot(
        values.index, values.to_numpy(), DASHES[position % len(DASHES)],
        label=short(values.name, 40),
        color=colour(position), marker=marker(position) if few else None,
    )  # fmt: skip
    axes.set_xlabel(str(values.index.name or ""))
    axes.grid(color=FAINT, linewidth=0.5)
    if values.index.dtype.kind == "i":
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))


def _mark(axes: Axes, marks: Mapping[str, float]) -> None:
    for name, value in marks.items():
        axes.axvline(value, color=INK, linestyle="--", linewidth=1.3, zorder=2)
        name = short(name, 40)
        axes.text(value, 1.01, name, transform=axes.get_xaxis_transform(), ha="center", va="bottom")
