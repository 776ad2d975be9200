"""An exercise's hints and worked answer, folded, for a reader who cannot ask Python for them."""

import ast
import re

from markupsafe import Markup
from nbformat import NotebookNode

from courselib.exercises.exercise import Exercise
from courselib.exercises.lessons import find
from courselib.views.view import View
from tools.publish.course import SourceError

CHECK = re.compile(r"^check\(\s*([^,)]+)", re.MULTILINE)
PRACTICE = re.compile(r"^\w+ = practice\(.*", re.MULTILINE)


def exercises_by_cell(cells: list[NotebookNode], lesson: str) -> dict[str, Exercise]:
    """The exercise that each code cell checks, by the cell's id."""
    found, names = {}, {}
    if not _imports_check(cells):
        return found
    for cell in cells:
        if drawing := PRACTICE.search(cell.source):  # a problem exists only once it is drawn
            exec(f"{cells[0].source}\n{drawing[0]}", names)
        if checked := CHECK.search(cell.source):
            name = checked[1]
            try:
                found[cell.id] = find(names[name] if name in names else ast.literal_eval(name))
            except (ValueError, SyntaxError) as error:
                where = f"notebooks/{lesson}.ipynb, at check({name})"
                raise SourceError(f"{where}: there is no such exercise. {error}") from None
    return found


def name_checked(cell: NotebookNode) -> str:
    """An exercise's number, or the variable that holds a practice problem."""
    return CHECK.search(cell.source)[1].strip("\"' ")


def numbers_checked(cells: list[NotebookNode]) -> list[str]:
    if not _imports_check(cells):
        return []
    names = (name_checked(cell) for cell in cells if CHECK.search(cell.source))
    return [name for name in names if not name.isidentifier()]


def _imports_check(cells: list[NotebookNode]) -> bool:
    """A `check` in any other lesson is not ours."""
    return any("courselib.exercises" in cell.source for cell in cells)


def folded_help(exercise: Exercise) -> Markup:
    hints = [_fold(f"Hint {n}", View(hint)) for n, hint in enumerate(exercise.hints, start=1)]
    return Markup().join([*hints, _fold("Worked answer", *exercise.solution().parts)])


def _fold(summary: str, *views: View) -> Markup:
    content = Markup("".join(view._repr_html_() for view in views))
    return Markup('<details class="help"><summary>{}</summary>{}</details>').format(
        summary, content
    )
