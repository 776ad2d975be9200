"""Putting a submission back into the shape of its assignment, keeping the student's work."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell
from nbgrader.api import Gradebook, Notebook
from nbgrader.preprocessors import NbGraderPreprocessor

from courselib.instructor.storage import read_notebook

NEW_CELL = {"code": new_code_cell, "markdown": new_markdown_cell, "raw": new_raw_cell}
NAMES_LISTED = 4


class Repair(NbGraderPreprocessor):
    """Alone, nbgrader fails on a duplicated cell, and gives nothing for a deleted test."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        about = resources["nbgrader"]
        with Gradebook(about["db_url"]) as gradebook:
            cells = _recorded_cells(gradebook.find_notebook(about["notebook"], about["assignment"]))
        # The gradebook does not keep the cells in order, so the order comes from the source.
        layout = self.parent.parent.coursedir
        folder = layout.format_path(layout.source_directory, ".", about["assignment"])
        source = read_notebook(Path(folder, about["notebook"] + ".ipynb"))
        in_order = iter([name for name in map(grade_id, source.cells) if name in cells])
        in_source = set(map(grade_id, source.cells))  # a header's or footer's cells are not
        names = [next(in_order) if name in in_source else name for name in cells]
        return repair(nb, [cells[name] for name in names]), resources


def repair(submitted: NotebookNode, originals: list[NotebookNode]) -> NotebookNode:
    """The assignment's cells in their order, each followed by those the student put after it.

    What had to be mended is listed in the new notebook's metadata.
    """
    by_name = {grade_id(cell): cell for cell in originals}
    copies: dict[str, list[NotebookNode]] = defaultdict(list)
    for cell in submitted.cells:
        if cell_name(cell) in by_name:
            copies[cell_name(cell)].append(cell)
    kept = {name: _written_in(found, by_name[name]) for name, found in copies.items()}

    added: dict[str, list[NotebookNode]] = defaultdict(list)
    after = ""
    for cell in submitted.cells:
        name = cell_name(cell)
        if name in kept and cell is kept[name][0]:
            after = name
        elif name not in kept or _is_further_code(cell, kept[name], by_name[name]):
            added[after].append(_plain(cell))

    cells = added[""]
    for name, original in by_name.items():
        cells += [_restored(original, kept.get(name, [])), *added[name]]
    repairs = [
        *_listed("deleted", [name for name in by_name if name not in copies]),
        *_listed("duplicated", [name for name, found in copies.items() if len(found) > 1]),
    ]
    if not copies:
        repairs = ["it has none of this assignment's cells, so it may be the wrong notebook"]
    return new_notebook(cells=cells, metadata={"courselib": {"repairs": repairs}})


def grade_id(cell: NotebookNode) -> str:
    about = cell.get("metadata", {}).get("nbgrader")
    return str(about.get("grade_id", "")) if isinstance(about, dict) else ""


def cell_name(cell: NotebookNode) -> str:
    """Some editors drop a cell's metadata but keep its id, which in the templates is the same."""
    return grade_id(cell) or str(cell.get("id", ""))


def _written_in(copies: list[NotebookNode], original: NotebookNode) -> list[NotebookNode]:
    """The copies of an answer cell that the student changed; otherwise just the first copy."""
    changed = [cell for cell in copies if cell.source != original.source]
    return changed if changed and original.metadata.nbgrader.solution else copies[:1]


def _is_further_code(cell: NotebookNode, kept: list[NotebookNode], original: NotebookNode) -> bool:
    """A second copy of a code answer runs where the student put it, as it did for them."""
    return original.cell_type == "code" and any(cell is other for other in kept)


def _restored(original: NotebookNode, kept: list[NotebookNode]) -> NotebookNode:
    """A cell with the original's type and metadata, and in an answer cell the student's text."""
    cell = _plain(original)
    cell.metadata = original.metadata
    if original.metadata.nbgrader.solution and original.cell_type == "code":
        # A restored stub would overwrite an answer that was given in a cell of the student's own.
        cell.source = kept[0].source if kept else "# This cell was deleted."
    elif original.metadata.nbgrader.solution and kept:
        cell.source = "\n\n".join(dict.fromkeys(copy.source for copy in kept))
    if kept:
        cell.update(_attachments(kept[0], cell.cell_type))
    return cell


def _plain(cell: NotebookNode) -> NotebookNode:
    """A cell without outputs or metadata, where a tag could tell the grader to skip it."""
    new_cell = NEW_CELL.get(cell.cell_type, new_raw_cell)
    return new_cell(cell.source, **_attachments(cell, cell.cell_type))


def _attachments(cell: NotebookNode, cell_type: str) -> dict[str, Any]:
    """The pictures pasted into a text cell."""
    pasted = cell_type == "markdown" and cell.get("attachments")
    return {"attachments": pasted} if pasted else {}


def _listed(mishap: str, names: list[str]) -> list[str]:
    if len(names) > NAMES_LISTED:
        return [f"{len(names)} cells were {mishap}"]
    return [f"cell {name} was {mishap}" for name in names]


def _recorded_cells(notebook: Notebook) -> dict[str, NotebookNode]:
    """The cells as the gradebook has them: with the hidden tests, without the solutions."""
    grades = {cell.name: cell.max_score for cell in notebook.grade_cells}
    tasks = {cell.name: cell.max_score for cell in notebook.task_cells}
    solutions = {cell.name for cell in notebook.solution_cells}
    points = grades | tasks
    return {
        cell.name: NEW_CELL[cell.cell_type](
            cell.source,
            metadata={
                "nbgrader": {
                    "schema_version": 3,
                    "grade_id": cell.name,
                    "grade": cell.name in grades,
                    "solution": cell.name in solutions,
                    "task": cell.name in tasks,
                    "locked": cell.locked,
                    **({"points": points[cell.name]} if cell.name in points else {}),
                }
            },
        )
        for cell in notebook.source_cells
    }
