"""Lesson 2: the sum of squared errors."""

from functools import partial

import pandas as pd

import courselib as cl
from courselib.exercises.calculation import Calculation
from courselib.exercises.cases import table_cases
from courselib.exercises.challenge import Challenge, Goal, cluster_count
from courselib.exercises.choice import Choice, direction, which
from courselib.exercises.function import Function
from courselib.exercises.slips import worked
from courselib.exercises.small_data import documents

d = cl.load_departments()


def my_sse(data: pd.DataFrame, clusters: pd.Series) -> float:
    total = 0.0
    for _, members in data.groupby(clusters):
        errors = members - members.mean()
        total += (errors**2).to_numpy().sum()
    return total


scaled = pd.DataFrame(
    [
        [cl.sse(data, d.classes), cl.centroid_similarity(data, d.classes)]
        for data in (d.tfidf, 10 * d.tfidf)
    ],
    index=["as they are", "times 10"],
    columns=["sse", "centroid similarity"],
)
five_points = documents(x=[0, 4, 2, 7, 9], y=[0, 0, 6, 1, 5])
houses = pd.DataFrame({"x": [0, 1, 2, 3, 4, 5] * 2, "y": [0] * 6 + [2] * 6})
streets = [1] * 6 + [2] * 6

EXERCISES = [
    Choice(
        outcome=which({name: direction(*scaled[name]) != "same" for name in scaled}),
        experiment=[cl.show(scaled)],
        replies={
            "centroid similarity": "Does any page point in a new direction?",
            "both": "One of the two measures angles. Does any angle change?",
            "neither": "The clusters are the same, but are the distances?",
        },
        hints=["One score is made of distances, and the other of angles."],
        moral="Every distance grows 10 times, so SSE grows 100 times; no angle changes. "
        "An SSE means nothing without its units.",
    ),
    Calculation(
        worked=worked(cl.sse(five_points, [1, 1, 1, 2, 2]), five_points),
        hints=[
            "Find each cluster's centroid: the mean of its x, and the mean of its y.",
            "The first centroid is (2, 2), so (0, 0) has the squared error 2² + 2².",
            "Add the five squared errors. Nothing is divided.",
        ],
    ),
    Function(
        measure=cl.sse,
        model=my_sse,
        cases=table_cases([1.0, 4.0, 0.0, 7.0, 2.0, 9.0, -3.0, 0.5]),
        hints=[
            "for label, members in data.groupby(clusters) visits one cluster at a time.",
            "members.mean() is the centroid, and members - members.mean() the errors.",
            "A DataFrame's .sum() adds each column. For one number, use .to_numpy().sum().",
        ],
    ),
    Challenge(
        documents=houses.index,
        goals=[
            cluster_count("exactly", 2),
            Goal("SSE", partial(cl.sse, houses), "below", cl.sse(houses, streets)),
        ],
        example=[1, 1, 1, 2, 2, 2] * 2,
        idea="Cut across both streets, half way along.",
        hints=[
            "Sketch the houses, and mark the streets' centroids. Which houses cost most?",
            "Squaring punishes long, thin clusters. Make rounder ones.",
        ],
        moral="SSE prefers round clusters. Where the true ones are long and thin, the lowest SSE "
        "can belong to the wrong answer.",
    ),
]
