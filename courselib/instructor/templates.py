"""The assignments that come with courselib, and each course's own version of them.

A template runs as it stands, but no course gets it so, since its solutions are public. Its last
cell is TOML, with a table for each thing that varies:

    q4-clusters = [["**two**", "k = 2"], ["**three**", "k = 3"], ["**four**", "k = 4"]]

The first row is what the cells of that question say, and the course's secret picks another row to
put in its place. The seed could not, since every student's notebook shows it.
"""

import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path

from nbformat import NotebookNode

from courselib.datasets.bundle import NOTEBOOKS
from courselib.homework.data import Dice
from courselib.instructor.storage import read_notebook

TEMPLATES = NOTEBOOKS / "homework"
SEED_PLACEHOLDER = "COURSE-SEED"


def for_course(template: Path, seed: str, secret: str) -> NotebookNode:
    notebook = read_notebook(template)
    tables = tomllib.loads(notebook.cells.pop().source)
    for name, (public, *others) in tables.items():
        reword(notebook, name, public, Dice(secret, template.stem, name).pick(others))
    for cell in notebook.cells:
        cell.source = cell.source.replace(SEED_PLACEHOLDER, seed)
    return notebook


def questions_of(table: str) -> list[str]:
    """
    >>> questions_of("q1_q3-cluster")
    ['q1', 'q3']
    """
    return table.partition("-")[0].split("_")


def reword(notebook: NotebookNode, table: str, old: Sequence[str], new: Sequence[str]) -> None:
    for cell in notebook.cells:
        if any(f"-{question}-" in cell.id for question in questions_of(table)):
            cell.source = _replace_all(cell.source, dict(zip(old, new, strict=True)))


def _replace_all(text: str, changes: Mapping[str, str]) -> str:
    """
    >>> _replace_all("A to B", {"A": "B", "B": "C"})
    'B to C'
    """
    return re.sub("|".join(map(re.escape, changes)), lambda found: changes[found[0]], text)
