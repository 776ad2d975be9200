"""nbgrader's converters, run on one folder at a time and raising what really went wrong."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nbgrader.api import MissingEntry
from nbgrader.converters import Autograde, BaseConverter, GenerateAssignment, NbGraderException
from nbgrader.utils import remove

from courselib.instructor.course import SILENT, STAGING, Course
from courselib.instructor.storage import notebooks_in


class OneFolder(BaseConverter):
    """nbgrader finds its work by glob, which misreads some names, and only logs its errors."""

    cause: Exception | None = None

    def __init__(self, course: Course, **settings: str) -> None:
        super().__init__(course.directory(**settings), config=course.config, log=SILENT, force=True)
        self.course = course

    def init_notebooks(self) -> None:
        folder = self._format_source(self.coursedir.assignment_id, self.coursedir.student_id)
        names = [path.name for path in notebooks_in(Path(folder))]
        self.assignments = {folder: [folder + os.sep + name for name in names]}

    def init_assignment(self, assignment_id: str, student_id: str) -> None:
        self._noting_failure(super().init_assignment, assignment_id, student_id)
        # By the same fault it may just have copied checkpoints and sources, solutions and all.
        folder = Path(self._format_dest(assignment_id, student_id))
        for path in [each for each in folder.rglob("*") if each.is_file()]:
            if path.suffix == ".ipynb" or self.course.ignores(path.relative_to(folder)):
                remove(str(path))

    def convert_single_notebook(self, notebook_filename: str) -> None:
        self._noting_failure(super().convert_single_notebook, notebook_filename)

    def start(self) -> None:
        try:
            super().start()
        except NbGraderException as error:
            raise self.cause or error from None

    def _noting_failure(self, step: Callable[..., None], *arguments: Any) -> None:
        try:
            step(*arguments)
        except Exception as error:
            self.cause = error
            raise


class GenerateOne(OneFolder, GenerateAssignment):
    pass


class AutogradeOne(OneFolder, Autograde):
    pass


def generate_to_staging(course: Course, assignment: str) -> None:
    """Record an assignment in the gradebook, and write its student version to staging."""
    GenerateOne(course, assignment_id=assignment, release_directory=STAGING).start()


def autograde_from_staging(course: Course, student: str, assignment: str) -> None:
    """Run a staged submission into autograded/, and record its scores in the gradebook."""
    with course.gradebook() as gradebook, contextlib.suppress(MissingEntry):
        gradebook.find_submission(assignment, student).timestamp = None  # its file may be gone
        gradebook.db.commit()
    try:
        AutogradeOne(
            course, student_id=student, assignment_id=assignment, submitted_directory=STAGING
        ).start()
    finally:
        os.environ.pop("NBGRADER_EXECUTION", None)  # nbgrader leaves it set after an error


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
