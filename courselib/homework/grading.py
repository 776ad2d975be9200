"""Grading a course: each submission apart, so that one student's mishap touches no one else."""

from dataclasses import dataclass
from pathlib import Path

from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbgrader.api import Gradebook, MissingEntry
from sqlalchemy.exc import DatabaseError
from tqdm import tqdm

from courselib.homework.converters import autograde_from_staging, first_line
from courselib.homework.course import CONFIG, Course, open_course
from courselib.homework.feedback import feedback_page
from courselib.homework.flags import problems_in
from courselib.homework.grades import export_grades, read_grades
from courselib.homework.marks import export_marks, import_marks
from courselib.homework.pages import render
from courselib.homework.release import record_source
from courselib.homework.spreadsheet import Row
from courselib.homework.storage import digest, notebooks_in, read_notebook, write_whole
from courselib.homework.submissions import (
    Submission,
    find_submissions,
    fingerprint,
    stage,
)

PENDING = "not graded yet: grading was interrupted"
RECEIPTS = ("timestamp.txt", "submission_secret.txt")
CAUSES: dict[type[Exception], str] = {
    CellTimeoutError: "it timed out and could not be stopped, perhaps in an endless loop",
    DeadKernelError: "its kernel died, from a call to exit, a crash or a lack of memory",
}


@dataclass
class Outcome:
    rows: list[Row]  # those of grades.csv
    unmarked: int  # written answers that await a mark


def grade(folder: Path, *, force: bool = False) -> Outcome:
    """Run what is new or changed, then write grades.csv, marks.csv and the feedback."""
    with open_course(folder) as course:
        # A slip in either file is better found now than after the long part.
        read_grades(course)
        import_marks(course)
        submissions = list(find_submissions(course))
        pending = _stale(course, submissions, force)
        submissions += _withdrawn(course, submissions)
        try:
            _run_all(course, pending)
        finally:
            outcome = _report(course, submissions)
        return outcome


def _stale(
    course: Course, submissions: list[Submission], force: bool
) -> list[tuple[Submission, str]]:
    """The submissions that must be run, each with a digest of all that decides its score."""
    config = course.root / CONFIG
    settings = config.read_bytes() if config.exists() else b""
    sources = {
        name: fingerprint(course, course.folder("source") / name) for name in course.assignments()
    }
    stale = []
    for submission in submissions:
        if not submission.notebooks:
            continue
        try:
            work = fingerprint(course, submission.folder(course, "submitted"))
        except OSError as error:
            submission.problems.append(f"not graded: {error.strerror}: {Path(error.filename).name}")
            continue
        version = digest(settings, sources[submission.assignment], work)
        submission.graded = (
            not force
            and course.ledger["graded"].get(submission.key) == version
            and _has_results(course, submission)
        )
        if not submission.graded:
            submission.problems.append(PENDING)
            stale.append((submission, version))
    for assignment in sorted({submission.assignment for submission, _ in stale}):
        with course.staging():
            record_source(course, assignment)  # so that a corrected test counts at once
    return stale


def _has_results(course: Course, submission: Submission) -> bool:
    folder = submission.folder(course, "autograded")
    with course.gradebook() as gradebook:
        try:
            gradebook.find_submission(submission.assignment, submission.student)
        except MissingEntry:
            return False
    return all((folder / name).exists() for name in submission.notebooks)


def _withdrawn(course: Course, submissions: list[Submission]) -> list[Submission]:
    """Work that the gradebook knows and submitted/ no longer holds. It keeps its last score."""
    present = {submission.key for submission in submissions}
    with course.gradebook() as gradebook:
        known = [
            Submission(each.student.id, assignment.name, problems=["no longer in submitted/"])
            for assignment in gradebook.assignments
            for each in assignment.submissions
        ]
    withdrawn = [submission for submission in known if submission.key not in present]
    for submission in withdrawn:
        submission.graded = submission.key in course.ledger["graded"]
    return withdrawn


def _run_all(course: Course, pending: list[tuple[Submission, str]]) -> None:
    with tqdm(pending, desc="Grading", unit="submission", disable=not pending) as bar:
        for submission, version in bar:
            bar.set_postfix_str(submission.key)
            course.ledger["graded"].pop(submission.key, None)
            course.save_ledger()
            failure = _run(course, submission)
            submission.problems.remove(PENDING)
            if failure:
                submission.problems.append(f"not graded: {failure}")
            else:
                submission.graded = True
                course.ledger["graded"][submission.key] = version
                course.save_ledger()


def _run(course: Course, submission: Submission) -> str | None:
    """Autograde one submission; if that fails, say why."""
    try:
        with course.staging() as staging:
            stage(course, submission, staging)
            autograde_from_staging(course, submission.student, submission.assignment)
    except DatabaseError:
        raise  # that is no student's fault
    except Exception as error:
        return CAUSES.get(type(error)) or first_line(error)
    return None


def _report(course: Course, submissions: list[Submission]) -> Outcome:
    import_marks(course)  # again, as the assistant may have been marking meanwhile
    with course.gradebook() as gradebook:
        for submission in submissions:
            if submission.graded:
                _write_feedback(course, gradebook, submission)
            elif PENDING not in submission.problems:
                _write_no_feedback(course, submission)
    unmarked = export_marks(course, submissions)
    return Outcome(export_grades(course, submissions), unmarked)


def _write_feedback(course: Course, gradebook: Gradebook, submission: Submission) -> None:
    """Write a page for each notebook, and add what went wrong in it to the problems."""
    autograded, feedback = (submission.folder(course, step) for step in ("autograded", "feedback"))
    if gradebook.find_submission(submission.assignment, submission.student).total_seconds_late:
        submission.problems.append("handed in after the due date")
    about_files = list(submission.problems)
    for name in submission.notebooks:
        notebook, stem = read_notebook(autograded / name), Path(name).stem
        marked = gradebook.find_submission_notebook(stem, submission.assignment, submission.student)
        problems = problems_in(notebook)
        submission.problems += problems
        page = feedback_page(notebook, marked, about_files + problems)
        write_whole(feedback / f"{stem}.html", page.encode("utf-8", "replace"))
    _copy_receipts(course, submission)


def _write_no_feedback(course: Course, submission: Submission) -> None:
    """Tell the student why there is no score, in place of any page about an earlier attempt."""
    if submission.assignment and submission.folder(course, "submitted").is_dir():
        for source in notebooks_in(course.folder("source") / submission.assignment):
            title = f"{source.stem}: feedback for {submission.student}"
            page = render(title, "No score: please see your instructor", [], submission.problems)
            path = submission.folder(course, "feedback") / f"{source.stem}.html"
            write_whole(path, page.encode("utf-8", "replace"))
            _copy_receipts(course, submission)


def _copy_receipts(course: Course, submission: Submission) -> None:
    """`nbgrader release_feedback` needs these to return a page to the right student."""
    for name in RECEIPTS:
        if (receipt := submission.folder(course, "submitted") / name).is_file():
            write_whole(submission.folder(course, "feedback") / name, receipt.read_bytes())
