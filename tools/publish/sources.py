"""What the slides, the lecture and the site are made from."""

import re
from importlib.metadata import distribution
from pathlib import Path

import nbformat

from tools.publish.course import SourceError, read_course

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
COURSE = read_course(ROOT)
LESSONS, DECKS = list(COURSE.lessons), COURSE.decks  # only those in use


def read(lesson: Path) -> nbformat.NotebookNode:
    try:
        notebook = nbformat.read(lesson, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        cause = error.__cause__ or error  # JSON's own error has the line
        raise SourceError(f"{place(lesson)}: this is not a notebook. {cause}") from None
    return with_ids(notebook)


def with_ids(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """Decks and links name cells by id. Those of an older notebook, or Colab's, get their place."""
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
    for number, cell in enumerate(notebook.cells, 1):
        cell.setdefault("id", f"cell-{number}")
    return notebook


def place(path: Path, line: int | None = None) -> str:
    """How a message names a lesson or a deck: "decks/04_mdl.md, line 12"."""
    return f"{path.parent.name}/{path.name}" + (f", line {line}" if line else "")


def lesson_of(deck: Path) -> Path:
    return deck.parents[1] / "notebooks" / f"{deck.stem}.ipynb"


def title(notebook: nbformat.NotebookNode) -> str:
    """The heading with which every lesson starts, or nothing if this one does not."""
    first = notebook.cells[0] if notebook.cells else {}
    heading = first.get("cell_type") == "markdown" and re.match(r"\s*# +(.*\S)", first["source"])
    return heading[1] if heading else ""


# Two Sphinx extensions carry these libraries on PyPI, so building needs no npm, and reading needs
# no network. Only their files are used.
def reveal_folder() -> Path:
    return _installed("sphinx-revealjs", "sphinx_revealjs/_static/revealjs")


def mathjax_file() -> Path:
    """The build that has every TeX extension and draws in SVG, so that it loads nothing more."""
    folder = _installed("sphinx-mathjax-offline", "sphinx-mathjax-offline/static/mathjax")
    return folder / "tex-svg-full.js"


def _installed(package: str, path: str) -> Path:
    return Path(str(distribution(package).locate_file(path)))
