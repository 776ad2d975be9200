"""After the running: each submission's problems, then marks.csv, grades.csv and the feedback."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from nbgrader.api import Gradebook

from courselib.files.writing import write_whole
from courselib.homework.data import plain_id
from courselib.instructor.course import Course
from courselib.instructor.gradebook.grades import export_grades
from courselib.instructor.gradebook.marks import export_marks, import_marks
from courselib.instructor.gradebook.spreadsheet import Row
from courselib.instructor.grading.feedback import feedback_page
from courselib.instructor.grading.flags import about_data, problems_in
from courselib.instructor.grading.lateness import TIMESTAMP, apply_penalty
from courselib.instructor.grading.submissions import Submission
from courselib.instructor.pages import render
from courselib.instructor.storage import notebooks_in, read_notebook

RECEIPTS = (TIMESTAMP, "submission_secret.txt")


@dataclass
class Outcome:
    rows: list[Row]  # those of grades.csv
    unmarked: list[Submission]  # once for each written answer that awaits a mark
    notices: list[str]
    submissions: list[Submission]


def write_results(course: Course, submissions: list[Submission]) -> Outcome:
    notices = import_marks(course)  # again, as the assistant may have been marking meanwhile
    with course.gradebook() as gradebook:
        for submission in submissions:
            if submission.graded and submission.notebooks:
                _apply_lateness(course, gradebook, submission)
    for_students = [replace(each, problems=list(each.problems)) for each in submissions]
    _add_problems(course, submissions)
    unmarked = export_marks(course, submissions)
    rows, overruled = export_grades(course, submissions)
    with course.gradebook() as gradebook:
        for submission in for_students:
            if not submission.pending:
                _write_feedback(course, gradebook, submission, overruled.get(submission.key))
    strangers = [row for row in rows if "done under the id" in row["problem"]]
    if len(strangers) > 3:
        notices.append(
            f"{len(strangers)} submissions have an id that is not their own. If you gave out ids "
            "that the LMS's roster lacks, collect again with --any-id."
        )
    return Outcome(rows, unmarked, notices, submissions)


def _apply_lateness(course: Course, gradebook: Gradebook, submission: Submission) -> None:
    marked = gradebook.find_submission(submission.assignment, submission.student)
    if marked.total_seconds_late:
        submission.problems.append("handed in after the due date")
    if marked.timestamp:
        for notebook in marked.notebooks:
            apply_penalty(course, submission.student, submission.assignment, notebook.name)


def _add_problems(course: Course, submissions: list[Submission]) -> None:
    """What went wrong as each notebook ran, and which students worked on the same data."""
    users: dict[tuple[str, str], dict[str, Submission]] = defaultdict(dict)
    for submission in submissions:
        for name in submission.notebooks if submission.graded else []:
            notebook = read_notebook(submission.folder(course, "autograded") / name)
            submission.problems += problems_in(notebook)
            if data_of := about_data(notebook).get("data_of"):
                users[submission.assignment, plain_id(data_of)][submission.student] = submission
                if _is_unlisted(submission, data_of):
                    submission.problems.append(
                        f"typed the id {data_of!r}, which is not on the roster and gives other data"
                    )
    for sharing in users.values():
        for student, submission in sharing.items():
            if others := [each for each in sharing if plain_id(each) != plain_id(student)]:
                submission.problems.append(f"typed the same id as {', '.join(others)}")


def _is_unlisted(submission: Submission, typed: str) -> bool:
    """Any address at a student's own id is graded, so a mistyped one picks other data."""
    listed = submission.other_ids
    return bool(listed) and plain_id(typed) not in [plain_id(submission.student), *(listed or [])]


def _write_feedback(
    course: Course, gradebook: Gradebook, submission: Submission, overruled: str | None
) -> None:
    """A page for each notebook. One without a score says why, in place of any earlier page."""
    submitted, feedback = (submission.folder(course, step) for step in ("submitted", "feedback"))
    if not (submission.assignment and submitted.is_dir()) or submission.excluded:
        return
    notes = submission.problems
    if overruled:
        notes = [f"your instructor has set your total to {overruled}", *notes]
    for source in notebooks_in(course.folder("source") / submission.assignment):
        if submission.graded and source.name in submission.notebooks:
            notebook = read_notebook(submission.folder(course, "autograded") / source.name)
            marked = gradebook.find_submission_notebook(
                source.stem, submission.assignment, submission.student
            )
            page = feedback_page(notebook, marked, notes + problems_in(notebook))
        else:
            summary = "Not graded" if overruled else "No score: please see your instructor"
            page = render(f"{source.stem}: feedback for {submission.student}", summary, [], notes)
        write_whole(feedback / f"{source.stem}.html", page.encode("utf-8", "replace"))
        _copy_receipts(submitted, feedback)


def _copy_receipts(submitted: Path, feedback: Path) -> None:
    """`nbgrader release_feedback` needs these to return a page to the right student."""
    for name in RECEIPTS:
        if (submitted / name).is_file():
            write_whole(feedback / name, (submitted / name).read_bytes())
