"""The lessons as they are stored."""

import re
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest

LESSONS = sorted((Path(__file__).parents[2] / "notebooks").glob("[0-9][0-9]_*.ipynb"))
SEEDS = range(10)
each_seed = pytest.mark.parametrize("seed", SEEDS)


def lesson(number):
    (path,) = (path for path in LESSONS if int(path.name[:2]) == number)
    return path


def read(path):
    return nbformat.read(path, as_version=4)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def prose(path):
    return "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")


def anchors(path):
    """Jupyter's names for a lesson's headings."""
    return [heading.replace(" ", "-") for heading in re.findall(r"^#+ (.*)", prose(path), re.M)]


def output_text(cell):
    return "\n".join(out.get("text") or out.data.get("text/plain", "") for out in cell.outputs)


def shown_text(path):
    """All that a lesson's cells display, as plain text."""
    return "\n".join(filter(None, map(output_text, code_cells(read(path)))))


def moved(clusters, **pages):
    """The clustering after some cards are dragged: moved(classes, Art="A")."""
    return clusters.astype(object).mask(clusters.index.isin(pages), pd.Series(pages))


def single_moves(classes):
    """For each page, the classes A and B with that page on the other side."""
    other = {"A": "B", "B": "A"}
    return {page: moved(classes, **{page: other[side]}) for page, side in classes.items()}


def random_cuts(n, rounds=50):
    """Pairs of a random clustering of n documents, and the same with one cluster cut in two."""
    random = np.random.default_rng(0)
    for _ in range(rounds):
        whole = random.integers(random.integers(1, 6), size=n)
        yield (
            whole,
            np.where((whole == whole[0]) & (random.random(n) < 0.5), whole.max() + 1, whole),
        )
