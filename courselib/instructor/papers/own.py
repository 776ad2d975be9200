"""An instructor's own questions, from a file of functions."""

import inspect
import math
import runpy
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import pandas as pd

from courselib.exercises.values import as_number, tolerance
from courselib.instructor.papers.question import Maker, Question
from courselib.messages import name_some
from courselib.views.view import View, show

PARTS = ("text", "answer", "table", "working", "slips", "within", "options", "points", "minutes")
MOST_OPTIONS = 10


def read_own(path: Path) -> list[Maker]:
    """Every function that the file defines is a question, unless its name starts with `_`."""
    if not path.is_file():
        raise ValueError(f"There is no file {path}.")
    try:
        names = runpy.run_path(str(path), run_name=path.stem)
    except Exception as error:
        raise ValueError(f"{path.name} does not run: {error!r}.") from None
    functions = [
        value
        for name, value in names.items()
        if inspect.isfunction(value) and value.__module__ == path.stem and name[0] != "_"
    ]
    if not functions:
        raise ValueError(f"{path.name} defines no function, and so no question.")
    return [partial(_own, function) for function in functions]


def _own(function: Callable[[np.random.RandomState], Any], dice: Random) -> Question:
    name, random = function.__name__, np.random.RandomState(dice.randrange(2**32))
    try:
        return _as_question(name.replace("_", " ").capitalize(), function(random))
    except Exception as error:
        cause = str(error).rstrip(".") if type(error) is ValueError else repr(error)
        raise ValueError(f"Your question {name} fails: {cause}.") from None


def _as_question(title: str, parts: Any) -> Question:
    if not (isinstance(parts, dict) and {"text", "answer"} <= set(parts) <= set(PARTS)):
        others = name_some(PARTS[2:], most=len(PARTS))
        raise ValueError(f"it must return a dict with 'text' and 'answer', and any of {others}")
    table, working = View(), parts.get("working", View())
    if "table" in parts:
        rows = pd.DataFrame(parts["table"])
        if isinstance(rows.index, pd.RangeIndex):
            rows.index += 1
        table = show(rows, rows=len(rows))
    return Question(
        title=title,
        text=str(parts["text"]),
        table=table,
        working=working if isinstance(working, View) else View(str(working)),
        scheme=[(_amount("points", parts.get("points", 3)), "The right answer, with its working.")],
        minutes=math.ceil(_amount("minutes", parts.get("minutes", 5))),
        **(_choice(parts) if "options" in parts else _number(parts)),
    )


def _choice(parts: dict[str, Any]) -> dict[str, Any]:
    options = [str(option) for option in parts["options"]]
    if not 2 <= len(set(options)) == len(options) <= MOST_OPTIONS:
        raise ValueError(f"it needs from 2 to {MOST_OPTIONS} options, all different")
    if str(parts["answer"]) not in options or {"slips", "within"} & set(parts):
        raise ValueError("its answer must be one of its options, with no 'slips' or 'within'")
    return {"options": options, "answer": options.index(str(parts["answer"]))}


def _number(parts: dict[str, Any]) -> dict[str, Any]:
    answer = _finite("its answer", parts["answer"])
    within = _amount("within", parts.get("within", tolerance(answer)))
    slips = {str(slip): _finite("a slip", wrong) for slip, wrong in parts.get("slips", {}).items()}
    telling = {slip: wrong for slip, wrong in slips.items() if abs(wrong - answer) > within}
    return {"answer": answer, "within": within, "slips": telling}


def _amount(what: str, value: Any) -> float:
    if (number := _finite(what, value)) < 0:
        raise ValueError(f"{what} must not be negative")
    return number


def _finite(what: str, value: Any) -> float:
    number = as_number(value)
    if number is None or not math.isfinite(number):
        raise ValueError(f"{what} must be a finite number, not {value!r}")
    return number
