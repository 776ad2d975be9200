"""The course's instruments. Make one the last line of a cell, and it comes to life.

Each is an immutable state, whose `on_…` methods are its controls and whose `view` draws it as
HTML. All the arithmetic is done here in Python; the browser only reports what the hand does.
"""

from courselib.widgets.board.widget import ClusterBoard
from courselib.widgets.cost_matrix import CostMatrix
from courselib.widgets.dendrogram_cutter import DendrogramCutter
from courselib.widgets.entropy_curve import EntropyCurve
from courselib.widgets.k_means_stepper import KMeansStepper
from courselib.widgets.method_picker import MethodPicker
from courselib.widgets.perplexity_slider import PerplexitySlider
from courselib.widgets.point_plane import PointPlane
from courselib.widgets.rule_builder import RuleBuilder
from courselib.widgets.tree_cutter import TreeCutter
from courselib.widgets.two_clouds import TwoClouds

__all__ = [
    "ClusterBoard",
    "CostMatrix",
    "DendrogramCutter",
    "EntropyCurve",
    "KMeansStepper",
    "MethodPicker",
    "PerplexitySlider",
    "PointPlane",
    "RuleBuilder",
    "TreeCutter",
    "TwoClouds",
]
