"""The lessons' figures. Each function returns a `Picture`, which a notebook displays."""

from courselib.plots.charts import bars, curves, histogram, panels
from courselib.plots.clusters import heatmap, scatter, silhouettes, tree
from courselib.plots.overlap import class_mix, pair_grid

__all__ = [
    "bars",
    "class_mix",
    "curves",
    "heatmap",
    "histogram",
    "pair_grid",
    "panels",
    "scatter",
    "silhouettes",
    "tree",
]
