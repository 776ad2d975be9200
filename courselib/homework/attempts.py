"""A classmate's attempt at a sum on a student's own data, with one wrong step for them to find.

Each topic's sum is a function that calls `step` with what a step finds, its arithmetic, and the
arithmetic of each slip that it invites. As with the data, grading works an attempt out again, so
nothing here may ever change what one shows, and a test pins it.
"""

import math
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from courselib.homework.data import Dice
from courselib.views.view import View, show

Step = Callable[..., str]  # returns its result, as it is written in the next step
FUNCTIONS = {"sqrt": math.sqrt, "log2": math.log2, "ln": math.log, "C": math.comb}
PRINTED = {"**2": "²", "*": "×", "-": "−", "sqrt": "√", "log2": "log₂"}


class _Line(NamedTuple):
    finds: str
    arithmetic: str
    result: float
    slips: int  # how many the step invites


class ClassmatesAttempt(View):
    """Shows as a table of steps. `results` has the result of each, by its number."""

    def __init__(self, lines: list[_Line]) -> None:
        steps = pd.RangeIndex(1, len(lines) + 1, name="step")
        self.results = pd.Series([line.result for line in lines], steps)
        rows = [(line.finds, as_printed(line.arithmetic), f"{line.result:.10g}") for line in lines]
        super().__init__(*show(pd.DataFrame(rows, steps, ["finds", "working", "result"])).blocks)


def draw_attempt(
    topic: Any, table: pd.DataFrame, about: tuple[Any, ...], dice: Dice
) -> ClassmatesAttempt:
    """The slip is one that plainly changes both its own step's result and the last."""
    topic = str(topic).removesuffix("-2")
    if topic not in SUMS:
        raise ValueError(f"There is a classmate's attempt only for {', '.join(SUMS)}.")

    def work(wrong_step: int = -1, slip: int = 0) -> list[_Line]:
        lines: list[_Line] = []

        def step(finds: str, right: str, *slips: str) -> str:
            arithmetic = slips[slip] if len(lines) == wrong_step else right
            result = round(eval(arithmetic, dict(FUNCTIONS)), 4) + 0  # never -0.0
            lines.append(_Line(finds, arithmetic, result, len(slips)))
            return f"({result:.10g})" if result < 0 else f"{result:.10g}"

        SUMS[topic](step, table, *about)
        return lines

    right, choices = work(), []
    for at, line in enumerate(right):
        tries = (work(at, slip) for slip in range(line.slips))
        if telling := [t for t in tries if _differ(t[at], line) and _differ(t[-1], right[-1])]:
            choices.append(telling)
    return ClassmatesAttempt(dice.pick(dice.pick(choices)))


def _differ(line: _Line, other: _Line) -> bool:
    return not math.isclose(line.result, other.result, rel_tol=0.02137, abs_tol=0.01037)


def as_printed(arithmetic: str) -> str:
    return re.sub("|".join(map(re.escape, PRINTED)), lambda found: PRINTED[found[0]], arithmetic)


def _added(pattern: str, *columns: Any) -> str:
    """
    >>> _added("{} * {}", [1, 2], [3, 4])
    '1 * 3 + 2 * 4'
    """
    return " + ".join(pattern.format(*row) for row in zip(*columns, strict=True))


def _pairwise_similarity(step: Step, table: pd.DataFrame, clustering: str, cluster: int) -> None:
    members = table[table[clustering] == cluster].drop(columns=["P", "Q"])
    (a, b, c), (d, e, f) = members.index, members.to_numpy()
    dot = step(
        f"The dot product of {a} and {b}",
        _added("{} * {}", d, e),
        f"({_added('{}', d)}) * ({_added('{}', e)})",
    )
    lengths = step(
        "The product of their lengths",
        f"sqrt({d @ d}) * sqrt({e @ e})",
        f"{d @ d} * {e @ e}",
        f"sqrt({d.sum()}) * sqrt({e.sum()})",
    )
    cosine = step("Their cosine", f"{dot} / {lengths}", f"1 - {dot} / {lengths}")
    others = _added("{:.4f}", [x @ f / math.sqrt((x @ x) * (f @ f)) for x in (d, e)])
    total = step(
        f"The cosines of all pairs, with those of {c}",
        f"3 + 2 * ({cosine} + {others})",
        f"2 * ({cosine} + {others})",
        f"3 + {cosine} + {others}",
    )
    step("The cluster's term", f"{total} / 3 / 2", f"{total} / 3**2 / 2", f"{total} / 6 / 2")


def _category_utility(step: Step, table: pd.DataFrame, clustering: str, cluster: int) -> None:
    pages, k = table[["format", "length", "images"]], table[clustering].nunique()
    members = pages[table[clustering] == cluster]
    n, size = len(pages), len(members)

    def counts(group: pd.DataFrame, attribute: str) -> pd.Series:
        return group[attribute].value_counts().sort_index()

    def guesses(group: pd.DataFrame, *attributes: str) -> list[str]:
        return [f"{(counts(group, a) ** 2).sum() / len(group) ** 2:.4f}" for a in attributes]

    formats = counts(members, "format")
    of_format = step(
        "Right guesses of format, in the cluster",
        _added(f"({{}}/{size})**2", formats),
        _added(f"({{}}/{n})**2", formats),
        _added(f"{{}}/{size}", formats),
    )
    each = [of_format, *guesses(members, "length", "images")]
    within = step("Right guesses of all three attributes", " + ".join(each), " * ".join(each))
    overall = step(
        "The same without the clusters",
        " + ".join(guesses(pages, *pages)),
        " * ".join(guesses(pages, *pages)),
        f"({' + '.join(guesses(pages, *pages))}) / 3",
    )
    gain = step(
        "The cluster's weighted gain",
        f"{size}/{n} * ({within} - {overall})",
        f"{size}/{n} * {within} - {overall}",
        f"1/{k} * ({within} - {overall})",
    )
    step("What it adds to category utility", f"{gain} / {k}", f"{gain} / {size}", f"{gain} * {k}")


