"""Axes for points whose shape matters."""

import numpy as np

from courselib.widgets.toolkit.drawing import Axes


def axes_round(points: np.ndarray, width: int, height: int) -> Axes:
    """They hold all the points, with the same unit in both directions."""
    low, high = points.min(axis=0), points.max(axis=0)
    unit = 1.08 * max((high - low) / (width, height)) or 1
    half = unit * np.array([width, height]) / 2
    xs, ys = zip((low + high) / 2 - half, (low + high) / 2 + half, strict=True)
    return Axes(width, height, xs, ys, left=0, right=0, top=0, bottom=0)
