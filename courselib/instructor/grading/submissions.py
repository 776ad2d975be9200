"""Finding what each student handed in, whatever they called it."""

import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import nbformat

from courselib.homework.data import plain_id
from courselib.instructor.course import Course
from courselib.instructor.grading.lateness import TIMESTAMP, read_timestamp
from courselib.instructor.grading.recognition import Recogniser
from courselib.instructor.lms import is_from_download
from courselib.instructor.register import read_register
from courselib.instructor.storage import digest, listing, notebooks_in, read_notebook
from courselib.messages import name_some


@dataclass
class Submission:
    """One row of grades.csv in the making. Without notebooks, it cannot be graded."""

    student: str
    assignment: str
    notebooks: dict[str, Path] = field(default_factory=dict)  # by the name each should have
    problems: list[str] = field(default_factory=list)
    other_ids: list[str] | None = field(default_factory=list)
    timestamp: datetime | None = None
    version: str = ""  # a digest of all that decides its score
    pending: bool = False
    graded: bool = False
    excluded: bool = False

    @property
    def key(self) -> str:
        return f"{self.student}/{self.assignment}"

    def folder(self, course: Course, step: str) -> Path:
        return course.folder(step) / self.student / self.assignment


def find_submissions(course: Course) -> list[Submission]:
    """All that is in submitted/, all that once was, and everyone on a roster."""
    found = {submission.key: submission for submission in _in_folders(course)}
    for submission in _in_gradebook(course):
        if submission.key not in found or found[submission.key].excluded:
            kept = found.setdefault(submission.key, submission)
            kept.graded = submission.key in course.ledger["graded"]  # it keeps its last score
    for assignment in course.assignments():
        present = {
            plain_id(each.student) for each in found.values() if each.assignment == assignment
        }
        for student, entry in read_register(course.root, assignment).students.items():
            if work := found.get(f"{student}/{assignment}"):
                work.other_ids = entry.ids
                work.problems += [*entry.remarks, *entry.choices.values()]
            elif plain_id(student) not in present:
                absent = Submission(student, assignment, problems=[entry.why_absent()])
                found[absent.key] = absent
    _name_doubles(course, found.values())
    return list(found.values())


def unfiled_download(course: Course) -> Iterator[str]:
    if names := [
        path.name for path in listing(course.folder("submitted")) if _is_unfiled(course, path)
    ]:
        yield (
            f"Passed over {name_some(names, most=2)} in submitted/. "
            "File an LMS's download with `courselib homework collect`."
        )


def _is_unfiled(course: Course, path: Path) -> bool:
    has_work = any((path / assignment).is_dir() for assignment in course.assignments())
    inside = sum(is_from_download(each.name) for each in listing(path))
    return not has_work and (is_from_download(path.name) or inside > 1)


def _in_gradebook(course: Course) -> list[Submission]:
    with course.gradebook() as gradebook:
        return [
            Submission(each.student.id, assignment.name, problems=["no longer in submitted/"])
            for assignment in gradebook.assignments
            for each in assignment.submissions
        ]


def _name_doubles(course: Course, submissions: Iterable[Submission]) -> None:
    spellings = defaultdict(list)
    for path in listing(course.folder("submitted")):
        spellings[plain_id(path.name)].append(path.name)
    for submission in submissions:
        if others := [
            n for n in spellings[plain_id(submission.student)] if n != submission.student
        ]:
            submission.problems.append(f"the same id as the folder {', '.join(others)}")


def _in_folders(course: Course) -> Iterator[Submission]:
    """Everything in submitted/, including what is in the wrong place."""
    assignments, excluded = course.assignments(), course.layout.student_id_exclude.split(",")
    misplaced = "not graded: a submission goes in submitted/STUDENT/ASSIGNMENT/"
    for student in listing(course.folder("submitted")):
        if _is_unfiled(course, student):
            continue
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
            elif student.name in excluded:
                submission.excluded = True
                submission.problems.append("left out by student_id_exclude")
            elif folder.name in assignments:
                _match_notebooks(course, submission)
                try:
                    submission.timestamp = read_timestamp(folder)
                except ValueError as error:
                    submission.problems.append(str(error))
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
    if len(wanted) == 1 or not others:
        places = dict.fromkeys(others, wanted[0])
    else:
        place = Recogniser(course, submission.assignment).place
        places = {name: place(name, found[name].read_bytes())[0] or "" for name in others}
    for name in missing:
        candidates = [other for other in others if places[other] == name]
        if len(candidates) == 1 or len(missing) == len(others) == 1:
            renamed = (candidates or others)[0]
            submission.notebooks[name] = found[renamed]
            others.remove(renamed)
        else:
            submission.problems.append(f"{name} is missing")
    if others:
        submission.problems.append(f"not graded: {', '.join(others)}")
    elif not submission.notebooks and (files := [path.name for path in listing(folder)]):
        submission.problems.append(f"the folder holds only {', '.join(files)}")


def _is_notebook(path: Path) -> bool:
    try:
        return bool(read_notebook(path).cells)
    except (ValueError, OSError):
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
        if path.suffix != ".ipynb" and path != source / TIMESTAMP:
            copy = target / path.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
    if submission.timestamp:
        (target / TIMESTAMP).write_text(f"{submission.timestamp} UTC", encoding="utf-8")
    for name, path in submission.notebooks.items():
        (target / name).write_text(nbformat.v4.writes(read_notebook(path)), encoding="utf-8")
