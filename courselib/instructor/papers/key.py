"""A worked answer key: the instructor's own source, run on one student's data."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.preprocessors import Execute
from nbgrader.utils import is_solution

from courselib.files.writing import write_whole
from courselib.instructor.converters import first_line
from courselib.instructor.course import SILENT, Course, open_course
from courselib.instructor.grading.execution import PATIENCE
from courselib.instructor.grading.flags import about_data, errors
from courselib.instructor.pages import displays, render, sections_of
from courselib.instructor.release import ID_LINE
from courselib.instructor.storage import notebooks_in, read_notebook

MARKER = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?", re.MULTILINE)


def write_keys(folder: Path, student: str, assignment: str | None = None) -> Iterator[Path]:
    """Write keys/STUDENT/ASSIGNMENT/NOTEBOOK.html for each source, and yield its path."""
    student = student.strip()
    if not student.strip(".") or re.search(r"[/\\]", student):
        raise ValueError(f"{student!r} cannot be an id: an id is also the name of a folder.")
    with open_course(folder) as course:
        if assignment:
            course.require(assignment)
        for name in [assignment] if assignment else course.assignments():
            for source in notebooks_in(course.folder("source") / name):
                graded = course.folder("autograded") / student / name / source.name
                about = about_data(read_notebook(graded)) if graded.exists() else {}
                typed = about.get("data_of") or student  # it may be another of their ids
                page = _page(_run(course, source, typed), f"{source.stem}: key for {student}")
                key = Path("keys", student, name, f"{source.stem}.html")
                write_whole(course.root / key, page.encode("utf-8", "replace"))
                yield folder / key


def _run(course: Course, source: Path, student: str) -> NotebookNode:
    notebook = read_notebook(source)
    for cell in notebook.cells:
        cell.source = ID_LINE.sub(lambda _: f"STUDENT = {student!r}", cell.source)
    with course.staging() as staging:
        shutil.copytree(source.parent, staging)
        try:
            execute = Execute(config=course.config, log=SILENT, timeout_func=lambda _: PATIENCE)
            execute.preprocess(notebook, {"metadata": {"path": str(staging)}})
        except Exception as error:
            raise ValueError(f"{source.name} does not run: {first_line(error)}.") from None
    for number, cell in enumerate(notebook.cells, start=1):
        for name, message in errors(cell).items():
            raise ValueError(f"Cell {number} of {source.name} fails with {name}: {message}")
    return notebook


def _page(notebook: NotebookNode, title: str) -> str:
    sections = []
    for section, cells in sections_of(notebook):
        for cell in cells:
            if is_solution(cell):
                kind = "code" if cell.cell_type == "code" else "text"
                section.blocks.append((kind, _solution(cell.source)))
            section.blocks += displays(cell)
        sections.append(section)
    return render(title, "Worked answers, for the instructor", sections)


def _solution(source: str) -> str:
    """The cell without nbgrader's markers and the blanks that are there for students to fill."""
    return re.sub(r"^\w+ = \.\.\..*\n", "", MARKER.sub("", source), flags=re.MULTILINE).strip()
