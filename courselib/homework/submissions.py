"""Finding what each student handed in, whatever they called it."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import nbformat

from courselib.homework.course import Course
from courselib.homework.storage import digest, listing, notebooks_in, read_notebook


@dataclass
class Submission:
    """One row of grades.csv in the making. Without notebooks, it cannot be graded."""

    student: str
    assignment: str
    notebooks: dict[str, Path] = field(default_factory=dict)  # by the name each should have
    problems: list[str] = field(default_factory=list)
    graded: bool = False

    @property
    def key(self) -> str:
        return f"{self.student}/{self.assignment}"

    def folder(self, course: Course, step: str) -> Path:
        return course.folder(step) / self.student / self.assignment


def find_submissions(course: Course) -> Iterator[Submission]:
    """Everything in submitted/, including what is in the wrong place."""
    assignments = course.assignments()
    misplaced = "not graded: a submission goes in submitted/STUDENT/ASSIGNMENT/"
    for student in listing(course.folder("submitted")):
        entries = listing(student)
        loose = [path.name for path in entries if not path.is_dir()]
        if not student.is_dir():
            yield Submission(student.name, "", problems=[misplaced])
        elif not entries:
            yield Submission(student.name, "", problems=["not graded: the folder is empty"])
        elif loose:
            yield Submission(student.name, "", problems=[f"{', '.join(loose)} {misplaced}"])
        for folder in filter(Path.is_dir, entries):
            submission = Submission(student.name, folder.name)
            if student.name != student.name.strip():
                submission.problems.append("not graded: remove the spaces round the folder's name")
            elif folder.name in assignments:
                _match_notebooks(course, submission)
            else:
                submission.problems.append(f"not graded: source has no assignment {folder.name}")
            yield submission


def _match_notebooks(course: Course, submission: Submission) -> None:
    folder = submission.folder(course, "submitted")
    wanted = [path.name for path in notebooks_in(course.folder("source") / submission.assignment)]
    # A browser may save a notebook as x.ipynb.json, and an archive may unpack into a subfolder.
    found = {
        path.relative_to(folder).as_posix(): path
        for path in course.files(folder)
        if (".ipynb" in path.name.lower() or path.suffix == ".json") and path.name[0] != "."
    }
    submission.notebooks = {name: found[name] for name in wanted if name in found}
    missing = [name for name in wanted if name not in found]
    others = [name for name in found if name not in wanted and ".ipynb" in name.lower()]
    if missing and not others:
        others = [name for name in found if name not in wanted and _is_notebook(found[name])]
    if len(missing) == len(others) == 1:
        submission.notebooks[missing[0]] = found[others[0]]
        submission.problems.append(f"renamed file: {others[0]} was taken as {missing[0]}")
        return
    submission.problems += [f"{name} is missing" for name in missing]
    if others:
        submission.problems.append(f"not graded: {', '.join(others)}")


def _is_notebook(path: Path) -> bool:
    try:
        return bool(read_notebook(path).cells)
    except ValueError:
        return False


def fingerprint(course: Course, folder: Path) -> str:
    """A digest of the names and contents of a folder's files."""
    files = course.files(folder)
    names = [path.relative_to(folder).as_posix() for path in files]
    return digest(*names, *(digest(path.read_bytes()) for path in files))


def stage(course: Course, submission: Submission, staging: Path) -> None:
    """Copy a submission for nbgrader, with its notebooks under their proper names."""
    source = submission.folder(course, "submitted")
    target = staging / submission.student / submission.assignment
    target.mkdir(parents=True)
    for path in course.files(source):
        if path.suffix != ".ipynb":
            copy = target / path.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
    for name, path in submission.notebooks.items():
        (target / name).write_text(nbformat.v4.writes(read_notebook(path)), encoding="utf-8")
