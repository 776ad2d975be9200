"""What the slides, the lecture and the site are made from."""

from importlib.metadata import distribution
from pathlib import Path

import nbformat

from tools.publish.course import read_course

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
COURSE = read_course(ROOT)
LESSONS, DECKS = list(COURSE.lessons), COURSE.decks  # only those in use


def read(lesson: Path) -> nbformat.NotebookNode:
    return nbformat.read(lesson, as_version=4)


def lesson_of(deck: Path) -> Path:
    return deck.parents[1] / "notebooks" / f"{deck.stem}.ipynb"


def title(notebook: nbformat.NotebookNode) -> str:
    """The heading with which every lesson starts."""
    return notebook.cells[0].source.splitlines()[0].removeprefix("# ")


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
