"""Grading a course: each submission apart, so that one student's mishap touches no one else."""

import errno
from pathlib import Path

from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbgrader.api import MissingEntry
from sqlalchemy.exc import DatabaseError
from tqdm import tqdm

from courselib.instructor.converters import autograde_from_staging, first_line
from courselib.instructor.course import Course, open_course
from courselib.instructor.gradebook.grades import read_grades
from courselib.instructor.gradebook.marks import import_marks
from courselib.instructor.grading.isolation import IsolationError, require_isolation
from courselib.instructor.grading.results import Outcome, write_results
from courselib.instructor.grading.submissions import (
    Submission,
    find_submissions,
    fingerprint,
    stage,
    unfiled_download,
)
from courselib.instructor.release import record_source
from courselib.instructor.storage import digest
from courselib.messages import name_some

PENDING = "not graded yet: it is new or changed, or grading was interrupted"
CAUSES: dict[type[Exception], str] = {
    CellTimeoutError: "cell after cell timed out and could not be stopped",
    DeadKernelError: "its kernel died in cell after cell, from a crash or a lack of memory",
}
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def grade(folder: Path, *, force: bool = False, isolated: bool = True) -> Outcome:
    """Run what is new or changed, then write grades.csv, marks.csv and the feedback."""
    with open_course(folder) as course:
        if not isolated:
            course.config.Examine.isolated = False
        submissions = _survey(course, force)
        if course.config.Examine.get("isolated", True) and any(s.pending for s in submissions):
            require_isolation(course.root)
        notices = import_marks(course)
        try:
            _run_all(course, [each for each in submissions if each.pending])
        finally:
            outcome = write_results(course, submissions)
        outcome.notices = [*dict.fromkeys(notices + outcome.notices), *unfiled_download(course)]
        return outcome


def refresh(course: Course, assignment: str) -> Outcome:
    """Take in the marks and totals typed since grading, without running anyone's code."""
    submissions = _survey(course, force=False)
    for submission in submissions:
        version, failure = course.ledger["failed"].get(submission.key, (None, ""))
        if submission.pending and version == submission.version:
            _settle(submission, failure)
    if new := [
        each.student for each in submissions if each.pending and each.assignment == assignment
    ]:
        raise ValueError(
            f"Run `courselib homework grade` first: "
            f"{assignment} is new or changed for {name_some(new)}."
        )
    return write_results(course, submissions)


def _survey(course: Course, force: bool) -> list[Submission]:
    """Every submission. Those that must be run are pending."""
    read_grades(course)  # a slip in it is better found now than after the long part
    settings = course.settings()
    sources = {
        name: fingerprint(course, course.folder("source") / name) for name in course.assignments()
    }
    submissions = find_submissions(course)
    for submission in submissions:
        if not submission.notebooks:
            continue
        try:
            work = fingerprint(course, submission.folder(course, "submitted"))
        except OSError as error:
            submission.problems.append(f"not graded: {error.strerror}: {Path(error.filename).name}")
            continue
        ids = ["any id"] if submission.other_ids is None else submission.other_ids
        submission.version = digest(settings, sources[submission.assignment], work, *ids)
        submission.graded = (
            not force
            and course.ledger["graded"].get(submission.key) == submission.version
            and _has_results(course, submission)
        )
        if not submission.graded:
            submission.pending = True
            submission.problems.append(PENDING)
    return submissions


def _has_results(course: Course, submission: Submission) -> bool:
    folder = submission.folder(course, "autograded")
    with course.gradebook() as gradebook:
        try:
            gradebook.find_submission(submission.assignment, submission.student)
        except MissingEntry:
            return False
    return all((folder / name).exists() for name in submission.notebooks)


def _run_all(course: Course, pending: list[Submission]) -> None:
    for assignment in sorted({submission.assignment for submission in pending}):
        with course.staging():
            record_source(course, assignment)  # so that a corrected test counts at once
    # With `disable=None`, tqdm keeps out of redirected output.
    with tqdm(pending, "Grading", unit="submission", disable=None if pending else True) as bar:
        for submission in bar:
            bar.set_postfix_str(submission.key)
            for record in ("graded", "failed"):
                course.ledger[record].pop(submission.key, None)
            course.save_ledger()
            if failure := _run(course, submission):
                course.ledger["failed"][submission.key] = submission.version, failure
            else:
                course.ledger["graded"][submission.key] = submission.version
            course.save_ledger()
            _settle(submission, failure)


def _settle(submission: Submission, failure: str | None) -> None:
    submission.pending, submission.graded = False, not failure
    submission.problems.remove(PENDING)
    if failure:
        submission.problems.append(f"not graded: {failure}")


def _run(course: Course, submission: Submission) -> str | None:
    """Autograde one submission; if that fails, say why."""
    try:
        with course.staging() as staging:
            stage(course, submission, staging)
            autograde_from_staging(course, submission.student, submission.assignment)
    except Exception as error:
        if (
            isinstance(error, DatabaseError | IsolationError)
            or getattr(error, "errno", 0) in NO_ROOM
        ):
            raise  # that is no student's fault
        return CAUSES.get(type(error)) or first_line(error)
    return None
