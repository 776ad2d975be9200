"""marks.csv: the written answers, for marking in a spreadsheet.

The gradebook is where marks live. The ledger remembers what marks.csv was given, so a mark typed
there since is told apart from one changed in the gradebook, and neither undoes the other.
"""

from typing import Any

from nbgrader.api import Comment, Grade, Gradebook, MissingEntry

from courselib.homework.course import Course
from courselib.homework.feedback import awaits_mark
from courselib.homework.repair import grade_id
from courselib.homework.spreadsheet import Row, number, read_rows, show, write_rows
from courselib.homework.storage import digest, read_notebook
from courselib.homework.submissions import Submission

MARKS = "marks.csv"
KEY = ["student", "assignment", "question"]
COLUMNS = [*KEY, "mark", "max_mark", "comment", "answer", "problem"]
NEEDED = [*KEY, "mark", "comment"]
STRAY = "not counted: the first three columns match no graded answer"
LONGEST_ANSWER = 30_000  # a spreadsheet's cell holds no more


def import_marks(course: Course) -> None:
    """Copy what was typed into marks.csv to the gradebook: all of it, or on an error none."""
    rows = read_rows(course.root / MARKS, NEEDED)
    with course.gradebook() as gradebook:
        for row in rows:
            try:
                _import_row(gradebook, row, course.ledger["marks"].get(_key(row), {}))
            except ValueError as error:
                raise ValueError(f"{MARKS}, row {_key(row)}: {error}.") from None
        gradebook.db.commit()


def _import_row(gradebook: Gradebook, row: Row, given: dict[str, Any]) -> None:
    """An empty cell changes nothing, so saving a stale copy of the file cannot wipe marks."""
    mark, remark = row["mark"].strip(), _tidy(row["comment"])
    questions = _questions(gradebook, row["student"], row["assignment"])
    if row["question"] not in questions:
        return  # `export_marks` keeps the row, and says so
    grade, comment = questions[row["question"]]
    if mark:
        value = number(mark)
        if value is None or _is_new(show(value), given.get("mark", ""), show(grade.manual_score)):
            if value is None or not 0 <= value <= grade.max_score:
                raise ValueError(f"a mark is a number from 0 to {grade.max_score:g}, not {mark!r}")
            grade.manual_score = value
        grade.needs_manual_grade = awaits_mark(grade)
    if remark and _is_new(remark, given.get("comment", ""), _tidy(comment.manual_comment)):
        comment.manual_comment = remark


def _is_new(typed: str, given: str, in_gradebook: str) -> bool:
    if not in_gradebook:  # so marks.csv can refill a gradebook that was lost
        return True
    if typed in (given, in_gradebook):
        return False
    if in_gradebook != given:
        raise ValueError(
            f"it says {typed!r}, but the gradebook was changed to {in_gradebook!r}; "
            "make them agree, or empty the cell to keep the gradebook's"
        )
    return True


def export_marks(course: Course, submissions: list[Submission]) -> int:
    """Write marks.csv, and count the answers that await a mark.

    A submission whose answer is no longer the one that was marked gains a problem.
    """
    typed = {_key(row): row for row in read_rows(course.root / MARKS, NEEDED)}
    rows, given, waiting = [], dict(course.ledger["marks"]), 0
    with course.gradebook() as gradebook:
        for submission in submissions:
            questions = _questions(gradebook, submission.student, submission.assignment)
            for question, (grade, comment) in questions.items():
                row = {
                    "student": submission.student,
                    "assignment": submission.assignment,
                    "question": question,
                    "mark": show(grade.manual_score),
                    "max_mark": show(grade.max_score),
                    "comment": _tidy(comment.manual_comment),
                    "answer": _answer(course, submission, grade),
                }
                key = _key(row)
                given[key] = entry = _remember(row, given.get(key, {}), submission.graded)
                if row["mark"] and entry["marked"] != entry["shown"]:
                    submission.problems.append(f"answer {question} changed after it was marked")
                row["problem"] = "; ".join(submission.problems)
                rows.append(typed.pop(key, {}) | row)  # with any columns the marker added
                waiting += submission.graded and awaits_mark(grade)
    rows += [row | {"problem": STRAY} for row in typed.values() if row["mark"] or row["comment"]]
    rows.sort(key=lambda row: (row["assignment"], row["question"], row["student"]))
    write_rows(course, MARKS, COLUMNS, rows)
    course.ledger["marks"] = given
    course.save_ledger()
    return waiting


def _remember(row: Row, before: dict[str, str], graded: bool) -> dict[str, str]:
    """The row as given, with digests of its answer and of the one that the marker last saw."""
    shown = digest(row["answer"]) if graded else before.get("shown", "")
    is_remarked = (row["mark"], row["comment"]) != (before.get("mark"), before.get("comment"))
    marked = before.get("shown" if is_remarked else "marked") or shown
    return {"mark": row["mark"], "comment": row["comment"], "shown": shown, "marked": marked}


def _questions(
    gradebook: Gradebook, student: str, assignment: str
) -> dict[str, tuple[Grade, Comment]]:
    """A submission's cells that a person marks: those that take both a grade and a comment."""
    try:
        notebooks = gradebook.find_submission(assignment, student).notebooks
    except MissingEntry:
        return {}
    return {
        f"{notebook.name}/{grade.name}" if len(notebooks) > 1 else grade.name: (grade, comment)
        for notebook in notebooks
        for grade in notebook.grades
        for comment in notebook.comments
        if comment.name == grade.name
    }


def _answer(course: Course, submission: Submission, grade: Grade) -> str:
    path = submission.folder(course, "autograded") / f"{grade.notebook.name}.ipynb"
    cells = read_notebook(path).cells if submission.graded and path.exists() else []
    text = "".join(cell.source for cell in cells if grade_id(cell) == grade.name)
    return _tidy(text)[:LONGEST_ANSWER]


def _tidy(text: str | None) -> str:
    """Text without the differences that a trip through a spreadsheet makes."""
    return "\n".join((text or "").splitlines()).strip()


def _key(row: Row) -> str:
    return "/".join(row[column] for column in KEY)
