"""The kinds of answer that a sheet takes, and what to tell a student whose answer is wrong."""

import contextlib
import inspect
import warnings
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from courselib.exercises.slips import diagnose, worked
from courselib.exercises.values import UnreadableError, describe
from courselib.measures.catalogue import CATALOGUE
from courselib.score import Score

Answer = float | str | np.ndarray  # a number, a choice, or a cluster number for each row


class NotAccepted(AssertionError):
    """An answer that earns nothing. Its message never gives the right answer away."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # IPython shows this in place of the lines of the test


class WrongId(NotAccepted):
    """Work that was done on data other than the student's own."""


def read_labels(answer: Any, index: pd.Index) -> np.ndarray:
    """A label for each row, numbered in order of appearance so that their names do not matter.

    >>> read_labels(["b", "b", "a"], pd.Index(["d1", "d2", "d3"])).tolist()
    [0, 0, 1]
    """
    if (
        isinstance(answer, pd.Series)
        and len(answer) == len(index) == index.isin(answer.index).sum()
    ):
        answer = answer[index]
    is_list = isinstance(answer, list | tuple | pd.Series) or getattr(answer, "ndim", 0) == 1
    if not is_list or len(answer) != len(index) or not all(map(pd.api.types.is_scalar, answer)):
        raise UnreadableError(
            f"This asks for {len(index)} labels, one for each row, and you gave {describe(answer)}."
        )
    codes, _ = pd.factorize(pd.Series(list(answer)))
    if (codes < 0).any():
        raise UnreadableError(f"Row {index[codes.argmin()]} has no label.")
    return codes


def as_recorded(answer: Answer) -> str:
    if isinstance(answer, np.ndarray):
        return f"clusters of {', '.join(map(str, np.bincount(answer)))} rows"
    return repr(answer) if isinstance(answer, str) else f"{answer:.6g}"


def is_right(answer: Answer, expected: Any, within: float) -> bool:
    if isinstance(expected, Mapping):
        return all(holds(answer) for holds in expected.values())
    if callable(expected):
        return bool(expected(answer))
    if isinstance(answer, np.ndarray):
        return np.array_equal(answer, pd.factorize(pd.Series(list(expected)))[0])
    if isinstance(answer, str):
        return answer == str(expected)
    return abs(answer - float(expected)) <= within + 1e-9


def follows_from(
    answer: Answer, rule: Callable[..., Any], earlier: Mapping[str, Answer], within: float
) -> list[str]:
    """The earlier answers that the rule's arguments name, if it leads from them to this one.

    >>> follows_from(7.0, lambda a, b: a + b, {"a": 3.0, "b": 4.0}, within=0)
    ['a', 'b']

    One number typed in every blank is no working, so an answer that repeats them does not follow.

    >>> follows_from(0.0, lambda a, b: a + b, {"a": 0.0, "b": 0.0}, within=0)
    []
    """
    names = list(inspect.signature(rule).parameters)
    # An earlier answer may be missing, or so wrong that the rule fails on it.
    with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
        given = [earlier[name] for name in names]
        repeats = all(np.array_equal(answer, each) for each in given)
        if not repeats and is_right(answer, rule(*given), within):
            return names
    return []


def slip_behind(answer: Answer, expected: Any, within: float, known: Mapping[str, Any]) -> str:
    """The condition that a wrong answer fails, or the usual mistake that leads to it, if any."""
    if isinstance(expected, Mapping):
        return next(fault for fault, holds in expected.items() if not holds(answer))
    return diagnose(answer, expected, known, lambda a, b, times=1: is_right(a, b, times * within))


def usual_slips(expected: Any, data: pd.DataFrame) -> dict[str, float]:
    """Those that the lessons' exercises know, if `expected` is the score of a measure on `data`."""
    if not isinstance(expected, Score):
        return {}
    # A score keeps no data, so take it to be of the columns that suit its measure. If it was not,
    # a slip leads to some other number or fails, and that must cost no mark.
    with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
        numbers = data.select_dtypes("number")
        needs_words = CATALOGUE[expected.measure].needs == "nominal" and not numbers.equals(data)
        suited = data.drop(columns=numbers.columns) if needs_words else numbers
        return worked(expected, None if suited.empty else suited).slips
    return {}
