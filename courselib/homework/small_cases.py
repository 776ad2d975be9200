"""Cutting down a case that a student's function fails, until they can check it by hand."""

import contextlib
import math
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from types import FrameType
from typing import Any

import numpy as np
import pandas as pd

from courselib.exercises.values import agrees
from courselib.homework.own_work import own_result

Case = Sequence[Any]  # a function's arguments
SECONDS = 2.0  # of the processor's, for one search: they count against the student's time
MOST_SHOWN = 1500  # characters


class _OutOfTime(BaseException):
    """Not an Exception, which the student's code might catch."""


def small_failure(function: Callable[..., Any], case: Case, right: Callable[..., float]) -> str:
    """A call that goes wrong, with what it gives and should give; or "" if none is short enough."""
    found = ""
    with (
        contextlib.suppress(_OutOfTime),
        warnings.catch_warnings(action="ignore"),
        _time_limit(function) as check_time,
    ):
        candidates = iter([case])
        while candidate := next(candidates, None):
            check_time()
            if failure := _failure(function, candidate, right):
                found, candidates = failure, _smaller(candidate)
    return found if len(found) <= MOST_SHOWN else ""


def _failure(function: Callable[..., Any], case: Case, right: Callable[..., float]) -> str:
    try:
        expected = float(right(*case))
    except Exception:  # it was cut down to a case that the question does not cover
        return ""
    if not math.isfinite(expected):
        return ""
    try:
        if agrees(result := own_result(function, case), expected):
            return ""
        outcome = f"gives {result:.7g}"
    except Exception as error:
        outcome = f"stops with {type(error).__name__} ({str(error)[:100]})"
    call = f"{getattr(function, '__name__', 'function')}({', '.join(map(_as_code, case))})"
    return f"{call} {outcome}, and should give {expected:.7g}."


def _smaller(case: Case) -> Iterator[Case]:
    """The case without half its rows or a table's columns, then a quarter, and so on to one."""
    first = case[0]
    rows = range(len(first)) if isinstance(first, np.ndarray) else []
    for dropped in _stretches(list(first.index if hasattr(first, "loc") else rows)):
        yield [_without(part, dropped) for part in case]
    for dropped in _stretches(list(getattr(first, "columns", []))):
        yield [first.drop(columns=dropped), *case[1:]]


def _stretches(items: list[Any]) -> Iterator[list[Any]]:
    size = len(items)
    while size := size // 2:
        yield from (items[at : at + size] for at in range(0, len(items), size))


def _without(part: Any, rows: list[Any]) -> Any:
    if isinstance(part, pd.DataFrame | pd.Series):
        return part.drop(index=rows, errors="ignore")
    return np.delete(part, rows, axis=0) if isinstance(part, np.ndarray) else part


def _as_code(value: Any) -> str:
    """
    >>> _as_code(pd.Series([1, 2], ["d1", "d4"]))
    "pd.Series([1, 2], ['d1', 'd4'])"
    """
    if isinstance(value, pd.DataFrame):
        return f"pd.DataFrame({value.to_dict('list')}, {value.index.tolist()})"
    if isinstance(value, pd.Series):
        return f"pd.Series({value.tolist()}, {value.index.tolist()})"
    return f"np.array({value.tolist()})" if isinstance(value, np.ndarray) else repr(value)


@contextlib.contextmanager
def _time_limit(function: Callable[..., Any]) -> Iterator[Callable[[], None]]:
    """Checked at each line of the student's: a loop that ends on large cases may not on small."""
    end, theirs = time.process_time() + SECONDS, getattr(function, "__globals__", None)

    def check_time() -> None:
        if time.process_time() > end:
            raise _OutOfTime

    def trace(frame: FrameType, *_: Any) -> Any:
        if frame.f_globals is not theirs:
            return None
        check_time()
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        yield check_time
    finally:
        sys.settrace(previous)
