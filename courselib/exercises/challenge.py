"""Fool it: build a clustering that meets a few conditions. Any that does is right."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import pandas as pd
from pandas.api.types import is_numeric_dtype

from courselib.exercises.exercise import Exercise
from courselib.exercises.responses import Code, Feedback, Part
from courselib.exercises.values import UnreadableError
from courselib.labels import Partition, read_labels
from courselib.score import format_number
from courselib.views.grid import Grid

RELATIONS = {
    "above": operator.gt,
    "below": operator.lt,
    "at least": operator.ge,
    "at most": operator.le,
    "exactly": operator.eq,
}
ROUNDING = 9  # scores that agree to this many decimals are equal


@dataclass
class Goal:
    title: str
    measure: Callable[[Partition], float]
    relation: str
    target: float

    def is_met_by(self, value: float) -> bool:
        return RELATIONS[self.relation](round(value, ROUNDING), round(self.target, ROUNDING))


def cluster_count(relation: str, k: int) -> Goal:
    return Goal("number of clusters", lambda clusters: clusters.k, relation, k)


@dataclass(kw_only=True, eq=False, repr=False)
class Challenge(Exercise):
    documents: pd.Index
    goals: Sequence[Goal]
    example: Sequence[Any]
    idea: str  # how the example was found
    recipe: str = ""  # code for the example, where a list of its labels would not help

    def judge(self, answer: Any) -> Feedback:
        if isinstance(answer, list | tuple) and any(label is ... for label in answer):
            return self.unanswered()
        if isinstance(answer, pd.Series) and answer.index.equals(pd.RangeIndex(len(answer))):
            answer = answer.to_numpy()  # pandas numbered these rows; the student named none
        if isinstance(answer, pd.Series) and not is_numeric_dtype(self.documents):
            self._refuse_unknown_names(answer.index)
        try:
            clusters = read_labels(answer).aligned_to(self.documents, len(self.documents), "data")
            met, scores = self._score(clusters, "yours")
        except ValueError as error:
            raise UnreadableError(str(error)) from None
        if all(met):
            return self.right(scores)
        progress = f"Your clustering meets {sum(met)} of the {len(met)} conditions."
        return Feedback("wrong", f"{progress} {self.offer_hint()}", scores)

    def model_answer(self) -> Sequence[Any]:
        return self.example

    def working(self) -> list[Part]:
        _, scores = self._score(read_labels(self.example), "this one")
        return [self.idea, Code(self.recipe or str(self.example)), scores]

    def _refuse_unknown_names(self, names: pd.Index) -> None:
        """In pandas, setting a misspelt row adds a new one, and says nothing."""
        known = [str(name) for name in self.documents]
        for name in names.difference(self.documents, sort=False):
            like = get_close_matches(str(name), known, n=1) if isinstance(name, str) else []
            guess = f" Did you mean {like[0]!r}?" if like else ""
            raise UnreadableError(
                f"No page has the name {name!r}.{guess} Setting a name that a Series lacks adds "
                "a row to it, so start again from a fresh copy."
            )

    def _score(self, clusters: Partition, whose: str) -> tuple[list[bool], Grid]:
        values = [goal.measure(clusters) for goal in self.goals]
        met = [goal.is_met_by(value) for goal, value in zip(self.goals, values, strict=True)]
        columns = [
            ("needed", [f"{goal.relation} {_short(goal.target)}" for goal in self.goals]),
            (whose, [_short(value) for value in values]),
            ("met", ["yes ✓" if it_is else "no ✗" for it_is in met]),
        ]
        return met, Grid("", [goal.title for goal in self.goals], columns)


def _short(value: float) -> str:
    return format_number(value, 4, scale=1).rstrip("0").rstrip(".")
