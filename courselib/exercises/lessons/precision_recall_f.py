"""Lesson 6: precision, recall and the F-measure."""

from functools import partial

import pandas as pd

import courselib as cl
from courselib.exercises.calculation import Calculation
from courselib.exercises.cases import label_cases
from courselib.exercises.challenge import Challenge, Goal, cluster_count
from courselib.exercises.choice import Choice, direction, which
from courselib.exercises.function import Function
from courselib.exercises.slips import worked
from courselib.exercises.small_data import from_counts

d = cl.load_departments()


def my_f_measure(classes: pd.Series, clusters: pd.Series) -> float:
    counts = pd.crosstab(classes, clusters)  # a row per class, a column per cluster
    class_sizes = counts.sum(axis=1)
    precision = counts / counts.sum()
    recall = counts.div(class_sizes, axis=0)
    f = (2 * precision * recall / (precision + recall)).fillna(0)
    return (class_sizes * f.max(axis=1)).sum() / len(classes)


research = d.binary["research"]
diluted = research.mask(research.index.isin(["Art", "English", "Music"]), 1)
scores = pd.DataFrame(
    {
        measure.__name__: [measure(d.classes, c, positive="A") for c in (research, diluted)]
        for measure in (cl.precision, cl.recall)
    },
    index=["before", "after"],
)

EXERCISES = [
    Choice(
        outcome=which({name: direction(*scores[name]) == "falls" for name in scores}),
        experiment=[cl.show(scores)],
        replies={
            "recall": "Recall looks only at the A pages. Has any of them moved?",
            "both": "Three true negatives become false positives. Is FP in both formulas?",
            "neither": "Three B pages are now called A. Which of TP, FP, FN and TN counts them?",
        },
        hints=[
            "Which cell of the confusion matrix do the three pages leave, and which do they join?"
        ],
        moral="False positives cost precision, and recall cannot see them. Calling everything "
        "positive gives perfect recall.",
    ),
    Calculation(
        worked=worked(
            cl.precision(*from_counts({"mail": [27, 3], "spam": [8, 12]}), positive="spam")
        ),
        hints=[
            "Which cluster is labelled spam? Its messages are the predicted positives.",
            "Precision is the share of that cluster that really is spam.",
        ],
        moral="The rest of that cluster is real mail, lost in the spam folder.",
    ),
    Function(
        measure=cl.f_measure,
        model=my_f_measure,
        cases=label_cases(),
        hints=[
            "Start from counts = pd.crosstab(classes, clusters).",
            "P is counts / counts.sum(), and R is counts.div(counts.sum(axis=1), axis=0).",
            "Take the largest F in each row, and weight it by that class's share of the documents.",
        ],
    ),
    Challenge(
        documents=d.classes.index,
        goals=[
            cluster_count("exactly", 2),
            Goal(
                "accuracy",
                partial(cl.accuracy, d.classes),
                "at most",
                cl.accuracy(d.classes, [0] * 20),
            ),
            Goal(
                "F-measure",
                partial(cl.f_measure, d.classes),
                "above",
                cl.f_measure(d.classes, d.binary["hall"]),
            ),
        ],
        example=[1] + [2] * 19,
        idea="Put one A page on its own, and leave the other nineteen together.",
        hints=[
            "Nothing stops both classes from choosing the same cluster as their best.",
            "A very large cluster has a recall near 1 for every class.",
            "Accuracy stays at its lowest as long as neither cluster has more B than A.",
        ],
        moral="One huge cluster has a high recall for every class, and F rewards it. Compare an "
        "F-measure with that of a single cluster, not with 0.",
    ),
]
