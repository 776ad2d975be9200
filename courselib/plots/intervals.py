"""The pictures of `difference` and `compare`."""

from collections.abc import Mapping
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from courselib.measures.catalogue import Measure
from courselib.plots.names import captions, short
from courselib.plots.picture import Picture, canvas, listed, roughly
from courselib.views.palette import AMBER, FAINT, INK, NAVY, RED, colour

MOST_ACROSS = 3


def difference_interval(
    draws: np.ndarray, observed: float, low: float, high: float, quantity: str
) -> Picture:
    """A histogram of how a difference varies, under its interval."""
    edges = np.histogram_bin_edges(np.append(draws, [0, low, high]).round(9), bins=40)
    with canvas(9, 3.2) as figure:
        axes = figure.subplots()
        counts, *_ = axes.hist(draws.clip(edges[0], edges[-1]), list(edges), color=FAINT)
        height = 1.15 * np.max(counts)
        axes.plot([low, high], [height] * 2, "|-", color=NAVY, ms=12, label="95% interval")
        axes.plot(observed, height, "o", color=AMBER, mec=INK, ms=11, label="observed")
        axes.axvline(0, color=RED, linestyle="--", linewidth=1.8, label="no difference")
        axes.set(xlabel=quantity, ylabel="draws", ylim=(0, 1.12 * height))
        axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
        figure.legend(loc="outside right center")
    return Picture(
        figure,
        f"Histogram of {len(draws):,} draws of {quantity}. The 95% interval runs from {low:z.3f} "
        f"to {high:z.3f}, and a line marks 0.",
    )


def method_intervals(
    table: pd.DataFrame, scores: pd.DataFrame, measures: Mapping[str, Measure]
) -> Picture:
    """A panel for each measure. A method has a dot for each round, over its mean and interval."""
    methods, said = table.index.unique("method"), []
    down = ceil(len(measures) / MOST_ACROSS)
    across = ceil(len(measures) / down)
    with canvas(min(4.5 + 2.5 * across, 11), down * (1.2 + 0.5 * len(methods)) + 0.3) as figure:
        panels = figure.subplots(down, across, sharey=True, squeeze=False).ravel()
        for axes, (name, measure) in zip(panels, measures.items(), strict=False):
            for row, method in enumerate(methods):
                mean, low, high = table.loc[(method, name), ["mean", "low", "high"]]
                rounds = scores[method, name]
                heights = row - np.linspace(0.15, 0.35, len(rounds))
                axes.plot(rounds, heights, ".", color=colour(row), alpha=0.7, markersize=5)
                axes.plot([low, high], [row, row], "|-", color=INK, markersize=9)
                axes.plot(mean, row, "o", color=colour(row), markersize=10, markeredgecolor=INK)
                said.append(
                    f"{measure.title} of {short(method)}: {roughly(mean)}, from {roughly(low)} "
                    f"to {roughly(high)}"
                )
            better = "higher" if measure.higher_is_better else "lower"
            axes.set_xlabel(f"{measure.title}\n({better} is better)", fontsize=12)
            axes.set_yticks(range(len(methods)), captions(methods))
            axes.set_ylim(len(methods) - 0.5, -0.6)
            axes.xaxis.set_major_locator(MaxNLocator(4))
            axes.grid(axis="x", color=FAINT, linewidth=0.5)
        for spare in panels[len(measures) :]:
            spare.remove()
        figure.suptitle("Means with 95% intervals; each small dot is one round", fontsize=13)
    return Picture(figure, f"Each method's mean score, with its 95% interval. {listed(said)}.")
