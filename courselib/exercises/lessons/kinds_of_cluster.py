"""Lesson 13: mixtures, BIC and DBCV."""

from functools import partial
from math import log, log2, log10, sqrt
from random import Random

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture

import courselib as cl
from courselib.exercises.calculation import Calculation
from courselib.exercises.cases import SIZES, Case
from courselib.exercises.challenge import Challenge, Goal
from courselib.exercises.choice import Choice, which
from courselib.exercises.function import Function
from courselib.exercises.slips import Worked
from courselib.labels import NOISE
from courselib.views.formula import Math
from courselib.views.view import View


def my_sigma(values: np.ndarray, r: np.ndarray) -> float:
    size = sum(r)
    mu = sum(r * values) / size
    return (sum(r * (values - mu) ** 2) / size) ** 0.5


def soft_sigma(values: np.ndarray, r: np.ndarray) -> Worked:
    size, mu = r.sum(), np.average(values, weights=r)
    squares = r @ (values - mu) ** 2
    sigma = sqrt(squares / size)
    working = View(
        f"The responsibilities add up to {size:.4f}, and the weighted mean is {mu:.4f}.",
        Math(f"σ = √([{squares:.4f} // {size:.4f}]) = {sigma:.6f}"),
    )
    slips = {
        "That is the variance. Take its square root.": sigma**2,
        "That ignores the responsibilities. Weight every value by its own.": values.std(),
        "That measures from the plain mean. Weight the mean by r too.": sqrt(
            r @ (values - values.mean()) ** 2 / size
        ),
        "That divides the squares by the number of values. Divide by the sum of r.": sqrt(
            squares / len(values)
        ),
        "That squares the responsibility too. Square only the distance from the mean.": sqrt(
            r**2 @ (values - mu) ** 2 / size
        ),
    }
    return Worked(sigma, working, slips)


def soft_cases() -> list[Case]:
    dice = Random(0)
    return [
        {
            "values": np.array([*dice.sample(range(10), 2), *dice.choices(range(10), k=n - 2)]) / 1,
            "r": np.array(dice.choices([0.1, 0.25, 0.5, 0.8, 1], k=n)) / 1,
        }
        for n in SIZES
    ]


stripes = np.random.default_rng(0).normal(size=(400, 2))[200:] * [4, 0.3]  # the lesson's own
stripes[100:, 1] += 3
methods = {
    "k-means": KMeans(2, n_init=10, random_state=0),
    "mixture": GaussianMixture(
        2, covariance_type="diag", init_params="random_from_data", n_init=10, random_state=0
    ),
}
agreement = pd.Series(
    {
        name: cl.adjusted_rand(method.fit_predict(stripes), method.fit_predict(stripes * [1, 10]))
        for name, method in methods.items()
    },
    name="adjusted Rand index between before and after",
)

in_a, in_b = 0.05 * 0.8, 0.3 * 0.2
fit, n, parameters = -250, 100, 3 * 2 * 2 + 2
scattered = np.random.default_rng(0).random((200, 2))

EXERCISES = [
    Choice(
        outcome=which({name: same < 1 for name, same in agreement.items()}),
        experiment=[cl.show(agreement, digits=2)],
        replies={
            "mixture": "The mixture has a σ for each column. What happens to the second σ?",
            "both": "One of them measures each column in that column's own standard deviations.",
            "neither": "The stripes are now 30 apart, and no longer than before. Which cut leaves "
            "the points nearest to their centres?",
        },
        hints=[
            "k-means adds up squared distances, in whatever units you give it.",
            "A normal density depends on (x − μ) / σ. What if x, μ and σ all grow tenfold?",
        ],
        moral="k-means now finds the stripes, though nothing has changed but a unit. The mixture "
        "learns each column's spread, so it finds them in any units.",
    ),
    Calculation(
        worked=Worked(
            in_b / (in_a + in_b),
            View(
                f"Weighted: 0.05 × 0.8 = {in_a:.2f} for A, and 0.3 × 0.2 = {in_b:.2f} for B.",
                Math(f"r = [{in_b:.2f} // {in_a:.2f} + {in_b:.2f}] = {in_b / (in_a + in_b):.1f}"),
            ),
            {
                "That leaves out the weights. A is four times as common as B.": 0.3 / (0.05 + 0.3),
                "That is B's weighted density. Divide it by the sum of both.": in_b,
                "That is A's responsibility.": in_a / (in_a + in_b),
                "That divides by A's weighted density alone. Divide by the sum of both.": in_b
                / in_a,
            },
        ),
        hints=[
            "Multiply each component's density by its weight.",
            "Divide B's product by the sum of the two.",
        ],
        moral="B's curve is six times as high here, and still the value is only a little more B "
        "than A. A rare component needs stronger evidence.",
    ),
    Calculation(
        worked=Worked(
            -2 * fit + parameters * log(n),
            View(
                "Each of 3 components has a mean and a standard deviation for each of 2 columns, "
                f"which makes 12. Two weights fix the third, so p = {parameters}.",
                Math(f"BIC = 500 + {parameters} × ln 100 = {-2 * fit + parameters * log(n):.2f}"),
            ),
            {
                "That counts three weights. They add up to 1, so two fix the third.": (
                    -2 * fit + (parameters + 1) * log(n)
                ),
                "That leaves out the components' weights.": -2 * fit + (parameters - 2) * log(n),
                "Each component has a mean and a σ for each of two columns.": (
                    -2 * fit + (parameters - 6) * log(n)
                ),
                "p counts the numbers that were fitted, not the components.": -2 * fit + 3 * log(n),
                "That uses base 10. BIC takes the natural logarithm.": (
                    -2 * fit + parameters * log10(n)
                ),
                "That uses base 2. BIC takes the natural logarithm.": (
                    -2 * fit + parameters * log2(n)
                ),
                "That leaves out the 2 in −2L.": -fit + parameters * log(n),
                "L is negative, so −2L is positive.": 2 * fit + parameters * log(n),
            },
        ),
        hints=[
            "Count the means, the standard deviations, and the weights that are free.",
            "BIC = −2L + p ln n, and ln 100 is 4.605.",
        ],
        moral="A fourth component would add five numbers, so it must raise L by more than 11.5 to "
        "pay for itself.",
    ),
    Function(
        measure=soft_sigma,
        model=my_sigma,
        cases=soft_cases(),
        hints=[
            "The component's size is sum(r), which need not be a whole number.",
            "r * values multiplies them pair by pair. Find the weighted mean first.",
            "Weight each squared distance from that mean, divide by the size, and take the root.",
        ],
        moral="With responsibilities of only 0 and 1, this is lesson 3's standard deviation.",
    ),
    Challenge(
        documents=pd.RangeIndex(len(scattered)),
        goals=[
            Goal("clusters, apart from noise", lambda c: sum(c.names != NOISE), "exactly", 2),
            Goal("DBCV", partial(cl.dbcv, scattered), "above", 0.3),
        ],
        example=[0 if x < 0.4 else 1 if x > 0.6 else NOISE for x, _ in scattered],
        idea="Call a strip down the middle noise. That digs a valley between the rest.",
        recipe="import numpy as np\n\nscattered = np.random.default_rng(0).random((200, 2))\n"
        "[0 if x < 0.4 else 1 if x > 0.6 else -1 for x, y in scattered]",
        hints=[
            "If you only cut the square in two, the step between the clusters is a short one.",
            "Which points would you have to remove, to make that step long?",
        ],
        moral="DBCV charges for noise, but never looks at where the noise lies. A method that may "
        "leave points out can dig its own valleys, so see what it scores on such a square.",
    ),
]
