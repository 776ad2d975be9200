"""The kinds of answer that a sheet takes, and what to tell a student whose answer is wrong."""

import contextlib
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from courselib.exercises.slips import worked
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
    if callable(expected):
        return bool(expected(answer))
    if isinstance(answer, np.ndarray):
        return np.array_equal(answer, pd.factorize(pd.Series(list(expected)))[0])
    if isinstance(answer, str):
        return answer == str(expected)
    return abs(answer - float(expected)) <= within + 1e-9


def slip_behind(answer: Answer, expected: Any, within: float, known: Mapping[str, Any]) -> str:
    """The usual mistake that leads to a wrong answer, if one does."""
    found = [slip for slip, wrong in known.items() if is_right(answer, wrong, within)]
    if found or not isinstance(answer, float) or callable(expected):
        return " Another slip gives the same answer: ".join(found)
    if is_right(-answer, expected, within):
        return "The size is right, but the sign is not."
    if is_right(answer / 100, expected, within) and abs(expected) > 3 * within:
        return "That is 100 times too large. Give a share, not a percentage."
    return (
        "That is close. Did you round too early?" if is_right(answer, expected, 3 * within) else ""
    )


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
