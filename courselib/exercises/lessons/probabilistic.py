"""Lesson 3: category utility."""

from functools import partial

import pandas as pd

import courselib as cl
from courselib.exercises.calculation import Calculation
from courselib.exercises.cases import table_cases
from courselib.exercises.challenge import Challenge, Goal
from courselib.exercises.choice import Choice, direction
from courselib.exercises.function import Function
from courselib.exercises.slips import worked
from courselib.exercises.small_data import documents

d = cl.load_departments()


def my_category_utility(data: pd.DataFrame, clusters: pd.Series) -> float:
    def right_guesses(pages: pd.DataFrame) -> float:
        return sum((pages[a].value_counts(normalize=True) ** 2).sum() for a in pages)

    gains = [
        len(members) / len(data) * (right_guesses(members) - right_guesses(data))
        for _, members in data.groupby(clusters)
    ]
    return sum(gains) / len(gains)


before = cl.category_utility(d.binary, d.classes)
after = cl.category_utility(d.binary.assign(university=1), d.classes)
exam_and_lab = documents(exam=[1, 1, 1, 1, 0, 0], lab=[1, 1, 1, 0, 0, 0])
six_pages = pd.DataFrame([[1, 1, 0, 0]] * 2 + [[0, 0, 1, 1]] * 2 + [[1, 0, 0, 0]] * 2)
kinds = [1, 1, 2, 2, 3, 3]

EXERCISES = [
    Choice(
        outcome=direction(before, after),
        experiment=[f"With six terms it is {before:.6f}, and with seven {after:.6f}."],
        replies={
            "rises": "You will always guess the new term right. Do you need the cluster for that?",
            "falls": "The sum is divided by the number of clusters, not the number of terms.",
        },
        hints=["What is P(university = 1) within a cluster? And in the whole collection?"],
        moral="The new term gains 1² − 1² in each cluster. Category utility pays only for what "
        "the clusters add to your guesses.",
    ),
    Calculation(
        worked=worked(cl.category_utility(exam_and_lab, [1, 1, 1, 1, 2, 2]), exam_and_lab),
        hints=[
            "Start without clusters: add P(a = v)² over both values of both attributes.",
            "Do the same within each cluster. In cluster 1 it is 1² + 0² + (3/4)² + (1/4)².",
            "Subtract the first sum from each, weight by 4/6 and 2/6, add, and divide by k.",
        ],
    ),
    Function(
        measure=cl.category_utility,
        model=my_category_utility,
        cases=table_cases([0, 1, 1, 0, 2, 2]),
        hints=[
            "data[a].value_counts(normalize=True) gives P(a = v) for every value v.",
            "Write a helper that adds the squares of those over all the columns of a table. "
            "It serves for the whole table and for one cluster.",
            "Loop over data.groupby(clusters). Weight each gain by size, and divide by k.",
        ],
    ),
    Challenge(
        documents=six_pages.index,
        goals=[
            Goal(
                "category utility",
                partial(cl.category_utility, six_pages),
                "above",
                cl.category_utility(six_pages, kinds),
            )
        ],
        example=[1, 1, 2, 2, 1, 1],
        idea="Merge the two kinds that differ only in research.",
        hints=[
            "No clustering can guess better. What else is in the formula?",
            "Dividing by 2 instead of 3 is worth a small loss. Which merge loses least?",
        ],
        moral="The division by k is a blunt penalty. It can merge groups that are really distinct.",
    ),
]
