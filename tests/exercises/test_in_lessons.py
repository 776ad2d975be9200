"""The notebooks ask the questions and courselib knows the answers: the two must agree."""

import re
from importlib import import_module
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest

import courselib as cl
from courselib import exercises
from courselib.exercises.lessons import LESSONS, exercises_of, find

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


def cells_of(lesson):
    path = NOTEBOOKS / f"{int(lesson):02}_{LESSONS[lesson]}.ipynb"
    return nbformat.read(path, as_version=4).cells


def asking(lesson):
    """The cells that hold a lesson's exercises. Lesson 15 ends with the last cases of 12."""
    return cells_of(lesson) + (cells_of("15") if lesson == "12" else [])


def checking_cells(lesson):
    code = [cell.source for cell in asking(lesson) if cell.cell_type == "code"]
    return [source for source in code if f'check("{lesson}.' in source]


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_every_number_in_a_notebook_is_a_real_exercise(path):
    for cell in nbformat.read(path, as_version=4).cells:
        for number in re.findall(r'\b(?:check|hint|solution)\("([^"]*)"', cell.source):
            assert find(number).name == f'"{number}"'


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_exercise_is_asked_and_checked_in_its_lesson(lesson):
    text = "\n".join(cell.source for cell in asking(lesson) if cell.cell_type == "markdown")
    asked = re.findall(rf"^\*\*({lesson}\.\d+) [A-Z]", text, flags=re.MULTILINE)
    checked = re.findall(r'check\("([^"]*)"', "\n".join(checking_cells(lesson)))
    assert asked == checked == list(exercises_of(lesson))


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_ships_unanswered_and_with_the_data_that_are_checked(lesson):
    verdicts, defined = [], {}
    given = {"np": np, "pd": pd, "cl": cl, "d": cl.load_departments()}
    given["web"] = cl.load_web_collection()
    given["check"] = lambda *arguments: verdicts.append(exercises.check(*arguments).verdict)
    exec("\n".join(checking_cells(lesson)), given, defined)
    assert verdicts == ["unanswered"] * len(exercises_of(lesson))

    answers = vars(import_module(f"courselib.exercises.lessons.{LESSONS[lesson]}"))
    for name, value in defined.items():
        if not callable(value):
            assert np.array_equal(value, answers[name]), name
