"""Lesson 9: the measures on a real collection."""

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
from courselib.exercises.slips import Worked, worked
from courselib.views.formula import Math
from courselib.views.view import View

web = cl.load_web_collection()
topics, n = web.pages["topic"], len(web.pages)

halves = 2 * pd.factorize(topics)[0] + np.arange(n) % 2
halved = pd.Series(
    {m.__name__: m(topics, halves) for m in (cl.accuracy, cl.nmi, cl.adjusted_rand)},
    name="every topic halved",
)
has_widget = web.counts[:, [web.terms.get_loc("widget")]].toarray().ravel() > 0


def my_rand_by_chance(classes: pd.Series, clusters: pd.Series) -> float:
    from math import comb

    all_pairs = comb(len(classes), 2)
    p = sum(comb(size, 2) for size in classes.value_counts()) / all_pairs
    q = sum(comb(size, 2) for size in clusters.value_counts()) / all_pairs
    return p * q + (1 - p) * (1 - q)


def worked_rand_by_chance(classes: pd.Series, clusters: pd.Series) -> Worked:
    def agreeing(p: float, q: float) -> float:
        return p * q + (1 - p) * (1 - q)

    pairs = cl.pair_counts(classes, clusters)
    all_pairs = pairs.tp + pairs.fp + pairs.fn + pairs.tn
    in_class, in_cluster = pairs.tp + pairs.fn, pairs.tp + pairs.fp
    p, q = in_class / all_pairs, in_cluster / all_pairs
    working = View(
        Math(f"p = [{in_class} // {all_pairs}] and q = [{in_cluster} // {all_pairs}]"),
        Math(f"p q + (1 − p) (1 − q) = {agreeing(p, q):.6f}"),
    )
    shares = [labels.value_counts(normalize=True) for labels in (classes, clusters)]
    slips = {
        "That counts only the pairs that are together in both. Add those apart in both.": p * q,
        "That is the Rand index of these clusters, and not of shuffled ones.": (
            float(cl.rand(classes, clusters))
        ),
        "That pairs each document with itself too. Among n there are n (n − 1) / 2 pairs.": (
            agreeing(*((share**2).sum() for share in shares))
        ),
        "That takes p and q from the numbers of labels. Count the pairs, from the sizes.": (
            agreeing(1 / classes.nunique(), 1 / clusters.nunique())
        ),
    }
    return Worked(agreeing(p, q), working, slips)


EXERCISES = [
    Choice(
        outcome=halved.idxmin(),
        experiment=[cl.show(halved)],
        replies={
            "accuracy": "Does any of the twelve clusters mix two topics?",
            "nmi": "It does fall, as the clusters' entropy grows by a bit. Another falls further.",
        },
        hints=[
            "Every cluster is still pure.",
            "What share of the pairs that belong together are still together?",
        ],
        moral="Halving a cluster parts half of its pairs, but adds only one bit. The measures "
        "disagree most about how bad it is to have too many clusters.",
    ),
    Calculation(
        worked=worked(cl.recall(topics, has_widget, positive="tk")),
        hints=[
            "pd.crosstab(web.classes, has_widget) has a row per topic and a column per cluster.",
            "Recall stays within the row for tk: what share of those pages use the word?",
        ],
        moral="A telling word is precise, but many pages on the topic never use it. That is why "
        "we cluster on thousands of terms at once.",
    ),
    Challenge(
        documents=topics.index,
        goals=[
            cluster_count("at most", 100),
            Goal("NMI", partial(cl.nmi, topics), "above", 0.2),
            Goal("adjusted Rand index", partial(cl.adjusted_rand, topics), "below", 0.01),
        ],
        example=Random(0).choices(range(100), k=n),
        idea="Throw the pages into 100 clusters at random.",
        recipe="from random import Random\n\nRandom(0).choices(range(100), k=len(web.classes))",
        hints=[
            "Try random labels: np.random.default_rng(0).integers(k, size=len(web.classes)).",
            "In a cluster of three pages, chance alone leaves out most of the topics. Raise k.",
        ],
        moral="NMI rises with the number of clusters, even for random ones. Ask what shuffled "
        "labels score before you believe it.",
    ),
    Function(
        measure=worked_rand_by_chance,
        model=my_rand_by_chance,
        cases=label_cases(),
        hints=[
            "classes.value_counts() gives the sizes, and a class of n holds math.comb(n, 2) pairs.",
            "The Rand index also counts the pairs that are apart in both. How likely is that?",
        ],
        moral="The baseline depends only on the sizes. The more classes and clusters there are, "
        "the smaller p and q, and the nearer it comes to 1.",
    ),
]
