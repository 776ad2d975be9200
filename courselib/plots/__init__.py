"""The lessons' figures. Each function returns a `Picture`, which a notebook displays."""

from courselib.plots.agglomeration import tree
from courselib.plots.charts import bars, curves, histogram, panels, silhouettes
from courselib.plots.condensed import condensed_tree
from courselib.plots.hierarchy import dendrogram
from courselib.plots.overlap import class_mix, pair_grid
from courselib.plots.points import scatter
from courselib.plots.shading import heatmap
from courselib.plots.shapes import gallery

__all__ = [
    "bars",
    "class_mix",
    "condensed_tree",
    "curves",
    "dendrogram",
    "gallery",
    "heatmap",
    "histogram",
    "pair_grid",
    "panels",
    "scatter",
    "silhouettes",
    "tree",
]