def _bits_saved(step: Step, table: pd.DataFrame, clustering: str, cluster: int) -> None:
    pages, k = table[["images", "format", "language", "length"]], table[clustering].nunique()
    members = pages[table[clustering] == cluster]
    total, size = pages.nunique().sum(), len(members)
    listed = step(
        "The pairs that the rule lists",
        _added("{}", members.nunique()),
        _added("{}", pages.nunique()),
    )
    pick = f"C({total}, {listed})"
    rule = step(
        "Bits for the rule",
        f"log2({pick}) + log2({k})",
        f"log2({pick})",
        f"log2({pick}) * log2({k})",
        f"log2({pick}) + {k}",
    )
    given = step(
        "Bits for its pages, given the rule",
        f"{size} * log2(C({listed}, 4))",
        f"{size} * ln(C({listed}, 4))",
        f"log2({size} * C({listed}, 4))",
    )
    plain = step(
        "Bits for those pages with no rule",
        f"{size} * log2(C({total}, 4))",
        f"{len(pages)} * log2(C({total}, 4))",
    )
    step(
        "Bits saved",
        f"{plain} - ({rule} + {given})",
        f"{plain} - ({size} * {rule} + {given})",
        f"{plain} - {rule} + {given}",
    )


def _entropy(step: Step, table: pd.DataFrame, clustering: str, cluster: int) -> None:
    counts = table["class"][table[clustering] == cluster].value_counts()
    (most, *rest), majority = counts, counts.index[0]
    n, size = len(table), counts.sum()
    share = step(
        f"The share of class {majority}, in the cluster",
        f"{most}/{size}",
        f"{most}/{(table['class'] == majority).sum()}",
        f"{most}/{n}",
    )
    term = step(
        "That class's term",
        f"-{share} * log2({share})",
        f"-{share} * ln({share})",
        f"-log2({share})",
    )
    others = "".join(f" - {count}/{size} * log2({count}/{size})" for count in rest)
    entropy = step("The cluster's entropy", term + others, f"({term}{others}) / {len(counts)}")
    k = table[clustering].nunique()
    weight = step("The cluster's weight", f"{size}/{n}", f"1/{k}", f"{most}/{n}")
    step("What it adds to the total", f"{weight} * {entropy}", f"{weight} * {entropy} / {k}")


def _adjusted_rand(step: Step, table: pd.DataFrame, column: str) -> None:
    counts = pd.crosstab(table["class"], table[column] > table[column].median()).to_numpy()
    cells, classes, clusters, n = counts.ravel(), counts.sum(axis=1), counts.sum(axis=0), len(table)
    both = step(
        "Pairs together in both",
        _added("C({}, 2)", cells),
        _added("C({}, 2)", counts.max(axis=0)),
        _added("{}**2", cells),
    )
    by_class = step(
        "Pairs in one section",
        _added("C({}, 2)", classes),
        _added("{} * {}", classes, np.roll(classes, -1)),
    )
    by_cluster = step("Pairs in one cluster", _added("C({}, 2)", clusters), f"C({n}, 2) / 3")
    product = f"{by_class} * {by_cluster}"
    chance = step(
        "Pairs together in both by chance", f"{product} / C({n}, 2)", f"{product} / {n}**2"
    )
    step(
        "The adjusted Rand index",
        f"({both} - {chance}) / (({by_class} + {by_cluster}) / 2 - {chance})",
        f"({both} - {chance}) / (({by_class} + {by_cluster}) / 2)",
        f"{both} / (({by_class} + {by_cluster}) / 2 - {chance})",
    )


def _welchs_t(step: Step, table: pd.DataFrame, clustering: str, column: str) -> None:
    one, two = (table[column][table[clustering] == cluster] for cluster in (1, 2))
    n, n1, n2 = len(table), len(one), len(two)
    difference = step(
        "Cluster 2's mean less cluster 1's",
        f"{two.sum()}/{n2} - {one.sum()}/{n1}",
        f"{two.sum()}/{n} - {one.sum()}/{n}",
    )
    squares = f"({(one**2).sum()} - {one.sum()}**2/{n1})"
    variance = step(
        "Cluster 1's variance, from its sum of squares",
        f"{squares} / {n1 - 1}",
        f"sqrt({squares} / {n1 - 1})",
        f"{squares} / {n - 1}",
    )
    other = f"{(n2 * (two**2).sum() - two.sum() ** 2) / n2 / (n2 - 1):.4f}"
    spread = step(
        "The variance of the difference",
        f"{variance}/{n1} + {other}/{n2}",
        f"({variance} + {other}) / {n}",
        f"({variance} + {other}) / 2",
    )
    error = step("Its standard error", f"sqrt({spread})", f"sqrt({spread} / {n})")
    step("Welch's t", f"{difference} / {error}", f"{difference} / {error}**2")


SUMS: dict[str, Callable[..., None]] = {
    "similarity": _pairwise_similarity,
    "probabilistic": _category_utility,
    "mdl": _bits_saved,
    "classes": _entropy,
    "structure": _adjusted_rand,
    "stripes": _welchs_t,
}
