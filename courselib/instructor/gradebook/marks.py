"""marks.csv: the written answers, for marking in a spreadsheet.

The gradebook is where marks live. The ledger remembers what marks.csv was given, so a mark typed
there since is told apart from one changed in the gradebook, and neither undoes the other. It also
keeps each row's earlier versions, so an old copy of the file changes only what was typed in it.
"""

from collections import defaultdict
from functools import cache, partial
from itertools import dropwhile, takewhile
from typing import Any

from nbgrader.api import Comment, Grade, Gradebook, MissingEntry
from nbgrader.utils import is_task

from courselib.instructor.course import Course
from courselib.instructor.gradebook.rubric import Rubric, likenesses, read_rubric
from courselib.instructor.gradebook.spreadsheet import (
    VERSION,
    Row,
    as_given,
    number,
    read_rows,
    show,
    write_rows,
)
from courselib.instructor.grading.feedback import awaits_mark
from courselib.instructor.grading.flags import about_data
from courselib.instructor.grading.repair import grade_id
from courselib.instructor.grading.submissions import Submission
from courselib.instructor.storage import digest, read_notebook
from courselib.messages import name_some

MARKS = "marks.csv"
KEY = ["student", "assignment", "question"]
COLUMNS = [*KEY, "mark", "max_mark", "comment", "answer", "problem"]
TICK, RUBRIC, FLAG = "tick_lines", "rubric_lines", "answer_flag"  # for questions that have them
NEEDED = [*KEY, "mark", "comment"]
STRAY = "not counted: the first three columns match no graded answer"
STALE = "changed after it was marked"
DOUBT = (
    "Kept the mark or comment for {}, since marks.csv may be a copy from before it was entered. "
    "To withdraw or change it, open marks.csv afresh, empty or change the cell, and grade again."
)
LONGEST_ANSWER = 30_000  # a spreadsheet's cell holds no more


def import_marks(course: Course) -> list[str]:
    """Copy what was typed into marks.csv to the gradebook: all of it, or on an error none.

    Returns a notice if the file asks for a change that an old copy of it would also show.
    """
    rows, doubtful = dict[str, Row](), []
    for row in read_rows(course.root / MARKS, NEEDED):
        if any(row[column].strip() for column in KEY) and rows.setdefault(_key(row), row) != row:
            raise ValueError(f"{MARKS} has two rows for {_key(row)}; delete one.")
    asked = cache(partial(_question_text, course))
    with course.gradebook() as gradebook:
        for key, row in rows.items():
            questions = _questions(gradebook, row["student"], row["assignment"])
            if row["question"] not in questions:
                continue  # `export_marks` keeps the row, and says so
            given = course.ledger["marks"].get(key, {})
            grade, comment = questions[row["question"]]
            try:
                if row.get(TICK, "").strip():
                    text = asked(row["assignment"], grade.notebook.name, grade.name)
                    row |= _from_ticks(row, given, read_rubric(text, grade.max_score))
                if not _import_row(row, given, grade, comment):
                    doubtful.append(key)
            except ValueError as error:
                raise ValueError(f"{MARKS}, row {key}: {error}.") from None
        gradebook.db.commit()
    for key in doubtful:
        course.ledger["marks"][key].setdefault("earlier", [["", ""]])  # now the row has a version
    return [DOUBT.format(name_some(doubtful))] if doubtful else []


def _from_ticks(row: Row, given: dict[str, Any], rubric: Rubric) -> Row:
    """The cells as if they had been typed. A mark typed beside the ticks overrules them."""
    points, comment = rubric.ticked(row[TICK].strip(), _tidy(row["comment"]))
    versions = [*given.get("earlier", []), [given.get("mark", "")]]
    as_written = (as_given(row, versions) or versions[0])[0]
    is_typed = row["mark"].strip() and number(row["mark"]) != number(as_written)
    return {"mark": row["mark"] if is_typed else show(points), "comment": comment}


def _question_text(course: Course, assignment: str, notebook: str, name: str) -> str:
    """The text that sets a written question: a task's own, or else the cell above the answer."""
    path = course.folder("source") / assignment / f"{notebook}.ipynb"
    cells = read_notebook(path).cells if path.exists() else []
    for above, cell in zip([None, *cells], cells, strict=False):
        if grade_id(cell) == name:
            setting = cell if is_task(cell) else above
            return setting.source if setting and setting.cell_type == "markdown" else ""
    return ""


