"""Lesson 4: description length."""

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


def my_mdl(data: pd.DataFrame, clusters: pd.Series) -> float:
    from math import comb, log2

    all_pairs, attributes = data.nunique().sum(), len(data.columns)
    bits = 0.0
    for _, members in data.groupby(clusters):
        pairs = members.nunique().sum()
        bits += log2(comb(all_pairs, pairs)) + log2(clusters.nunique())
        bits += len(members) * log2(comb(pairs, attributes))
    return bits


def bits_of_h1(copies: int) -> dict[str, float]:
    pages = pd.concat([d.binary] * copies, ignore_index=True)
    rules = cl.hypothesis(pages, ["science", "research"]).clusters
    bits = cl.mdl(pages, rules, n_labels=2).working
    return {"rules": bits.hypothesis_bits, "pages": bits.data_bits}


mirrored = pd.DataFrame([bits_of_h1(1), bits_of_h1(2)], index=["one copy", "two copies"])
courses = documents(exam=[1, 1, 1, 1, 0, 1], lab=[1, 0, 1, 0, 1, 0], thesis=[0, 0, 0, 0, 1, 1])
moved = d.classes.copy()
moved["History"], moved["Biology"] = "A", "B"

EXERCISES = [
    Choice(
        outcome=which({part: direction(*mirrored[part]) == "rises" for part in mirrored}),
        experiment=[cl.show(mirrored)],
        replies={
            "rules": "A rule names the pairs that occur in its cluster. Do the copies bring any?",
            "both": "A rule names its pairs and its label. Does it say how many pages it has?",
            "neither": "This code has no way to say 'the same again'. Every page is sent.",
        },
        hints=["Where does the size of a cluster appear in the formula?"],
        moral="Rules are paid for once, and pages one by one. So the more data there are, the "
        "more rules MDL is willing to buy.",
    ),
    Calculation(
        worked=worked(cl.mdl(courses, [1, 1, 1, 1, 2, 2]), courses),
        hints=[
            "Count the pairs that occur in each cluster. Cluster 1 has exam = 1, lab = 0, lab = 1 "
            "and thesis = 0.",
            "A rule with p pairs costs log₂ C(6, p), and one more bit for its label.",
            "Each of its pages then costs log₂ C(p, 3). Add both rules and all six pages.",
        ],
    ),
    Function(
        measure=cl.mdl,
        model=my_mdl,
        cases=table_cases(["no", "yes", "yes", "no", "maybe"]),
        hints=[
            "data.nunique().sum() counts the attribute-value pairs in a table.",
            "Loop over data.groupby(clusters), and count each cluster's pairs the same way.",
            "With comb and log2 from math, a choice of r out of n costs log2(comb(n, r)) bits. "
            "A label costs log2(k).",
        ],
    ),
    Challenge(
        documents=d.classes.index,
        goals=[
            cluster_count("exactly", 2),
            Goal(
                "pages moved",
                lambda clusters: round(20 * (1 - cl.accuracy(d.classes, clusters))),
                "at most",
                2,
            ),
            Goal(
                "description length",
                partial(cl.mdl, d.binary),
                "above",
                cl.mdl(d.binary, d.classes).working.baseline_bits,
            ),
        ],
        example=moved.tolist(),
        idea="A lacks only history = 1, and B lacks science = 1 and research = 1. One page each "
        "way brings them all, so both rules allow all 12 pairs.",
        recipe='moved = d.classes.copy()\nmoved["History"], moved["Biology"] = "A", "B"\nmoved',
        hints=[
            "A cluster saves bits only through the pairs that never occur in it.",
            "d.binary.groupby(d.classes).sum() shows which pairs A lacks, and which B lacks.",
            "One page can bring B both of its missing pairs.",
        ],
        moral="Eighteen pages out of twenty are still in place, and this code finds no pattern "
        "at all. Two wrong labels are enough to blind it.",
    ),
]
