"""The lessons' figures. Each function returns a `Picture`, which a notebook displays."""

from courselib.plots.charts import bars, curves, histogram, panels, silhouettes
from courselib.plots.dendrogram import tree
from courselib.plots.overlap import class_mix, pair_grid
from courselib.plots.points import scatter
from courselib.plots.shading import heatmap
from courselib.plots.shapes import gallery

__all__ = [
    "bars",
    "class_mix",
    "curves",
    "gallery",
    "heatmap",
    "histogram",
    "pair_grid",
    "panels",
    "scatter",
    "silhouettes",
    "tree",
]
