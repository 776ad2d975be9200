"""Writing reports/ASSIGNMENT.html."""

import math
import statistics
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import jinja2

from courselib.files.writing import write_whole
from courselib.homework.data import plain_id
from courselib.instructor.course import Course, open_course
from courselib.instructor.gradebook.spreadsheet import number
from courselib.instructor.grading.batch import refresh
from courselib.instructor.grading.submissions import Submission
from courselib.instructor.register import read_register
from courselib.instructor.report.tallies import tally_questions
from courselib.messages import plural
from courselib.views import palette

MOST_SLIPS, MOST_BARS = 8, 20


def write_report(folder: Path, assignment: str) -> Iterator[str]:
    """Take in what was typed since grading, and write the page. No student's code is run."""
    with open_course(folder) as course:
        course.require(assignment)
        outcome = refresh(course, assignment)
        rows = [row for row in outcome.rows if row["assignment"] == assignment]
        scores = {r["student"]: s for r in rows if (s := number(r["score"])) is not None}
        graded = [s for s in outcome.submissions if s.assignment == assignment and s.graded]
        questions = tally_questions(course, assignment, graded)
        slips = [
            (count, question, answer, slip)
            for question in questions
            for (answer, slip), count in sorted(question.slips.items())
        ]
        absent = _absent(course, assignment, outcome.submissions, set(scores))
        most = max((number(row["max_score"]) or 0 for row in rows), default=0)
        templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True
        )
        page = templates.get_template("report.html.j2").render(
            assignment=assignment,
            scores=sorted(scores.values()),
            median=statistics.median(scores.values() or [0]),
            most=most,
            bars=_bars(list(scores.values()), most),
            graded=len(graded),
            questions=questions,
            slips=sorted(slips, key=lambda slip: -slip[0])[:MOST_SLIPS],
            absent=absent,
            has_roster=bool(read_register(course.root, assignment).students),
            problems=[row for row in rows if row["problem"] and row["student"] not in absent],
            palette=palette,
            plural=plural,
        )
        path = Path("reports", f"{assignment}.html")
        write_whole(course.root / path, page.encode("utf-8", "replace"))
        yield from outcome.notices
        yield f"Wrote {folder / path}"


def _absent(
    course: Course, assignment: str, submissions: list[Submission], scored: set[str]
) -> list[str]:
    """Those on the assignment's roster, or else those known from any other, who sent nothing."""
    sent = (s for s in submissions if s.assignment == assignment)
    present = scored | {s.student for s in sent if s.folder(course, "submitted").is_dir()}
    everyone = set(read_register(course.root, assignment).students) or {
        each.student for each in submissions if each.assignment and not each.excluded
    }
    ids = set(map(plain_id, present))
    return sorted(student for student in everyone if plain_id(student) not in ids)


def _bars(scores: list[float], most: float) -> list[tuple[int, int]]:
    """The lowest mark of each bar, and how many have a mark from there up to the next.

    >>> _bars([0.5, 2, 2.75, 3], most=3)
    [(0, 1), (1, 0), (2, 2), (3, 1)]
    """
    width = max(math.ceil(most / MOST_BARS), 1)
    counts = Counter(int(min(max(score, 0), most) // width) for score in scores)
    return [(at * width, counts[at]) for at in range(int(most // width) + 1)]
