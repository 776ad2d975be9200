"""What an instructor should know about a submission, read from the notebook once it has run."""

from collections.abc import Iterator
from typing import Any

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_locked

from courselib.homework.answers import NotAccepted, WrongId
from courselib.homework.invigilator import ACCOUNT
from courselib.instructor.grading.repair import grade_id
from courselib.messages import name_some

TIMEOUT, DIED = "CellTimeoutError", "DeadKernelError"
# How an isolated cell fails when it reaches for what it may not have.
REFUSALS = {
    "PermissionError": "from reaching outside its folder, to a file or the network",
    "FileNotFoundError": "by asking for a file that is not in its folder",
    "MemoryError": "from taking too much memory",
    **dict.fromkeys(["URLError", "ConnectionError", "gaierror"], "from using the network"),
}
# How a test fails when the answer is merely wrong or missing.
ORDINARY = {NotAccepted.__name__, "AssertionError", "NotImplementedError", "NameError"}


def errors(cell: NotebookNode) -> dict[str, str]:
    """The name and message of each error that a cell raised."""
    outputs = cell.get("outputs", [])
    return {output.ename: output.evalue for output in outputs if output.output_type == "error"}


def account_of(test: NotebookNode) -> dict[str, Any] | None:
    """What the invigilator saw as a test ran."""
    found = [output.get("data", {}).get(ACCOUNT) for output in test.get("outputs", [])]
    return next(filter(None, reversed(found)), None)


def about_data(notebook: NotebookNode) -> dict[str, Any]:
    """The last account with `data_of`, the id whose data was used, and `for_marker`; if any."""
    accounts = filter(None, map(account_of, filter(is_grade, reversed(notebook.cells))))
    return next((account for account in accounts if "data_of" in account), {})


def problems_in(notebook: NotebookNode) -> list[str]:
    noted = notebook.metadata.get("courselib", {})
    repairs = [*noted.get("repairs", []), *noted.get("stopped", [])]
    found = (problem for cell in notebook.cells for problem in _problems_in_cell(cell))
    accounts = filter(None, map(account_of, filter(is_grade, notebook.cells)))
    if changed := dict.fromkeys(name for account in accounts for name in account["changed"]):
        tampering = f"its code changed the checks ({name_some(changed, most=4)})"
        repairs = [f"{tampering}, so the tests after that score nothing", *repairs]
    return list(dict.fromkeys([*repairs, *found]))


def refusal_in(cell: NotebookNode) -> str | None:
    """What isolation kept a cell from doing, if that ended it."""
    causes = (REFUSALS[name] for name in errors(cell) if name in REFUSALS)
    return next((f"{_where(cell)} was stopped {cause}" for cause in causes), None)


def _where(cell: NotebookNode) -> str:
    return f"cell {grade_id(cell)}" if grade_id(cell) else "a cell that the student added"


def _problems_in_cell(cell: NotebookNode) -> Iterator[str]:
    where, raised = _where(cell), errors(cell)
    if TIMEOUT in raised:
        yield f"{where} timed out, perhaps in an endless loop"
    elif DIED in raised:
        yield f"its kernel died in {where}, so it was graded without that cell"
    elif WrongId.__name__ in raised:
        yield raised[WrongId.__name__]
    elif is_locked(cell):
        ordinary = ORDINARY if is_grade(cell) else set()
        yield from (f"{where} stopped with {name}" for name in raised if name not in ordinary)
