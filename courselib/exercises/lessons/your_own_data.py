"""Lesson 10: units, noise labels and columns that should not be scored."""

from functools import partial

import numpy as np
import pandas as pd

import courselib as cl
from courselib.exercises.calculation import Calculation
from courselib.exercises.cases import label_cases
from courselib.exercises.challenge import Challenge, Goal, cluster_count
from courselib.exercises.choice import Choice, direction
from courselib.exercises.function import Function
from courselib.exercises.slips import Worked
from courselib.labels import NOISE
from courselib.views.formula import Math
from courselib.views.view import View

penguins = cl.read_table(cl.example_path("penguins.csv")).dropna(subset="body_mass_g")
in_grams = penguins[["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]]
before = cl.silhouette(in_grams, penguins["species"])
after = cl.silhouette(in_grams / [1, 1, 1, 1000], penguins["species"])

readings = np.array([2, 3, 5, 40, 14, 15, 18, -20])
found = np.array([0, 0, 0, -1, 1, 1, 1, -1])
without_noise = cl.silhouette(readings[found >= 0], found[found >= 0])
with_noise: dict[str, float] = {
    "That scores the noise as a third cluster: to a measure, −1 is a label like any other.": (
        cl.silhouette(readings, found)
    ),
}

birds = pd.DataFrame(
    {
        "ring": [101, 902, 103, 904, 905, 106, 907, 108],
        "bill": [38, 39, 37, 40, 47, 49, 48, 46],
        "flipper": [188, 190, 186, 191, 215, 218, 216, 214],
    }
)
bird_species = ["Adelie"] * 4 + ["Gentoo"] * 4


def my_strict_accuracy(classes: pd.Series, clusters: pd.Series) -> float:
    right = 0
    for cluster in set(clusters):
        if cluster != -1:
            right += classes[clusters == cluster].value_counts().max()
    return right / len(classes)


def worked_strict_accuracy(classes: pd.Series, clusters: pd.Series) -> Worked:
    placed = clusters != NOISE
    of_placed = float(cl.accuracy(classes[placed], clusters[placed]))
    right, n = round(of_placed * placed.sum()), len(classes)
    working = View(
        f"Of the {placed.sum()} rows in a cluster, {right} are of its majority class.",
        Math(f"accuracy = [{right} // {n}] = {right / n:.6f}"),
    )
    slips = {
        "That takes the noise for one more cluster. None of its rows is right.": (
            float(cl.accuracy(classes, clusters))
        ),
        "That leaves the noise out altogether. Divide by the number of all the rows.": of_placed,
    }
    return Worked(right / n, working, slips)


def with_noise_rows(classes: pd.Series, clusters: pd.Series) -> dict[str, pd.Series]:
    """Every third row is declined, from the second on."""
    numbered = pd.Series(pd.factorize(clusters)[0])
    return {"classes": classes, "clusters": numbered.mask(numbered.index % 3 == 1, NOISE)}


EXERCISES = [
    Choice(
        outcome=direction(before, after),
        experiment=[f"In grams the silhouette is {before:.3f}, and in kilograms {after:.3f}."],
        replies={
            "falls": "In grams, mass drowns the rest. Does mass alone tell three species apart?",
            "same": "That holds if every column is rescaled alike. Here only one is.",
        },
        hints=[
            "Two penguins differ by hundreds of grams, but by only a few millimetres.",
            "Adelie and Chinstrap penguins weigh much the same. Their bills differ.",
        ],
        moral="The birds and the clusters are the same; only a unit has changed. Decide how to "
        "scale your columns before you look at any score.",
    ),
    Calculation(
        worked=Worked(without_noise, cl.explain(without_noise), with_noise),
        hints=[
            "The noise points are not a cluster, but cl.silhouette cannot know that.",
            "Make the mask found != -1, and apply it to both arrays.",
        ],
        moral="Say how many points you left out. A method can raise its silhouette just by "
        "calling every awkward point noise.",
    ),
    Challenge(
        documents=birds.index,
        goals=[
            cluster_count("exactly", 2),
            Goal(
                "silhouette",
                partial(cl.silhouette, birds),
                "above",
                cl.silhouette(birds, bird_species),
            ),
            Goal("accuracy", partial(cl.accuracy, bird_species), "exactly", 0.5),
        ],
        example=np.where(birds["ring"] < 500, 1, 2).tolist(),
        idea="Split the birds by their ring numbers.",
        hints=["Which column has the largest differences?", "Does that column measure the bird?"],
        moral="A ring number is a name that happens to be written in digits, and here it decides "
        "every distance. Leave such columns out before you score anything.",
    ),
    Function(
        measure=worked_strict_accuracy,
        model=my_strict_accuracy,
        cases=[with_noise_rows(**case) for case in label_cases()],
        hints=[
            "Loop over set(clusters), and skip -1.",
            "classes[clusters == cluster].value_counts().max() is a cluster's majority.",
        ],
        moral="Now declining a row can never raise the score, so methods with and without noise "
        "can be compared.",
    ),
]
