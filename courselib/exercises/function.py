"""Write it: a student's function, tried on generated cases from the smallest up."""

import copy
import inspect
import io
import math
import re
import traceback
import warnings
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from courselib.exercises.cases import Case
from courselib.exercises.exercise import Exercise
from courselib.exercises.responses import Code, Feedback, Folded, Part
from courselib.exercises.slips import Worked, worked
from courselib.exercises.values import PRECISE, UnreadableError, agrees, describe, read_result
from courselib.score import Score, format_number

MOST_PRINTED = 1000  # characters
OUT_OF_DOMAIN = re.compile("math domain|expected a positive input")  # up to Python 3.13, and since


@dataclass
class Trial:
    """One call of the student's function: the number it gave, or the fault that it had instead."""

    number: float = math.nan
    fault: Sequence[Part] = ()
    printed: str = ""

    def gave(self, value: float) -> bool:
        return agrees(self.number, value)


@dataclass(kw_only=True, eq=False, repr=False)
class Function(Exercise):
    measure: Callable[..., Score | Worked]  # decides what is right
    model: Callable[..., float]  # the solution that students read
    cases: Sequence[Case]

    @cached_property
    def expected(self) -> list[Worked]:
        results = [self.measure(*case.values()) for case in self.cases]
        return [
            worked(result, case.get("data")) if isinstance(result, Score) else result
            for result, case in zip(results, self.cases, strict=True)
        ]

    def judge(self, answer: Any) -> Feedback:
        self._require_a_function(answer)
        if _is_blank(answer):
            return self.unanswered()
        trials = [_try(answer, case) for case in self.cases]
        failed = [at for at, trial in enumerate(trials) if not trial.gave(self.expected[at].value)]
        if not failed:
            return self.right(f"Your function agrees on all {len(trials)} cases.")

        trial, case, expected = trials[failed[0]], self.cases[failed[0]], self.expected[failed[0]]
        slip = self._slip(trials)
        printed: list[Part] = ["It printed:", Code(trial.printed)] if trial.printed.strip() else []
        outcome = trial.fault or [
            f"It returns {format_number(trial.number)}, and the right value is "
            f"{format_number(expected.value)}. The two must agree to within {PRECISE:f}."
        ]
        return Feedback(
            "wrong",
            *filter(None, [slip]),
            f"Your function fails on {len(failed)} of {len(trials)} cases. The smallest is:",
            Code("\n".join(f"{name} = {_source(value)}" for name, value in case.items())),
            *outcome,
            *printed,
            Folded("The working for this case", expected.working),
            slip=slip,
        )

    def model_answer(self) -> Callable[..., float]:
        return self.model

    def working(self) -> list[Part]:
        return ["One way to write it:", Code(inspect.getsource(self.model))]

    def _require_a_function(self, answer: Any) -> None:
        if not callable(answer):
            raise UnreadableError(
                f"This asks for a function, and you gave {describe(answer)}. "
                "Pass the function's name, with no brackets after it."
            )
        try:
            inspect.signature(answer).bind(*self.cases[0])
        except (TypeError, ValueError):
            arguments = " and ".join(self.cases[0])
            raise UnreadableError(f"Your function must take two arguments: {arguments}.") from None

    def _slip(self, trials: Sequence[Trial]) -> str | None:
        """The slip that accounts for every number returned. On one case, several might."""
        numbers = [pair for pair in zip(trials, self.expected, strict=True) if not pair[0].fault]
        if len(numbers) < len(trials) / 4 or all(t.gave(right.value) for t, right in numbers):
            return None
        for slip in dict.fromkeys(slip for right in self.expected for slip in right.slips):
            if all(t.gave(right.slips.get(slip, right.value)) for t, right in numbers):
                return slip
        if all(t.gave(-right.value) for t, right in numbers):
            return "The size is always right, but the sign is not."
        if all(abs(t.number - right.value) <= 0.005 + PRECISE for t, right in numbers):
            return "Every result is close, but not exact. Leave out any rounding."
        if len({t.number for t, _ in numbers}) == 1:
            return "It returns the same number whatever it is given. Does it use its arguments?"
        return None


def _is_blank(function: Callable[..., Any]) -> bool:
    """Like a body of `...` or `pass`, it names nothing, needs no data and gives nothing back."""
    if not inspect.isfunction(function):
        return False
    code = function.__code__
    if code.co_names or code.co_freevars or len(code.co_varnames) > code.co_argcount:
        return False
    try:
        result = function(*[None] * code.co_argcount)
    except Exception:
        return False
    return result is None or result is ...


def _try(function: Callable[..., Any], case: Case) -> Trial:
    arguments, output = copy.deepcopy(case), io.StringIO()
    try:
        with redirect_stdout(output), warnings.catch_warnings(action="ignore"):
            result = function(*arguments.values())
    except (Exception, SystemExit) as error:
        trial = Trial(fault=_crash(error, function, case))
    else:
        changes = _changes(case, arguments)
        trial = Trial(fault=changes) if changes else _read(result)
    trial.printed = output.getvalue()[:MOST_PRINTED]
    return trial


def _crash(error: BaseException, function: Callable[..., Any], case: Case) -> list[Part]:
    """The error, and the student's own line: not the frames inside pandas."""
    own_file = getattr(getattr(function, "__code__", None), "co_filename", None)
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.line for frame in frames if frame.filename == own_file and frame.line]
    parts: list[Part] = [f"It stops with {type(error).__name__}: {str(error)[:300]}"]
    if lines:
        parts.append(Code(lines[-1]))
    if isinstance(error, ZeroDivisionError) or OUT_OF_DOMAIN.search(str(error)):
        parts.append("Look for a count of 0 that you divide by, or take the logarithm of.")
    elif "data" in case and isinstance(error, TypeError | LookupError | AttributeError):
        parts.append(
            "A common cause: a loop over a DataFrame gives its column names, not its rows. "
            "For those, use data.to_numpy(), data[clusters == label] or data.groupby(clusters)."
        )
    elif "clusters" in case and isinstance(error, TypeError | LookupError):
        parts.append("A common cause: labels need not be 0, 1, 2, … Loop over set(clusters).")
    return parts


def _changes(case: Case, arguments: Case) -> list[Part]:
    return [
        f"It changes its argument {name}, which would spoil the caller's table. "
        f"Work on {name}.copy(), or give the result a new name."
        for name, before in case.items()
        if not np.isscalar(before)
        and not pd.DataFrame(before).equals(pd.DataFrame(arguments[name]))
    ]


def _read(result: Any) -> Trial:
    if isinstance(result, Score):
        fault = "It returns courselib's own score. The exercise is to compute that yourself."
        return Trial(fault=[fault])
    try:
        return Trial(read_result(result))
    except UnreadableError as error:
        return Trial(fault=[str(error)])


def _source(value: Any) -> str:
    """Code to paste into a cell, to try the case again."""
    if isinstance(value, int | list):
        return repr(value)
    if isinstance(value, pd.DataFrame):
        return f"pd.DataFrame({value.to_dict('list')})"
    return f"{'np.array' if isinstance(value, np.ndarray) else 'pd.Series'}({value.tolist()})"
