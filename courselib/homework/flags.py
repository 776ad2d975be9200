"""What an instructor should know about a submission, read from the notebook once it has run."""

from collections.abc import Iterator

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_locked

from courselib.homework.repair import grade_id
from courselib.homework.sheet import NotAccepted, WrongId

TIMEOUT = "CellTimeoutError"
# How a test fails when the answer is merely wrong or missing.
ORDINARY = {NotAccepted.__name__, "AssertionError", "NotImplementedError", "NameError"}


def errors(cell: NotebookNode) -> dict[str, str]:
    """The name and message of each error that a cell raised."""
    outputs = cell.get("outputs", [])
    return {output.ename: output.evalue for output in outputs if output.output_type == "error"}


def problems_in(notebook: NotebookNode) -> list[str]:
    repairs = notebook.metadata.get("courselib", {}).get("repairs", [])
    found = (problem for cell in notebook.cells for problem in _problems_in_cell(cell))
    return list(dict.fromkeys([*repairs, *found]))


def _problems_in_cell(cell: NotebookNode) -> Iterator[str]:
    where = f"cell {grade_id(cell)}" if grade_id(cell) else "a cell that the student added"
    raised = errors(cell)
    if TIMEOUT in raised:
        yield f"{where} timed out, perhaps in an endless loop"
    elif WrongId.__name__ in raised:
        yield raised[WrongId.__name__]
    elif is_locked(cell):
        ordinary = ORDINARY if is_grade(cell) else set()
        yield from (f"{where} stopped with {name}" for name in raised if name not in ordinary)
