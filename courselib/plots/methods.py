"""The picture of `compare`."""

from collections.abc import Mapping
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from courselib.measures.catalogue import Measure
from courselib.plots.picture import Picture, canvas, listed, roughly, short
from courselib.views.palette import FAINT, INK, colour

MOST_ACROSS = 3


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
            axes.set_yticks(range(len(methods)), [short(method) for method in methods])
            axes.set_ylim(len(methods) - 0.5, -0.6)
            axes.xaxis.set_major_locator(MaxNLocator(4))
            axes.grid(axis="x", color=FAINT, linewidth=0.5)
        for spare in panels[len(measures) :]:
            spare.remove()
        figure.suptitle("Means with 95% intervals; each small dot is one round", fontsize=13)
    return Picture(figure, f"Each method's mean score, with its 95% interval. {listed(said)}.")
