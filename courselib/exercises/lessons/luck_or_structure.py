"""Lesson 11: p-values, the cluster index and stability."""

from functools import partial
from random import Random

import numpy as np
import pandas as pd

import courselib as cl
from courselib.exercises.calculation import Calculation
from courselib.exercises.cases import SIZES
from courselib.exercises.challenge import Challenge, Goal, cluster_count
from courselib.exercises.choice import Choice, direction
from courselib.exercises.function import Function
from courselib.exercises.slips import Worked
from courselib.validation.finding import ChanceTest
from courselib.views.formula import Math
from courselib.views.view import View

d = cl.load_departments()
once, five_times = (
    cl.shuffle_test(
        np.repeat(d.classes.to_numpy(), copies),
        np.repeat(d.binary["offers"].to_numpy(), copies),
        cl.entropy,
        rounds=499,
    )
    for copies in (1, 5)
)


six, halves = [0, 2, 4, 10, 12, 14], [1, 1, 1, 2, 2, 2]
together, apart = float(cl.sse(six, [1] * 6)), float(cl.sse(six, halves))

old, left_out, new = set("abcdef"), set("ef"), set("abcghij")
both, either = len((old - left_out) & new), len((old - left_out) | new)

incomes = [10, 11, 13, 16, 20, 25, 32, 41, 53, 70, 95, 130]

dice = Random(0)


def my_p_value(observed: float, by_luck: list[float]) -> float:
    as_good = 0
    for score in by_luck:
        if score >= observed:
            as_good += 1
    return (as_good + 1) / (len(by_luck) + 1)


def worked_p_value(observed: float, by_luck: list[float], higher: bool = True) -> Worked:
    test, reversed_ = (ChanceTest(observed, by_luck, [], way) for way in (higher, not higher))
    better, worse = ("higher", "lower") if higher else ("lower", "higher")
    working = View(
        f"{better.capitalize()} is better and a tie counts, so {test.as_good} of {test.rounds} "
        "rounds are as good.",
        Math(test.p_formula()),
    )
    slips = {
        "The real labels count as one more round, above and below.": test.as_good / test.rounds,
        "A round that ties with the real score counts as being as good.": (
            (test.as_good - by_luck.count(observed) + 1) / (test.rounds + 1)
        ),
        f"That counts the {worse} scores, but {better} is better.": reversed_.p_value,
    }
    return Worked(test.p_value, working, slips)


EXERCISES = [
    Choice(
        outcome=direction(once.p_value, five_times.p_value),
        experiment=[f"20 pages: {once}", f"100 pages: {five_times}"],
        replies={
            "same": "The real score is the same. Are the shuffled scores?",
            "rises": "Is a lopsided deal more likely among 100 pages than among 20, or less?",
        },
        hints=[
            "Seven heads in ten tosses is nothing unusual. What about 35 in 50?",
            "With more pages, each shuffled cluster is closer to the overall mix.",
        ],
        moral="A p-value measures the evidence, not the quality: with enough rows, a feeble "
        "clustering passes. And copies are no new evidence, so remove duplicates before you test.",
    ),
    Calculation(
        worked=worked_p_value(
            0.72, [0.95, 0.88, 0.72, 0.99, 0.91, 0.65, 0.97, 0.88, 0.93], higher=False
        ),
        hints=[
            "Which shuffles are at least as good? For entropy, lower is better.",
            "Add 1 to that count, and 1 to the number of shuffles.",
        ],
        moral="With nine shuffles p can never be below 0.1. It takes 19 to reach 0.05.",
    ),
    Calculation(
        worked=Worked(
            apart / together,
            View(
                "The two clusters have their means at 2 and 12, and all six values theirs at 7.",
                Math(f"cluster index = [{apart:g} // {together:g}] = {apart / together:.4f}"),
            ),
            {
                "That is the share of the SSE that the cut removes. Give the share that remains.": (
                    1 - apart / together
                ),
                "That has the SSE of only one of the two clusters.": apart / 2 / together,
                "That is upside down: the SSE of two clusters goes on top.": together / apart,
            },
        ),
        hints=[
            "Find the SSE about the mean of all six, and then about each cluster's own mean.",
            "Divide the SSE of the two clusters by that of the one.",
        ],
        moral="A low index proves nothing alone: cutting one normal column in two already leaves "
        "only about a third of its SSE. That is why SigClust ranks it among reference sets.",
    ),
    Calculation(
        worked=Worked(
            both / either,
            View(
                "In the sample, the cluster is a, b, c and d. Its best match shares a, b and c.",
                Math(f"Jaccard = [rows in both // rows in either] = [{both} // {either}]"),
            ),
            {
                "e and f were not in the sample, so they cannot count against the cluster.": (
                    both / len(old | new)
                ),
                "That divides by the old cluster alone. Divide by the rows in either.": (
                    both / len(old - left_out)
                ),
                "That divides by the new cluster alone. Divide by the rows in either.": (
                    both / len(new)
                ),
            },
        ),
        hints=[
            "First strike out the pages that are not in the sample.",
            "For each new cluster, count the pages in both and the pages in either.",
        ],
        moral="Most of the cluster stayed together, but it was swallowed by a larger one. Jaccard "
        "charges for that, as it does for a split.",
    ),
    Challenge(
        documents=pd.RangeIndex(len(incomes)),
        goals=[
            cluster_count("exactly", 2),
            Goal("smallest cluster", lambda clusters: clusters.sizes.min(), "at least", 3),
            Goal("silhouette", partial(cl.silhouette, incomes), "above", 0.6),
        ],
        example=[1] * 9 + [2] * 3,
        idea="Cut off the three largest.",
        hints=["Cut the list at one place.", "Most points should be far from the other cluster."],
        moral="Rules of thumb call a silhouette above 0.5 good, but a long tail is enough to earn "
        "one. Look for a valley.",
    ),
    Function(
        measure=worked_p_value,
        model=my_p_value,
        cases=[
            {"observed": dice.randrange(1, 5), "by_luck": dice.choices(range(6), k=size)}
            for size in SIZES
        ],
        hints=[
            "Loop over by_luck, and count the scores that are at least the observed one.",
            "The real score counts as one more round, above and below.",
        ],
        moral="Every p-value here ends with this line. Only the null hypothesis differs.",
    ),
]
