"""How exercises and homework read an answer: 0.7, 14 / 20, "70%" and "0.7 bits" are the same."""

import math
import re
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from courselib.messages import plural

ABSOLUTE, RELATIVE = 0.005, 0.001  # by hand, two decimals are enough
PRECISE = 1e-6  # what a function must reach
DECIMAL = r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?"
WRITTEN = re.compile(
    rf"(?:[^=≈]*[=≈]|~|about)?\s*(?P<top>{DECIMAL})\s*(?:/\s*(?P<bottom>{DECIMAL}))?"
    r"\s*(?:(?P<percent>%|per ?cent)|bits?|nats?|pairs?|pages?|documents?)?\.?",
    re.IGNORECASE,
)


class UnreadableError(ValueError):
    """The answer is not the kind of thing that was asked for. The message says what is."""


def tolerance(value: float) -> float:
    return max(ABSOLUTE, RELATIVE * abs(value))


def near(answer: float, value: float, *, times: float = 1) -> bool:
    """
    >>> near(0.12, 0.125), near(0.13, 0.125), near(0.131, 0.125)
    (True, True, False)
    """
    return round(abs(answer - value), 12) <= times * tolerance(value)


def agrees(result: float, value: float) -> bool:
    """Whether a function's result is right, which takes more decimals than `near` asks for."""
    return math.isclose(result, value, rel_tol=PRECISE, abs_tol=PRECISE)


def read_number(answer: Any) -> float:
    """The finite number that a student means, or an `UnreadableError` that says what to change.

    >>> read_number("H = 1.02 bits")
    1.02
    >>> read_number((0, 61))
    Traceback (most recent call last):
    courselib.exercises.values.UnreadableError: Python reads 0,61 as two numbers. Write 0.61.
    """
    if isinstance(answer, tuple) and [type(part) for part in answer] == [int, int]:
        whole, decimals = answer
        raise UnreadableError(
            f"Python reads {whole},{decimals} as two numbers. Write {whole}.{decimals}."
        )
    number = typed_number(answer)
    if number is None:
        raise UnreadableError(f"This asks for one number, and you gave {describe(answer)}.")
    if not math.isfinite(number):
        raise UnreadableError(f"You gave {number}. Look for a division by 0, or a log of 0.")
    return number


def read_result(result: Any) -> float:
    """The finite number that a student's function returned, or an `UnreadableError`."""
    if result is None:
        raise UnreadableError("It returns nothing. End it with return; print only shows a value.")
    number = as_number(result)
    if number is None:
        raise UnreadableError(f"It returns {describe(result)}, and should return one number.")
    if not math.isfinite(number):
        raise UnreadableError(
            f"It returns {number}. Look for a division by 0, or a logarithm of 0."
        )
    return number


def as_number(answer: Any) -> float | None:
    """The one number that an object holds, if it does.

    >>> as_number(np.array([0.5])), as_number([1, 2]), as_number(True)
    (0.5, None, None)
    """
    if isinstance(answer, np.ndarray | pd.Series | pd.DataFrame) and answer.size == 1:
        answer = np.asarray(answer).item()
    if isinstance(answer, bool) or not isinstance(answer, Real | Decimal):
        return None
    try:
        return float(answer)
    except OverflowError:
        return math.inf


def typed_number(answer: Any) -> float | None:
    """As `as_number`, but the number may also be in quotes, with its name and its unit.

    >>> [typed_number(text) for text in ["0.70", "14/20", "70%", "0,7", "F = 0.7", "most"]]
    [0.7, 0.7, 0.7, 0.7, 0.7, None]
    """
    if not isinstance(answer, str):
        return as_number(answer)
    written = WRITTEN.fullmatch(re.sub("[−–]", "-", answer).strip())
    if not written:
        return None
    top, bottom = (float((written[part] or "1").replace(",", ".")) for part in ("top", "bottom"))
    return top / bottom / (100 if written["percent"] else 1) if bottom else math.nan


def describe(thing: Any) -> str:
    """
    >>> describe([1, 2]), describe(None), describe("a")
    ('a list of 2 items', 'None', "the text 'a'")
    """
    if thing is None or isinstance(thing, bool | np.bool_):
        return str(thing)
    if isinstance(thing, str):
        return f"the text {str(thing)[:40]!r}"
    kind = "NumPy array" if isinstance(thing, np.ndarray) else type(thing).__name__
    if isinstance(thing, Real):
        return "a number"
    if isinstance(thing, np.ndarray | pd.Series | pd.DataFrame):
        return f"a {kind} of {thing.size:,} values"
    if isinstance(thing, list | tuple | set | dict):
        return f"a {kind} of {plural(len(thing), 'item')}"
    return "a function" if callable(thing) else f"an object of type {kind}"
