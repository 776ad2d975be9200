"""grades.csv: the gradebook's totals, with whatever the instructor typed into it kept.

The ledger has each row as grading has ever given it, so that what an old copy of the file still
holds is not taken for something typed. Once a total has changed, the row says which it showed.
"""

import contextlib
from itertools import groupby

from nbgrader.api import Gradebook, MissingEntry

from courselib.instructor.course import Course
from courselib.instructor.gradebook.spreadsheet import (
    VERSION,
    Row,
    as_given,
    number,
    read_rows,
    show,
    write_rows,
)
from courselib.instructor.grading.feedback import after_penalty
from courselib.instructor.grading.submissions import Submission

GRADES = "grades.csv"
COLUMNS = ["student", "assignment", "score", "max_score", "problem"]
BY_HAND = "score typed by hand"


def read_grades(course: Course) -> dict[str, Row]:
    rows: dict[str, Row] = {}
    for row in read_rows(course.root / GRADES, COLUMNS):
        if not row["student"]:
            continue
        key, score = _key(row), row["score"].strip()
        if key in rows:
            raise ValueError(f"{GRADES} has two rows for {key}; delete one.")
        if (
            score
            and number(score) is None
            and not _was_kept(score, course.ledger["grades"].get(key))
        ):
            raise ValueError(
                f"{GRADES}, row {key}: a score is a number, not {score!r}. "
                "Remarks go in a column of your own."
            )
        rows[key] = row
    return rows


def _was_kept(text: str, given: list[Row] | None) -> bool:
    """Version 1.0 took any text for a score, and did not note it. Such a file must still open."""
    last = given[-1] if given else {}
    return BY_HAND in last.get("problem", "") and last.get("typed", text) == text


def export_grades(
    course: Course, submissions: list[Submission]
) -> tuple[list[Row], dict[str, str]]:
    """Write grades.csv. Return its rows, and the totals that were typed by hand."""
    on_file, ledger = read_grades(course), course.ledger["grades"]
    with course.gradebook() as gradebook:
        computed = {each.key: _row(gradebook, each) for each in submissions}
    for key, row in on_file.items():
        # A row of the instructor's own stays, such as one for work that was handed in on paper.
        if key not in computed and (key not in ledger or _typed(row, ledger[key])):
            computed[key] = dict.fromkeys(COLUMNS, "") | {name: row[name] for name in COLUMNS[:2]}

    rows, overruled = [], {}
    for key, row in sorted(computed.items()):
        old, given = on_file.get(key, {}), ledger.setdefault(key, [])
        typed = _typed(old, given, row)
        if "score" in typed:
            overruled[key] = typed["score"].strip()
            row["problem"] = "; ".join(
                filter(None, [row["problem"], _by_hand(overruled[key], row)])
            )
        if "problem" in typed:  # a remark must not hide the next real problem, so it moves aside
            typed["note"] = "; ".join(filter(None, [typed.get("note"), typed.pop("problem")]))
        record = row | ({"typed": overruled[key]} if key in overruled else {})
        if given[-1:] != [record]:
            given.append(record)
        rows.append(old | row | typed | {VERSION: str(len(_totals(given)) - 1 or "")})

    course.save_ledger()  # first, so that nothing in the new file can ever look typed
    write_rows(course, GRADES, COLUMNS, rows)
    return rows, overruled


def _by_hand(text: str, row: Row) -> str:
    note = f"{BY_HAND} in place of {row['score']}" if row["score"] else BY_HAND
    score, most = number(text), number(row["max_score"])
    if score is None:
        return f"{note}, and it is not a number"
    if score < 0 or (most is not None and score > most):
        return f"{note}, and {text} is out of range"
    return note


def _typed(row: Row, given: list[Row], *computed: Row) -> Row:
    """The cells of a row that hold something that grading did not put there."""
    ours = {column: [each.get(column, "") for each in [*given, *computed]] for column in row}
    if (total := as_given(row, _totals(given))) is not None:
        ours["score"] = [total, *(each["score"] for each in computed)]
    return {
        column: text
        for column, text in row.items()
        if text.strip()
        and column != VERSION
        and not any(_same(text, each) for each in ours[column])
    }


def _totals(given: list[Row]) -> list[str]:
    return [total for total, _ in groupby(row["score"] for row in given)]


def _same(text: str, other: str) -> bool:
    return text.strip() == other.strip() or (
        number(text) is not None and number(text) == number(other)
    )


def _row(gradebook: Gradebook, submission: Submission) -> Row:
    """Work that could not be graded gets no score: a zero would pass for a result."""
    score = max_score = None
    with contextlib.suppress(MissingEntry):
        max_score = gradebook.find_assignment(submission.assignment).max_score
    if submission.graded:
        marked = gradebook.find_submission(submission.assignment, submission.student)
        score = sum(map(after_penalty, marked.notebooks))
    values = [submission.student, submission.assignment, show(score), show(max_score)]
    return dict(zip(COLUMNS, [*values, "; ".join(submission.problems)], strict=True))


def _key(row: Row) -> str:
    return f"{row['student']}/{row['assignment']}"
