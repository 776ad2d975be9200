"""Lesson 7: entropy."""

from functools import partial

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


def my_entropy(classes: pd.Series, clusters: pd.Series) -> float:
    total = 0.0
    for _, members in classes.groupby(clusters):
        shares = members.value_counts(normalize=True)  # only the classes that occur: no log of 0
        total += len(members) / len(classes) * -(shares * np.log2(shares)).sum()
    return total


mixes = from_counts({"A": [50, 18, 4], "B": [50, 1, 1], "C": [0, 1, 1]}, "pqr")
bits = pd.Series(cl.entropy(*mixes).working.per_cluster, list("pqr"), name="entropy")
counts = {"news": [2, 3, 0], "shop": [2, 1, 3], "sport": [4, 0, 0]}
offers, four_of_a = d.binary["offers"], d.classes.index[d.classes == "A"][:4]

EXERCISES = [
    Choice(
        outcome=bits.idxmax(),
        experiment=[cl.show(bits)],
        replies={
            "p": "Half and half is the worst mix of two classes, at 1 bit. Three can do worse.",
            "q": "It has three classes, but how often would a guess of A be wrong?",
        },
        hints=[
            "Only the shares matter, not the size of the cluster.",
            "Cluster p costs one yes-or-no question. Where would you often need a second?",
        ],
        moral="Cluster r has a clearer majority than p, and still the higher entropy. Accuracy "
        "looks at the largest class; entropy looks at them all.",
    ),
    Calculation(
        worked=worked(cl.entropy(*from_counts(counts))),
        hints=[
            "Turn each column into shares. For cluster 1 they are 1/4, 1/4 and 1/2.",
            "A cluster's entropy is −Σ p log₂ p, and a share of 0 adds nothing.",
            "Weight the three entropies by 8/15, 4/15 and 3/15.",
        ],
    ),
    Function(
        measure=cl.entropy,
        model=my_entropy,
        cases=label_cases(),
        hints=[
            "for label, members in classes.groupby(clusters) gives the classes in one cluster.",
            "members.value_counts(normalize=True) gives their shares, and leaves out the zeros.",
            "Use np.log2, and weight each cluster by len(members) / len(classes).",
        ],
    ),
    Challenge(
        documents=d.classes.index,
        goals=[
            cluster_count("exactly", 2),
            Goal(
                "accuracy", partial(cl.accuracy, d.classes), "below", cl.accuracy(d.classes, offers)
            ),
            Goal("entropy", partial(cl.entropy, d.classes), "below", cl.entropy(d.classes, offers)),
        ],
        example=np.where(d.classes.index.isin(four_of_a), 1, 2).tolist(),
        idea="Put four A pages in a cluster of their own, and leave the rest mixed.",
        hints=[
            "The entropy curve is flat on top: a 70:30 cluster is hardly better than a 50:50 one.",
            "It is steep at the ends. What does one small, pure cluster do to the total?",
        ],
        moral="Entropy pays well for a pure cluster, and hardly tells a poor mix from a hopeless "
        "one. If what you care about is the number of mistakes, count those.",
    ),
]
