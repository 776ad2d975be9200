"""Charts of scores."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from courselib.messages import plural
from courselib.plots.names import captions, short
from courselib.plots.picture import Picture, canvas, fit_ticks, listed, marker, roughly
from courselib.score import Score
from courselib.views.palette import FAINT, INK, MIST, SLATE, colour

DASHES = "-", "--", ":", "-."
MOST_ACROSS = 4
LABEL_WIDTH = 0.12  # of a bar's number, as a share of the longest bar
GREYS = SLATE, MIST


def curves(table: pd.DataFrame | pd.Series, ylabel: str) -> Picture:
    """A line for each column, against the index.

    >>> curves(pd.Series({1: 101, 2: 1, 3: 0.5}).rename_axis("k"), "SSE")
    Figure: Line chart of SSE against k. It goes from 101 at 1 to 0.5 at 3.
    """
    table = _numbers(table, "curves")
    names = captions(table.columns, 40)
    across = max(1, min(4, len(names), 76 // (max(map(len, names)) + 7)))
    with canvas(8.5, 4.2 + 0.3 * ((len(names) - 1) // across)) as figure:
        axes = figure.subplots()
        lines = [_line(axes, values, at) for at, (_, values) in enumerate(table.items())]
        axes.set_ylabel(captions([ylabel], 48)[0])
        if len(names) > 1:
            figure.legend(lines, names, loc="outside upper center", ncols=across)
    return Picture(figure, f"Line chart of {_courses(table, ylabel)}.")


def panels(table: pd.DataFrame) -> Picture:
    """A small chart for each column, against the index, for scores on different scales.

    >>> scores = pd.DataFrame({"k": [2, 3], "SSE": [1, 0.5], "silhouette": [0.9, 0.4]})
    >>> len(panels(scores.set_index("k")).figure.axes)
    2
    """
    table = _numbers(table, "panels")
    count = table.shape[1]
    down = -(-count // MOST_ACROSS)
    across = -(-count // down)
    with canvas(10, 0.8 + 2.6 * down) as figure:
        titles = captions(table.columns, 84 // across - 4)
        for at, (_, values) in enumerate(table.items()):
            axes = figure.add_subplot(down, across, at + 1, title=titles[at])
            _line(axes, values, 0, room=80 // across)
    return Picture(figure, f"Line charts, side by side, of {_courses(table, 'scores')}.")


def bars(
    table: pd.DataFrame | pd.Series,
    xlabel: str,
    *,
    digits: int = 2,
    marks: Mapping[str, float] | None = None,
) -> Picture:
    """A bar for each row, stacked from its columns, and a line at each of `marks`.

    >>> bars(pd.Series({"H1": 12.5, "H2": 20}), "bits")
    Figure: Bar chart of bits. H1: 12.50; H2: 20.00.
    """
    table = _numbers(table, "bars")
    with canvas(9, 1.6 + 0.36 * max(len(table), table.shape[1] - 2)) as figure:
        axes, rows, left = figure.subplots(), np.arange(len(table)), np.zeros(len(table))
        for position, (_, values) in enumerate(table.items()):
            shade = colour(3 + table.shape[1] - position)  # not the colours of A and B
            axes.barh(rows, values, left=left, color=shade)
            left = left + values.fillna(0).to_numpy()
        totals = [f"{total:,.{digits}f}" for total in left]
        label_bars(axes, left, totals, marks or {})
        axes.set_yticks(rows, captions(table.index, 48 if table.shape[1] == 1 else 36))
        axes.set_xlabel(captions([xlabel], 80)[0])
        axes.margins(x=0.12)
        axes.invert_yaxis()
        _mark(axes, marks or {})
        if table.shape[1] > 1:
            key = [bars[0] for bars in axes.containers]
            figure.legend(key, captions(table.columns), loc="outside right upper")
    lengths = listed(
        f"{short(name, 48)}: {total}{_parts(row, digits)}"
        for (name, row), total in zip(table.iterrows(), totals, strict=True)
    )
    return Picture(figure, f"Bar chart of {xlabel}. {lengths}.{_marked(marks)}")


def histogram(
    values: ArrayLike, xlabel: str, ylabel: str, *, marks: Mapping[str, float] | None = None
) -> Picture:
    """How often each score occurs, on a logarithmic scale so that the rare best ones show.

    >>> histogram([1, 2, 2, 3], "SSE", "splits")
    Figure: Histogram of splits by SSE. They run from 1 to 3, and half are below 2.
    """
    scores = _numbers(np.ravel(values), "histogram").dropna().to_numpy()[:, 0]
    if np.allclose(scores, scores[0], rtol=1e-12, atol=0):  # too close for bins between them
        scores = np.full_like(scores, scores[0])
    with canvas(9, 3.8) as figure:
        axes = figure.subplots()
        axes.hist(scores, 70, log=True, color=colour(4))
        axes.set(xlabel=captions([xlabel], 80)[0], ylabel=captions([ylabel], 48)[0])
        axes.yaxis.set_major_formatter("{x:,.0f}")
        axes.minorticks_off()
        _mark(axes, marks or {})
    low, middle, high = map(roughly, np.percentile(scores, [0, 50, 100]))
    spread = f"They run from {low} to {high}, and half are below {middle}."
    return Picture(figure, f"Histogram of {ylabel} by {xlabel}. {spread}{_marked(marks)}")


def silhouettes(score: Score) -> Picture:
    """Every document's silhouette as a bar, sorted within its cluster.

    The axis names the clusters, so they are grey: a colour here could be taken for a class's.

    >>> from courselib import silhouette
    >>> silhouettes(silhouette([0, 1, 10, 11], list("aabb")))  # doctest: +NORMALIZE_WHITESPACE
    Figure: A bar for each document's silhouette.
    The clusters' means: a: 0.90 for 2 documents; b: 0.90 for 2 documents.
    """
    if getattr(score, "measure", None) != "silhouette":
        raise ValueError("silhouettes draws the result of silhouette(data, clusters).")
    groups, values = score.working.clusters, score.working.per_document
    with canvas(10, 3.6) as figure:
        axes, edges = figure.subplots(), groups.members.indptr
        for position in range(groups.k):
            own = np.sort(values[groups.codes == position])[::-1]
            span = np.arange(edges[position], edges[position + 1] + 1)
            axes.stairs(own, span, fill=True, color=GREYS[position % 2])
        axes.axhline(
            score, color=colour(5), linestyle="--", linewidth=1.8, label=f"mean {score:.3f}"
        )
        axes.axhline(0, color=FAINT, linewidth=1)
        fit_ticks(axes, (edges[:-1] + edges[1:]) / 2, groups.names, room=90)
        axes.set(xlabel="documents, by cluster", ylabel="silhouette")
        figure.legend(loc="outside upper right")
    means = listed(
        f"{short(name)}: {total / size:z.2f} for {plural(int(size), 'document')}"
        for name, total, size in zip(groups.names, groups.total(values), groups.sizes, strict=True)
    )
    return Picture(figure, f"A bar for each document's silhouette. The clusters' means: {means}.")


def label_bars(axes: Axes, ends: ArrayLike, texts: list[str], marks: Mapping[str, float]) -> None:
    """Write a text at the end of each bar, or just beyond a mark that would strike through it."""
    ends = np.asarray(ends)
    width = LABEL_WIDTH * np.ptp([0, *ends, *marks.values()])
    for row, (end, text) in enumerate(zip(ends, texts, strict=True)):
        start = max(end, 0)
        for mark in sorted(marks.values()):
            if start <= mark < start + width:
                start = mark
        axes.annotate(text, (start, row), (5, 0), textcoords="offset points", va="center")


def _numbers(table: Any, chart: str) -> pd.DataFrame:
    """The table as numbers. One that is infinite has no place on an axis, and leaves a gap."""
    try:
        numbers = pd.DataFrame(table).astype(float).replace([np.inf, -np.inf], np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{chart} draws a table of numbers ({error}).") from None
    if not numbers.notna().to_numpy().any():
        raise ValueError(f"{chart} has no numbers to draw.")
    return numbers


def _courses(table: pd.DataFrame, quantity: str) -> str:
    """Where each line starts and ends, and any peak or trough between."""
    courses = []
    for name, column in table.items():
        values = column.dropna().astype(float).round(9)  # so that rounding errors break no tie
        if values.empty:
            continue
        first, last, peak, trough = (
            f"{roughly(values.iloc[at])} at {roughly(values.index[at])}"
            for at in (0, -1, values.argmax(), values.argmin())
        )
        ends = values.iloc[[0, -1]]
        courses.append(
            f"{short(name, 40) if table.shape[1] > 1 else 'It'} goes from {first} to {last}"
            + f", with a peak of {peak}" * bool(values.max() > ends.max())
            + f", with a low of {trough}" * bool(values.min() < ends.min())
        )
    return f"{quantity} against {table.index.name or 'position'}. {listed(courses)}"


def _parts(row: pd.Series, digits: int) -> str:
    parts = (f"{short(name)} {value:,.{digits}f}" for name, value in row.items())
    return f" ({listed(parts, ', ')})" if len(row) > 1 else ""


def _marked(marks: Mapping[str, float] | None) -> str:
    return "".join(
        f" A dashed line marks {short(name, 40)}, at {roughly(value)}."
        for name, value in (marks or {}).items()
    )


def _line(axes: Axes, values: pd.Series, position: int, room: int = 76) -> Line2D:
    few, has_scale = len(values) <= 30, values.index.dtype.kind in "iufM"
    places = values.index if has_scale else np.arange(len(values))
    (line,) = axes.plot(
        places, values.to_numpy(), DASHES[position % len(DASHES)],
        color=colour(position), marker=marker(position) if few else None,
    )  # fmt: skip
    if not has_scale:
        fit_ticks(axes, places, values.index, room)
    axes.set_xlabel(captions([values.index.name or ""], room)[0])
    axes.grid(color=FAINT, linewidth=0.5)
    if values.index.dtype.kind == "i":
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    return line


def _mark(axes: Axes, marks: Mapping[str, float]) -> None:
    for name, value in zip(captions(marks, 40), marks.values(), strict=True):
        axes.axvline(value, color=INK, linestyle="--", linewidth=1.3, zorder=2)
        axes.text(value, 1.01, name, transform=axes.get_xaxis_transform(), ha="center", va="bottom")
