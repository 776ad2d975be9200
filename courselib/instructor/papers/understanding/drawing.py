"""Points to look at, and pictures of them that survive a black-and-white printer."""

import io
from random import Random
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from courselib.instructor.papers.question import Illustration
from courselib.views.palette import AMBER, BLUE

Scene = tuple[np.ndarray, np.ndarray]  # points, and which of two groups each is in
HALF = 40


def two_normals(random: np.random.Generator, apart: float) -> Scene:
    groups = np.repeat([0, 1], HALF)
    return random.normal(size=(2 * HALF, 2)).clip(-2.5, 2.5) + np.outer(groups, [apart, 0]), groups


def rings(random: np.random.Generator) -> Scene:
    groups = np.repeat([0, 1], HALF)
    angles = np.linspace(0, 4 * np.pi, 2 * HALF, endpoint=False) + random.normal(0, 0.03, 2 * HALF)
    radii = 1 + 1.5 * groups + random.normal(0, 0.04, 2 * HALF)
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)]), groups


def generator(dice: Random) -> np.random.Generator:
    return np.random.default_rng(dice.getrandbits(64))


def scatter(points: np.ndarray, panels: dict[str, Any]) -> Illustration:
    """The same points in each panel, marked by that panel's two labels."""
    figure = Figure(figsize=(3 * len(panels), 2.2), layout="constrained")
    for at, (title, labels) in enumerate(panels.items(), start=1):
        axes = figure.add_subplot(1, len(panels), at)
        first = np.asarray(labels) == np.asarray(labels)[0]
        x, y = points.T
        axes.scatter(x[first], y[first], s=14, color=BLUE)
        axes.scatter(x[~first], y[~first], s=18, marker="^", facecolor="none", edgecolor=AMBER)
        axes.set(title=title, xticks=[], yticks=[])
        axes.set_aspect("equal", adjustable="datalim")
    return as_picture(figure, f"Points, marked with dots and triangles: {' and '.join(panels)}.")


def as_picture(figure: Figure, description: str) -> Illustration:
    content = io.BytesIO()
    figure.savefig(content, format="png", dpi=150, metadata={"Software": None})
    return Illustration(content.getvalue(), description)
