"""Lesson 5: accuracy."""

from functools import partial
from random import Random

import numpy as np
import pandas as pd

import courselib as cl
from courselib.exercises.calculation import Calculation
from courselib.exercises.cases import label_cases
from courselib.exercises.challenge import Challenge, Goal, cluster_count
from courselib.exercises.choice import Choice
from courselib.exercises.function import Function
from courselib.exercises.slips import worked
from courselib.exercises.small_data import from_counts

d = cl.load_departments()


def my_accuracy(classes: pd.Series, clusters: pd.Series) -> float:
    counts = pd.crosstab(classes, clusters)  # a row per class, a column per cluster
    return counts.max().sum() / len(classes)


tossed = cl.accuracy(["English"] * 900 + ["Welsh"] * 100, Random(0).choices([1, 2], k=1000))
counts = {"news": [0, 6, 5], "shop": [3, 4, 0], "sport": [1, 1, 3]}
place_in_class = d.classes.groupby(d.classes).cumcount()

EXERCISES = [
    Choice(
        outcome=round(tossed, 1),
        experiment=[cl.explain(tossed)],
        replies={
            0.1: "Which language is the majority in each of the two clusters?",
            0.5: "That would hold if one cluster had to be labelled Welsh. Does it?",
        },
        hints=["Each cluster gets about 450 English pages and 50 Welsh ones. Label them."],
        moral="Accuracy never falls below the share of the largest class. Report that share "
        "beside it.",
    ),
    Calculation(
        worked=worked(cl.accuracy(*from_counts(counts))),
        hints=[
            "Go down each column, and find its largest count. Two clusters may take one class.",
            "Add those three counts, and divide by the number of pages.",
        ],
    ),
    Function(
        measure=cl.accuracy,
        model=my_accuracy,
        cases=label_cases(),
        hints=[
            "pd.crosstab(classes, clusters) counts the documents of each class in each cluster.",
            "You do not need the majority's name, only its size: the largest count in a column.",
        ],
    ),
    Challenge(
        documents=d.classes.index,
        goals=[
            cluster_count("at most", 5),
            Goal("majority accuracy", partial(cl.accuracy, d.classes), "exactly", 1),
            Goal(
                "one-to-one accuracy",
                partial(cl.accuracy, d.classes, matching="one-to-one"),
                "below",
                0.5,
            ),
        ],
        example=np.where(d.classes == "A", place_in_class % 2, 2 + place_in_class % 3).tolist(),
        idea="Cut A into 6 and 5 pages, and B into three threes. One-to-one matching can keep "
        "only the largest piece of each: 6 + 3 pages.",
        hints=[
            "For an accuracy of 1, no cluster may mix A with B.",
            "One-to-one matching keeps one cluster per class. Make even the largest ones small.",
            "Cut one class in two and the other in three, as evenly as you can.",
        ],
        moral="Majority labels never charge for cutting a class into pieces. One-to-one "
        "matching does.",
    ),
]