def _import_row(row: Row, given: dict[str, Any], grade: Grade, comment: Comment) -> bool:
    """Apply what was changed in a row. False if a mark or comment stays that the row lacks."""
    value, remark = number(row["mark"]), _tidy(row["comment"])
    mark = row["mark"].strip() if value is None else show(value)
    last = [given.get("mark", ""), given.get("comment", "")]
    versions = [*given.get("earlier", []), last]
    known = as_given(row, versions)
    stays = False

    def decide(typed: str, column: int, in_gradebook: str) -> str:
        nonlocal stays
        is_untouched = typed == (known or versions[0])[column] and typed != last[column]
        if is_untouched or not (typed or known):
            stays |= bool(last[column]) and typed != in_gradebook
            return in_gradebook
        if not typed:
            return "" if in_gradebook == last[column] else in_gradebook
        return typed if _is_new(typed, last[column], in_gradebook) else in_gradebook

    if decide(mark, 0, show(grade.manual_score)) != show(grade.manual_score):
        if mark and (value is None or not 0 <= value <= grade.max_score):
            raise ValueError(f"a mark is a number from 0 to {grade.max_score:g}, not {mark!r}")
        grade.manual_score = value
    if mark or last[0]:
        grade.needs_manual_grade = awaits_mark(grade)
    if decide(remark, 1, _tidy(comment.manual_comment)) != _tidy(comment.manual_comment):
        comment.manual_comment = remark or None
    return not stays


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


def export_marks(course: Course, submissions: list[Submission]) -> list[Submission]:
    """Write marks.csv, and list a submission for each answer that awaits a mark.

    A submission whose answer is no longer the one that was marked gains a problem.
    """
    typed = {_key(row): row for row in read_rows(course.root / MARKS, NEEDED)}
    rows, given, waiting = [], dict(course.ledger["marks"]), []
    by_question: dict[tuple[str, str, str], list[Row]] = defaultdict(list)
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
                    **_answer(course, submission, grade),
                }
                key = _key(row)
                given[key] = entry = _remember(row, given.get(key, {}), submission.graded)
                if row["mark"] and entry["marked"] != entry["shown"]:
                    submission.problems.append(f"answer {question} {STALE}")
                row["problem"] = "; ".join(submission.problems)
                row[VERSION] = str(len(entry.get("earlier", [])) or "")
                rows.append(typed.pop(key, {}) | row)  # with any columns the marker added
                by_question[submission.assignment, grade.notebook.name, grade.name] += rows[-1:]
                if submission.graded and awaits_mark(grade):
                    waiting.append(submission)
    for where, its_rows in by_question.items():
        _help_the_marker(its_rows, _question_text(course, *where))
    strays = (row for row in typed.values() if row["mark"] or row["comment"] or row.get(TICK))
    rows += [row | {"problem": STRAY} for row in strays]
    rows.sort(key=lambda row: (row["assignment"], row["question"], row["student"]))
    write_rows(course, MARKS, COLUMNS, rows)
    course.ledger["marks"] = given
    course.save_ledger()
    return waiting


def _help_the_marker(rows: list[Row], question: str) -> None:
    """Add one question's rubric, an empty cell to tick it in, and flags, to its rows."""
    rubric = read_rubric(question, float(rows[0]["max_mark"]))
    alike = likenesses({row["student"]: row["answer"] for row in rows}, question)
    for row in rows:
        if rubric.lines:
            row |= {RUBRIC: str(rubric), TICK: ""}  # any ticks are in the mark and comment by now
        flags = "; ".join(filter(None, [alike.get(row["student"]), rubric.too_long(row["answer"])]))
        if flags or FLAG in row or rubric.lines:
            row[FLAG] = flags


def _remember(row: Row, before: dict[str, Any], graded: bool) -> dict[str, Any]:
    """The row as given, with digests of its answer and of the one that the marker last saw."""
    shown = digest(row["answer"]) if graded else before.get("shown", "")
    last = [before.get("mark"), before.get("comment")]
    is_remarked = [row["mark"], row["comment"]] != last
    marked = before.get("shown" if is_remarked else "marked") or shown
    entry = {"mark": row["mark"], "comment": row["comment"], "shown": shown, "marked": marked}
    earlier = before.get("earlier", []) + [last] * (is_remarked and bool(before))
    return entry | ({"earlier": earlier} if earlier else {})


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


def _answer(course: Course, submission: Submission, grade: Grade) -> Row:
    """The answer to mark and, if the data comes with one, a note on it for the marker."""
    path = submission.folder(course, "autograded") / f"{grade.notebook.name}.ipynb"
    if not (submission.graded and path.exists()):
        return {"answer": ""}
    notebook = read_notebook(path)
    cells = list(dropwhile(lambda each: grade_id(each) != grade.name, notebook.cells))
    written = cells[:1]
    if cells and is_task(cells[0]):  # it only sets the task; the answer is what was put below it
        written = list(takewhile(lambda each: not grade_id(each), cells[1:]))
    text = "\n\n".join(cell.source for cell in written)
    note = about_data(notebook).get("for_marker")
    return {"answer": _tidy(text)[:LONGEST_ANSWER]} | ({"their_data": note} if note else {})


def _tidy(text: str | None) -> str:
    """Text without the differences that a trip through a spreadsheet makes."""
    return "\n".join((text or "").splitlines()).strip()


def _key(row: Row) -> str:
    return "/".join(row[column] for column in KEY)
