"""Practice: a fresh problem for any measure, small enough to do by hand."""

from dataclasses import dataclass
from numbers import Integral
from random import Random
from typing import Any

import numpy as np
import pandas as pd

from courselib.exercises.calculation import Calculation
from courselib.exercises.responses import Card, Folded
from courselib.exercises.slips import Worked, worked
from courselib.exercises.small_data import documents, from_counts
from courselib.exercises.values import near
from courselib.explanations import explain
from courselib.measures.catalogue import Measure, look_up
from courselib.score import Score, UndefinedError
from courselib.views.formula import as_text
from courselib.views.view import View, show

SMALLEST = 0.05  # any nearer to 0, and the tolerance would let a guess through
OPTIONS = {"acuity": 0.1, "positive": "A"}  # for the measures that take them


@dataclass(kw_only=True, eq=False, repr=False)
class Problem(Calculation, View):
    """Shows its question. Pass it to `check`, `hint` or `solution`."""

    measure: Measure
    seed: int
    terms: str
    table: pd.DataFrame  # counts of classes × clusters, or documents with their cluster

    @property
    def task(self) -> str:
        given = "counts documents" if self.measure.is_external else "gives each document's cluster"
        return f"The table {given}. Work out the score by hand. {self.terms}".strip()

    def _card(self) -> Card:
        return Card(
            f"Practice: {self.measure.title} (seed {self.seed})",
            self.task,
            show(self.table, digits=1),
            Folded("Worked solution", self.worked.working),
        )

    def _repr_html_(self) -> str:
        return self._card()._repr_html_()

    def __repr__(self) -> str:
        return str(self._card())


def practice(measure: Any, *, seed: int | None = None) -> Problem:
    """A new problem on a measure such as `cl.entropy`. The same `seed` gives the same problem.

    >>> problem = practice("entropy", seed=1)
    >>> problem.check(...).verdict
    'unanswered'
    """
    entry, options = look_up(measure)
    if options:
        raise ValueError(f"practice chooses the options itself; pass plain cl.{entry.name}.")
    if seed is None:
        seed = Random().randrange(1_000_000)
    elif not isinstance(seed, Integral):
        raise ValueError(f"seed must be a whole number, not {seed!r}.")
    dice = Random(f"{entry.name} {seed}")
    draw = _draw_counts if entry.is_external else _draw_documents
    while True:
        try:
            table, score = draw(entry, dice)
        except UndefinedError:
            continue
        data = None if entry.is_external else table.drop(columns="cluster")
        if _is_tidy(table, score) and _is_telling(result := worked(score, data)):
            hints = [as_text(action) for action, *_ in explain(score).steps]
            return Problem(
                measure=entry, seed=int(seed), terms=_terms(entry, score), table=table,
                worked=result, hints=hints,
            )  # fmt: skip


def _terms(entry: Measure, score: Score) -> str:
    if entry.by_majority:
        positive = ", and take A as positive" * entry.takes("positive")
        return f"Give each cluster its majority class{positive}."
    return entry.convention.format_map(vars(score.working))


def _options(entry: Measure) -> dict[str, Any]:
    return {option: value for option, value in OPTIONS.items() if entry.takes(option)}


def _draw_counts(entry: Measure, dice: Random) -> tuple[pd.DataFrame, Score]:
    names = "ABC" if entry.by_majority and not entry.takes("positive") else "AB"
    k = 3 if entry.by_majority else dice.choices([2, 3])[0]
    while True:
        table = pd.DataFrame([dice.choices(range(6), k=k) for _ in names], list(names))
        one_majority = (table == table.max()).sum().eq(1).all()
        if one_majority and table.sum(axis=1).min() > 1:
            break
    labels = from_counts(table.T.to_dict("list"))
    score = entry.function(*labels, **_options(entry))
    return table.rename(lambda i: f"class {i}").rename(columns=lambda j: f"cluster {j + 1}"), score


def _draw_documents(entry: Measure, dice: Random) -> tuple[pd.DataFrame, Score]:
    clusters = [1, 1, 1, 2, 2]
    if entry.needs == "nominal":
        clusters = dice.choices([clusters, [1, 1, 1, 1, 2, 2]])[0]
        terms = ["exam", "lab", "thesis"][: entry.practice_width]
        columns = {term: dice.choices([0, 1], k=len(clusters)) for term in terms}
    elif entry.made_of == "cosines":  # a zero vector has none
        x, y = zip(
            *dice.choices([(x, y) for x in range(5) for y in range(5)][1:], k=5), strict=True
        )
        columns = {"x": list(x), "y": list(y)}
    elif entry.practice_width == 2:
        columns = {name: dice.choices(range(8), k=5) for name in "xy"}
    else:  # points on a line, so that distances need no square roots
        columns = {"x": np.cumsum(dice.choices(range(1, 8), k=5)).tolist()}
    data = documents(**columns)
    if entry.takes("acuity"):
        data = data / 10  # in whole numbers, every score would be close to 0
    score = entry.function(data, clusters, **_options(entry))
    return data.assign(cluster=clusters), score


def _is_tidy(table: pd.DataFrame, score: Score) -> bool:
    """No score too near 0 to check, no constant column, and no thirds in a centroid."""
    halves = 2 * np.asarray(getattr(score.working, "centroids", 0))
    whole = np.allclose(halves, halves.round())
    return abs(score) > SMALLEST and score != 1 and table.nunique().min() > 1 and whole


def _is_telling(result: Worked) -> bool:
    """No usual slip is rewarded with the right answer."""
    return not any(near(wrong, result.value, times=2) for wrong in result.slips.values())
