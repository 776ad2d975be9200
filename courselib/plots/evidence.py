"""Pictures of a result beside what luck would give."""

import html
from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from courselib.plots.charts import label_bars
from courselib.plots.names import captions, short
from courselib.plots.picture import Picture, canvas, listed
from courselib.views.palette import FAINT, INK, NAVY, colour

MOST_BARS, LONGEST_NAME = 24, 40


def against_chance(
    reference: np.ndarray, as_good: np.ndarray, observed: float, quantity: str, rounds: str
) -> Picture:
    """A histogram of what luck gave, darker where it did as well as the data."""
    reference, as_good = reference[np.isfinite(reference)], as_good[np.isfinite(reference)]
    with canvas(9, 3.2) as figure:
        axes = figure.subplots()
        _two_tone(axes, reference, as_good, observed, ["worse than the data", "as good"])
        _rule(axes, observed, f"the data: {observed:.3f}")
        axes.set(xlabel=quantity, ylabel=rounds)
    return Picture(
        figure,
        f"Histogram of {len(reference):,} {rounds}, by {quantity}. A line marks the data's "
        f"{observed:.3f}, which {as_good.sum():,} of them reach.",
    )


def choices(
    table: pd.DataFrame, errors: Mapping[str, pd.Series], picks: Mapping[str, int]
) -> Picture:
    """A curve against k for each column, with its error if it has one and a ring at its choice."""
    with canvas(10, 3) as figure:
        row = figure.subplots(1, table.shape[1], sharex=True, squeeze=False)[0]
        for axes, (name, values) in zip(row, table.replace(np.inf, np.nan).items(), strict=True):
            axes.errorbar(
                table.index, values, errors.get(name), marker="o", markersize=4, color=INK
            )
            if picks.get(name) in table.index:
                ring = {"markersize": 15, "fillstyle": "none", "markeredgewidth": 2.5}
                axes.plot(picks[name], values[picks[name]], "o", color=colour(5), **ring)
            axes.set(title=str(name), xlabel="k")
            axes.margins(0.12)
            axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
            axes.grid(color=FAINT, linewidth=0.5)
    chosen = "".join(f" The {name} chooses {k}." for name, k in picks.items())
    return Picture(figure, f"Curves of {', '.join(map(str, table))} against k.{chosen}")


def cluster_bars(
    values: pd.Series,
    quantity: str,
    *,
    positions: np.ndarray | None = None,
    digits: int = 2,
    marks: Mapping[str, float] | None = None,
) -> Picture:
    """A bar for each row, in the colour of the cluster at that position (by default, its own)."""
    shown = values.iloc[:MOST_BARS].fillna(0)
    names = [short(name, LONGEST_NAME) for name in shown.index]
    texts = [f"{value:z,.{digits}f}" for value in shown]
    shades = [colour(at) for at in (range(len(shown)) if positions is None else positions)]
    with canvas(8, 1.2 + 0.32 * len(shown)) as figure:
        axes = figure.subplots()
        axes.barh(range(len(shown)), shown.to_numpy(), color=shades[: len(shown)])
        label_bars(axes, shown, texts, marks or {})
        axes.set_yticks(range(len(shown)), captions(shown.index, LONGEST_NAME))
        cut = f" (the first {len(shown)} of {len(values):,})" * (len(shown) < len(values))
        axes.set(xlabel=quantity + cut, ylabel=captions([values.index.name or ""], LONGEST_NAME)[0])
        axes.margins(x=0.15)
        axes.invert_yaxis()
        for name, value in (marks or {}).items():
            _rule(axes, value, name)
    each = listed(f"{name}: {text}" for name, text in zip(names, texts, strict=True))
    return Picture(figure, f"Bars of {quantity}. {each}.")


def as_image(picture: Picture) -> str:
    """An <img> that holds its own pixels, and so survives in an untrusted notebook."""
    data, metadata = picture._repr_mimebundle_()
    return (
        f'<img src="data:image/png;base64,{data["image/png"]}" '
        f'alt="{html.escape(picture.description)}" width="{metadata["image/png"]["width"]}" '
        'style="max-width:100%;height:auto">'
    )


def _two_tone(
    axes: Axes, values: np.ndarray, dark: np.ndarray, mark: float, names: list[str]
) -> None:
    edges = np.histogram_bin_edges(np.append(values, mark).round(9), bins=40)
    parts = [part.clip(edges[0], edges[-1]) for part in (values[~dark], values[dark])]
    axes.hist(parts, list(edges), stacked=True, color=[FAINT, NAVY], label=names)
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.figure.legend(loc="outside right center")


def _rule(axes: Axes, value: float, name: str) -> None:
    axes.axvline(value, color=colour(5), linestyle="--", linewidth=1.8, zorder=2)
    axes.text(value, 1.02, name, transform=axes.get_xaxis_transform(), ha="center", va="bottom")
