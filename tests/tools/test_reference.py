"""The reference page sends its reader to the step of a lesson that teaches each measure."""

import re

import nbformat
import pytest

from courselib.datasets.bundle import NOTEBOOKS
from courselib.measures.catalogue import CATALOGUE


@pytest.mark.parametrize("measure", CATALOGUE.values(), ids=list(CATALOGUE))
def test_each_measures_step_is_a_heading_of_its_lesson(measure):
    (path,) = NOTEBOOKS.glob(f"{measure.lesson:02}_*.ipynb")
    prose = "\n".join(c.source for c in nbformat.read(path, 4).cells if c.cell_type == "markdown")
    assert measure.step in re.findall(r"^#+ (.*)", prose, re.MULTILINE)
