"""The questions of an exam or a quiz, in variants: practice problems, and the instructor's own."""

import inspect
import math
import runpy
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import pandas as pd

from courselib.exercises.practice_problems import practice
from courselib.exercises.values import as_number, near, tolerance
from courselib.measures.catalogue import CATALOGUE, MAIN
from courselib.messages import name_some, require_count
from courselib.views.view import View, show

MEASURES = tuple(name for name in MAIN if CATALOGUE[name].made_of != "cosines")  # slow on paper
TITLE = "Evaluating clusterings"
MOST_VARIANTS = 100
TRIES = 30  # to find a question whose answer no other variant has
PARTS = ("text", "answer", "table", "working", "slips", "within")  # of an instructor's own


@dataclass
class Question:
    title: str
    text: str
    table: View
    answer: float
    within: float
    working: View
    slips: dict[str, float]  # what to say, and the wrong answer that calls for it


def draw_variants(
    variants: int, measures: Sequence[str], seed: str | None, own: Path | None
) -> tuple[list[list[Question]], str]:
    """Each variant's questions, for the measures and then the functions in `own`; and the seed."""
    require_count("--variants", variants, MOST_VARIANTS)
    if not (measures or own):
        raise ValueError("There are no questions. Name some --measures, or a file of --questions.")
    seed = secrets.token_hex(4) if seed is None else seed  # a known seed would be a known paper
    # Each has dice of its own, so that adding your questions changes none of the others.
    practised = _draw([partial(_practice, name) for name in measures], variants, Random(seed))
    written = _draw(_read_own(own) if own else [], variants, Random(f"{seed} own"))
    return [first + second for first, second in zip(practised, written, strict=True)], seed


def _draw(
    makers: Sequence[Callable[[Random], Question]], variants: int, dice: Random
) -> list[list[Question]]:
    """A glance at a neighbour's answer should not help."""
    papers: list[list[Question]] = []
    for _ in range(variants):
        papers.append(paper := [])
        for make in makers:
            # With many variants a small problem runs out of answers, so avoid the nearest papers'.
            nearby = [each for other in papers[-8:] for each in other]
            for _ in range(TRIES):
                question = make(dice)
                rivals = (each.answer for each in nearby if each.title == question.title)
                if not any(near(answer, question.answer, times=2) for answer in rivals):
                    break
            paper.append(question)
    return papers


def _practice(measure: str, dice: Random) -> Question:
    problem = practice(measure, seed=dice.randrange(10**12))
    answer = float(problem.worked.value)
    return Question(
        problem.measure.title, problem.task, show(problem.table, digits=1), answer,
        tolerance(answer), problem.worked.working,
        {slip: float(wrong) for slip, wrong in problem.worked.slips.items()},
    )  # fmt: skip


def _read_own(path: Path) -> list[Callable[[Random], Question]]:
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
        raise ValueError(
            f"it must return a dict with 'text' and 'answer', and any of {name_some(PARTS[2:])}"
        )
    answer = _finite("its answer", parts["answer"])
    within = _finite("within", parts.get("within", tolerance(answer)))
    if within < 0:
        raise ValueError("within must not be negative")
    slips = {str(slip): _finite("a slip", wrong) for slip, wrong in parts.get("slips", {}).items()}
    table, working = View(), parts.get("working", View())
    if "table" in parts:
        rows = pd.DataFrame(parts["table"])
        if isinstance(rows.index, pd.RangeIndex):
            rows.index += 1
        table = show(rows, rows=len(rows))
    return Question(
        title, str(parts["text"]), table, answer, within,
        working if isinstance(working, View) else View(str(working)),
        {slip: wrong for slip, wrong in slips.items() if abs(wrong - answer) > within},
    )  # fmt: skip


def _finite(what: str, value: Any) -> float:
    number = as_number(value)
    if number is None or not math.isfinite(number):
        raise ValueError(f"{what} must be a finite number, not {value!r}")
    return number
