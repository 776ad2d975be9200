"""Lesson 11: p-values, valleys and stability."""

from functools import partial

import numpy as np
import pandas as pd

import courselib as cl
from courselib.exercises.calculation import Calculation
from courselib.exercises.challenge import Challenge, Goal, cluster_count
from courselib.exercises.choice import Choice, direction
from courselib.exercises.slips import Worked
from courselib.validation.valleys import Valley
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

observed, shuffles = 0.72, np.array([0.95, 0.88, 0.72, 0.99, 0.91, 0.65, 0.97, 0.88, 0.93])
as_good, rounds = int((shuffles <= observed).sum()), len(shuffles)
p_value = (as_good + 1) / (rounds + 1)

valley = Valley(0, 1, here=45, between=8, there=28)

old, left_out, new = set("abcdef"), set("ef"), set("abcghij")
both, either = len((old - left_out) & new), len((old - left_out) | new)

incomes = [10, 11, 13, 16, 20, 25, 32, 41, 53, 70, 95, 130]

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
        worked=Worked(
            p_value,
            View(
                f"Lower is better and a tie counts, so {as_good} of {rounds} shuffles are as good.",
                Math(f"p = [{as_good} + 1 // {rounds} + 1] = {p_value}"),
            ),
            {
                "The real labels count as one more round, above and below.": as_good / rounds,
                "A shuffle that ties with the real score counts as being as good.": (
                    ((shuffles < observed).sum() + 1) / (rounds + 1)
                ),
                "That counts the higher entropies, but lower is better.": (
                    ((shuffles >= observed).sum() + 1) / (rounds + 1)
                ),
            },
        ),
        hints=[
            "Which shuffles are at least as good? For entropy, lower is better.",
            "Add 1 to that count, and 1 to the number of shuffles.",
        ],
        moral="With nine shuffles p can never be below 0.1. It takes 19 to reach 0.05.",
    ),
    Calculation(
        worked=Worked(
            valley.depth,
            View(
                f"The peak is the lower of {valley.here} and {valley.there}.",
                Math(f"depth = [28 - 8 // √(28 + 8)] = {valley.depth:.4f}"),
            ),
            {
                "That uses the higher peak. A slope down from it is no valley.": (
                    valley._replace(there=valley.here).depth
                ),
                "Divide by the square root of the sum, not by the sum.": (28 - 8) / (28 + 8),
            },
        ),
        hints=[
            "The peak is the lower of the two outer counts.",
            "Divide peak − middle by the square root of peak + middle.",
        ],
        moral="With the higher peak, every skewed cloud would seem to have a valley.",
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
]
