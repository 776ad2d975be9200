"""What will a picture's scores be? The wrong options are the scores of other pictures."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

import courselib as cl
from courselib.instructor.papers.question import Question, choice
from courselib.instructor.papers.understanding import drawing
from courselib.views.palette import INK, MIST
from courselib.views.view import View

SHUFFLES = 199


class ScoredScene(NamedTuple):
    reason: str
    points: np.ndarray
    clusters: np.ndarray
    classes: np.ndarray | None = None


@dataclass
class Scenes:
    topic: str
    text: str
    draw: Callable[[np.random.Generator], list[ScoredScene]]
    scores: Callable[[ScoredScene], dict[str, float]]

    def __call__(self, dice: Random) -> Question:
        scenes = self.draw(drawing.generator(dice))
        dice.shuffle(scenes)
        options = [self._said(each) for each in scenes]
        at = dice.randrange(len(scenes))
        reason, points, clusters, classes = scenes[at]
        panels = ({} if classes is None else {"classes": classes}) | {"clusters": clusters}
        return choice(
            f"What will it score? {self.topic}",
            f"{self.text} Which scores are nearest to the true ones?",
            options,
            options[at],
            View(reason),
            picture=drawing.scatter(points, panels),
        )

    def _said(self, scene: ScoredScene) -> str:
        scores = self.scores(scene).items()
        return ", and ".join(f"{name} {round(score, 1) + 0:.1f}" for name, score in scores)


def _with_classes(random: np.random.Generator) -> list[ScoredScene]:
    points, sides = drawing.two_normals(random, apart=10)
    upper = points[:, 1] > 0
    circles, rings = drawing.rings(random)
    return [
        ScoredScene("The clusters are compact, far apart, and the classes.", points, sides, sides),
        ScoredScene(
            "The clusters are far apart, but cut across the classes.", points, sides, upper
        ),
        ScoredScene("The clusters are neither apart nor the classes.", points, upper, sides),
        ScoredScene(
            "The clusters are the classes, but they are not compact.", circles, rings, rings
        ),
    ]


def _shapes(random: np.random.Generator) -> list[ScoredScene]:
    points, sides = drawing.two_normals(random, apart=12)
    circles, rings = drawing.rings(random)
    one, _ = drawing.two_normals(random, apart=0)
    while cl.dbcv(one, one[:, 0] > 0) > -0.2:  # by chance there may be space along the cut
        one, _ = drawing.two_normals(random, apart=0)
    return [
        ScoredScene("The clusters are compact, with empty space between them.", points, sides),
        ScoredScene(
            "Each ring is joined up and apart from the other, but not compact.", circles, rings
        ),
        ScoredScene("The halves are fairly compact, but no space parts them.", one, one[:, 0] > 0),
        ScoredScene("The clusters are mixed together, so neither measure is pleased.", one, sides),
    ]


BESIDE_CLASSES = Scenes(
    "Silhouette and adjusted Rand index",
    "The same points are marked by class on the left, and by cluster on the right.",
    _with_classes,
    lambda scene: {
        "Silhouette": float(cl.silhouette(scene.points, scene.clusters)),
        "adjusted Rand index": float(cl.adjusted_rand(np.asarray(scene.classes), scene.clusters)),
    },
)
OF_SHAPES = Scenes(
    "Silhouette and DBCV",
    "The points are marked by cluster.",
    _shapes,
    lambda scene: {
        "Silhouette": float(cl.silhouette(scene.points, scene.clusters)),
        "DBCV": float(cl.dbcv(scene.points, scene.clusters)),
    },
)


def p_value(dice: Random) -> Question:
    shuffled = np.sort(drawing.generator(dice).normal(dice.uniform(0.3, 0.6), 0.04, SHUFFLES))
    scores = [shuffled[-1] + 0.03, *shuffled[[-dice.randint(30, 40), -dice.randint(95, 105), 15]]]
    options = [f"p = {(1 + (shuffled >= each).sum()) / (1 + SHUFFLES):.3f}" for each in scores]
    at = dice.randrange(len(scores))
    figure = Figure(figsize=(4.5, 2), layout="constrained")
    axes = figure.add_subplot()
    axes.hist(shuffled, bins=20, color=MIST)
    axes.axvline(scores[at], color=INK, linewidth=2)
    axes.set(xlabel="F-measure", ylabel="shuffles")
    return choice(
        "What will it score? A permutation test",
        f"The bars are the F-measures of {SHUFFLES} shuffles of a clustering's labels, and the "
        "line is that of the clustering itself. Which is its p-value?",
        options,
        options[at],
        View(
            f"{(shuffled >= scores[at]).sum()} shuffles score at least as well, on or to the right "
            f"of the line. The clustering counts as one more, out of {SHUFFLES + 1}."
        ),
        picture=drawing.as_picture(figure, "A histogram, with an upright line."),
    )
