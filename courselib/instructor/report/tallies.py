"""Counting, over a class's graded notebooks, what each question earned and what went wrong."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.api import Grade

from courselib.homework.answers import NotAccepted
from courselib.instructor.course import Course
from courselib.instructor.grading.feedback import awaits_mark
from courselib.instructor.grading.flags import account_of, errors
from courselib.instructor.grading.repair import grade_id
from courselib.instructor.grading.submissions import Submission
from courselib.instructor.pages import sections_of
from courselib.instructor.storage import notebooks_in, read_notebook

SLIDES = tomllib.loads(Path(__file__).with_name("slides.toml").read_text(encoding="utf-8"))
LESSONS_ALONE = {("hw6", name): 15 for name in ("step", "mended", "labels")}  # it has no deck
WRONG = re.compile(r"\w+ is not right for your data\. (.+)", re.DOTALL)
ALL_WRONG = re.compile(r"(?:^|\. )(\w+): (.+?)(?=\. \w+: |$)")  # where there is no partial credit


@dataclass
class QuestionTally:
    cell: str
    heading: str
    shares: list[float] = field(default_factory=list)  # of its points, for each marked student
    unmarked: int = 0
    right: Counter[str] = field(default_factory=Counter)  # students, for each of its answers
    slips: Counter[tuple[str, str]] = field(default_factory=Counter)  # by answer and slip

    def add(self, grade: Grade, cell: NotebookNode | None) -> None:
        if awaits_mark(grade):
            self.unmarked += 1
            return
        self.shares.append(grade.score / grade.max_score if grade.max_score else 1)
        if cell is None or cell.cell_type != "code":
            return
        account = account_of(cell) or {}
        tally = {name: account["tally"][name] for name in account.get("order", [])}
        self.right.update({name: int(not fault) for name, fault in tally.items()})
        self.slips.update(set(_slips(tally, errors(cell).get(NotAccepted.__name__, ""))))

    def taught_in(self, answer: str) -> str:
        assignment = self.cell.partition("-")[0]
        if lesson := LESSONS_ALONE.get((assignment, answer)):
            return f"Lesson {lesson}"
        deck, heading = SLIDES.get(assignment, {}).get(answer, (0, ""))
        return f"Deck {deck}, slide “{heading}”" if deck else ""


def _slips(tally: dict[str, str], refusal: str) -> Iterator[tuple[str, str]]:
    """A function that fails every kind of case shows no particular slip."""
    for name, fault in tally.items():
        if found := WRONG.fullmatch(fault):
            yield name, found[1]
        elif fault and not name.isidentifier() and not all(tally.values()):
            yield "function", f"It fails on this kind of case: {name[0].lower()}{name[1:]}."
    if refusal.startswith("Not right for your data"):
        yield from ((name, slip.rstrip(".") + ".") for name, slip in ALL_WRONG.findall(refusal))


def tally_questions(
    course: Course, assignment: str, graded: list[Submission]
) -> list[QuestionTally]:
    questions: list[QuestionTally] = []
    with course.gradebook() as gradebook:
        for source in notebooks_in(course.folder("source") / assignment):
            tallies = {
                grade_id(cell): QuestionTally(grade_id(cell), section.heading or grade_id(cell))
                for section, cells in sections_of(read_notebook(source))
                for cell in cells
                if "points" in cell.metadata.get("nbgrader", {})
            }
            for submission in graded:
                path = submission.folder(course, "autograded") / source.name
                cells = {grade_id(c): c for c in read_notebook(path).cells} if path.exists() else {}
                marked = gradebook.find_submission_notebook(
                    source.stem, assignment, submission.student
                )
                for grade in marked.grades:
                    if grade.name in tallies:
                        tallies[grade.name].add(grade, cells.get(grade.name))
            questions += tallies.values()
    return questions
