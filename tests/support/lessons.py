"""The lessons as they are stored."""

import re
from pathlib import Path

import nbformat

LESSONS = sorted((Path(__file__).parents[2] / "notebooks").glob("[0-9][0-9]_*.ipynb"))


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
    return "\n".join(output.get("text") or output.data["text/plain"] for output in cell.outputs)


def shown_text(path):
    """All that a lesson's cells display, as plain text."""
    return "\n".join(filter(None, map(output_text, code_cells(read(path)))))
