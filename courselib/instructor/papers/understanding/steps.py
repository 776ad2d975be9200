"""Which step is wrong? The classmates' attempts of the homework, each on a table of its own."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

import pandas as pd

from courselib.homework.attempts import FUNCTIONS, SUMS, as_printed, draw_attempt
from courselib.homework.data import Dice
from courselib.instructor.papers.question import Question, choice
from courselib.instructor.papers.understanding.tables import counts, table_of
from courselib.views.view import View, show


@dataclass
class WrongStep:
    title: str
    topic: str
    about: tuple[str | int, ...]
    task: str
    shown: Callable[[pd.DataFrame], View]

    def __call__(self, dice: Random) -> Question:
        table = table_of(self.topic, dice)
        attempt = draw_attempt(self.topic, table, self.about, Dice(str(dice.getrandbits(64))))
        right = self._right_steps(table)
        pairs = enumerate(zip(attempt.results, right, strict=True), start=1)
        number, (arithmetic, result) = next((n, its) for n, (got, its) in pairs if got != its[1])
        return choice(
            f"Which step is wrong? {self.title}",
            f"A classmate works out {self.task} One step has the wrong method. The arithmetic is "
            "sound, and the later steps carry the mistake on. Which step is it?",
            [f"Step {n}" for n in attempt.results.index],
            f"Step {number}",
            View(f"Step {number} should be {as_printed(arithmetic)} = {result:.10g}."),
            table=View(*self.shown(table).blocks, *attempt.blocks),
            minutes=5,
        )

    def _right_steps(self, table: pd.DataFrame) -> list[tuple[str, float]]:
        steps = []

        def step(_: str, arithmetic: str, *slips: str) -> str:
            steps.append((arithmetic, result := round(eval(arithmetic, dict(FUNCTIONS)), 4) + 0))
            return f"({result:.10g})" if result < 0 else f"{result:.10g}"

        SUMS[self.topic](step, table, *self.about)
        return steps


def _values(*attributes: str) -> Callable[[pd.DataFrame], View]:
    def shown(table: pd.DataFrame) -> View:
        inside = table["P"] == 1
        pairs = pd.get_dummies(table[list(attributes)], prefix_sep=" = ")
        rows = {f"cluster 1, of {inside.sum()}": pairs[inside], f"all {len(table)}": pairs}
        return show(pd.DataFrame({name: its.sum() for name, its in rows.items()}))

    return shown


def _sums(table: pd.DataFrame) -> View:
    length = table["length"].groupby(table["Q"].rename("cluster"))
    squares = length.agg(lambda its: (its**2).sum())
    return show(
        pd.DataFrame({"pages": length.size(), "sum": length.sum(), "sum of squares": squares})
    )


def _by_words(table: pd.DataFrame) -> View:
    return counts(table["class"], **{"": 1 + (table["words"] > table["words"].median())})


PAIRWISE = WrongStep(
    "Pairwise similarity", "similarity", ("P", 1),
    "what this cluster of three documents adds to the pairwise criterion.",
    lambda table: show(table[table["P"] == 1].drop(columns=["P", "Q"])),
)  # fmt: skip
UTILITY = WrongStep(
    "Category utility", "probabilistic", ("P", 1),
    "what cluster 1 of two adds to category utility. The first table counts pages.",
    _values("format", "length", "images"),
)  # fmt: skip
BITS_SAVED = WrongStep(
    "Bits saved", "mdl", ("P", 1),
    "how many bits are saved by the rule for cluster 1 of three, each with its own label. "
    "The first table counts pages, and C(12, 6) means 12 choose 6.",
    _values("images", "format", "language", "length"),
)  # fmt: skip
ENTROPY = WrongStep(
    "Entropy", "classes", ("P", 1),
    "what cluster 1 adds to the entropy, in bits. The first table counts documents.",
    lambda table: counts(table["class"], **{"": table["P"]}),
)  # fmt: skip
ADJUSTED_RAND = WrongStep(
    "Adjusted Rand index", "structure", ("words",),
    "the adjusted Rand index between a site's three sections and two clusters. "
    "The first table counts pages, and C(5, 2) is the number of pairs among 5.",
    _by_words,
)  # fmt: skip
WELCH = WrongStep(
    "Welch's t", "stripes", ("Q", "length"),
    "Welch's t for the lengths of the pages in two clusters: the difference between their means, "
    "over the standard error of that difference.",
    _sums,
)  # fmt: skip
