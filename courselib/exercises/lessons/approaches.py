"""Lesson 1: the cosine, and the two judges."""

from functools import partial

import numpy as np

import courselib as cl
from courselib.exercises.calculation import Calculation
from courselib.exercises.cases import vector_cases
from courselib.exercises.challenge import Challenge, Goal
from courselib.exercises.choice import Choice, direction
from courselib.exercises.function import Function
from courselib.exercises.slips import Worked
from courselib.views.formula import Math
from courselib.views.view import View

d = cl.load_departments()


def my_cosine(u: np.ndarray, v: np.ndarray) -> float:
    return (u @ v) / (np.sqrt(u @ u) * np.sqrt(v @ v))


def worked_cosine(u: np.ndarray, v: np.ndarray) -> Worked:
    dot, uu, vv, value = u @ v, u @ u, v @ v, my_cosine(u, v)
    products = " + ".join(f"{a:g} × {b:g}" for a, b in zip(u, v, strict=True))
    working = View(
        Math(f"dot product = {products} = {dot:g}"),
        Math(f"lengths = √{uu:g} and √{vv:g}"),
        Math(f"cosine = [{dot:g} // √{uu:g} × √{vv:g}] = {value:.6f}"),
    )
    slips = {
        "That is the dot product. Divide it by both lengths.": dot,
        "That divides by the squared lengths. Take their square roots.": dot / (uu * vv),
        "That adds the two lengths. Multiply them.": dot / (np.sqrt(uu) + np.sqrt(vv)),
        "That takes a length to be the sum of the weights. Square, add, and take the root.": (
            dot / (u.sum() * v.sum())
        ),
        "That divides by one length and multiplies by the other. Bracket the two.": value * vv,
        "That looks only at which terms occur. Use their counts.": my_cosine(
            np.sign(u), np.sign(v)
        ),
    }
    return Worked(value, working, slips)


page, other = np.array([1, 2, 0]), np.array([1, 1, 1])
before, after = my_cosine(page, other), my_cosine(2 * page, other)
place_in_class = d.classes.groupby(d.classes).cumcount()

EXERCISES = [
    Choice(
        outcome=direction(before, after),
        experiment=[
            f"Against (1, 1, 1), the page (1, 2, 0) has the cosine {before:.4f}, "
            f"and (2, 4, 0) has {after:.4f}."
        ],
        replies={
            "rises": "The dot product does double. What happens below the line?",
            "falls": "The page's length does double. What happens above the line?",
        },
        hints=[
            "Picture the page as an arrow.",
            "Does doubling turn the arrow, or only stretch it?",
        ],
        moral="The dot product and the length both double. A cosine sees only a page's mix of "
        "terms, so a long page and a short one on the same subject are alike.",
    ),
    Calculation(
        worked=worked_cosine(np.array([3, 4, 0]), np.array([2, 1, 2])),
        hints=[
            "Multiply the two counts in each column, and add the products.",
            "A length is the square root of a sum of squares. Both are whole numbers here.",
            "Divide the dot product by the product of the lengths.",
        ],
    ),
    Function(
        measure=worked_cosine,
        model=my_cosine,
        cases=vector_cases(),
        hints=["u @ v is the dot product.", "The length of u is np.sqrt(u @ u)."],
    ),
    Challenge(
        documents=d.classes.index,
        goals=[
            Goal(
                "centroid similarity",
                partial(cl.centroid_similarity, d.tfidf),
                "above",
                cl.centroid_similarity(d.tfidf, d.classes),
            ),
            Goal(
                "accuracy",
                partial(cl.accuracy, d.classes),
                "at most",
                cl.accuracy(d.classes, [0] * 20),
            ),
        ],
        example=place_in_class.tolist(),
        idea="Pair each B page with an A page. The two A pages left over stand alone.",
        recipe="d.classes.groupby(d.classes).cumcount()",
        hints=[
            "Centroid similarity likes small clusters, whatever is in them.",
            "Accuracy stays at its lowest as long as no cluster has more B pages than A pages.",
            "Try clusters of two.",
        ],
        moral="Even two pages with no term in common each have a cosine of 0.71 with their "
        "centroid. Compare this score only between clusterings with the same number of clusters.",
    ),
]
