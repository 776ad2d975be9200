"""A student's feedback: their answers, marks and comments, and nothing from any test."""

from collections.abc import Iterator
from typing import Any

from nbconvert.exporters import Exporter
from nbformat import NotebookNode
from nbgrader.api import Grade, Gradebook, SubmittedNotebook
from nbgrader.utils import has_failed, is_grade, is_locked, is_solution

from courselib.homework.answers import NotAccepted, WrongId
from courselib.instructor.grading.flags import DIED, TIMEOUT, account_of, errors, problems_in
from courselib.instructor.grading.repair import grade_id
from courselib.instructor.pages import displays, render, sections_of

FATES = {TIMEOUT: "This ran out of time.", DIED: "This crashed Python, so it was left out."}


class FeedbackExporter(Exporter):
    """Gives `nbgrader generate_feedback` the same page. Its own page shows the hidden tests."""

    def from_notebook_node(self, nb: NotebookNode, resources: Any = None, **_: Any) -> Any:
        about = resources["nbgrader"]
        with Gradebook(about["db_url"]) as gradebook:
            marked = gradebook.find_submission_notebook(
                about["notebook"], about["assignment"], about["student"]
            )
            page = feedback_page(nb, marked, problems_in(nb))
        return page, {**resources, "output_extension": ".html"}


def feedback_page(notebook: NotebookNode, marked: SubmittedNotebook, notes: list[str]) -> str:
    grades = {grade.name: grade for grade in marked.grades}
    comments = {comment.name: comment.manual_comment for comment in marked.comments}
    sections = []
    for section, cells in sections_of(notebook):
        for cell in cells:
            section.blocks += _blocks(cell, grades.get(grade_id(cell)))
            if comment := comments.get(grade_id(cell)):
                section.blocks.append(("comment", comment))
        if here := [grades[name] for name in map(grade_id, cells) if name in grades]:
            score = "?" if any(map(awaits_mark, here)) else f"{sum(g.score for g in here):g}"
            section.score = f"{score} / {sum(grade.max_score for grade in here):g}"
        sections.append(section)

    summary = f"{after_penalty(marked):g} out of {marked.max_score:g}"
    if penalty := marked.late_submission_penalty:
        summary += f", after a penalty of {penalty:g} for lateness"
    if waiting := sum(grade.max_score for grade in grades.values() if awaits_mark(grade)):
        summary += f", with {waiting:g} still to be marked"
    return render(f"{marked.name}: feedback for {marked.student.id}", summary, sections, notes)


def after_penalty(marked: SubmittedNotebook) -> float:
    return max(marked.score - (marked.late_submission_penalty or 0), 0)


def awaits_mark(grade: Grade) -> bool:
    return grade.auto_score is None and grade.manual_score is None


def _blocks(cell: NotebookNode, grade: Grade | None) -> Iterator[tuple[str, str]]:
    is_code = cell.cell_type == "code"
    if is_solution(cell) or (is_code and not is_locked(cell) and cell.source.strip()):
        yield "code" if is_code else "text", cell.source
        for name, message in errors(cell).items():
            if name != "KeyboardInterrupt":
                yield "wrong", FATES.get(name, f"{name}: {message}")
    elif is_code and is_grade(cell) and grade is not None:
        yield from _verdicts(cell, grade)
    elif is_code:
        yield from displays(cell)


def _verdicts(test: NotebookNode, grade: Grade) -> Iterator[tuple[str, str]]:
    """A line for each answer of a question with partial credit; otherwise one for the whole."""
    account = account_of(test) or {}
    tally, notes = account.get("tally", {}), account.get("notes", {})
    if grade.manual_score is None and account.get("changed"):
        yield "wrong", "Not accepted: see the note at the top."
    elif grade.manual_score is None and not has_failed(test) and (notes or any(tally.values())):
        for name in account.get("order", tally):
            fault = tally[name]
            yield ("wrong", fault) if fault else ("right", notes.get(name, f"{name} is right."))
    else:
        yield _verdict(test, grade)


def _verdict(test: NotebookNode, grade: Grade) -> tuple[str, str]:
    """Only `Sheet` words its messages for students: any other may quote the test."""
    raised = errors(test)
    if grade.manual_score is not None:
        return "comment", "Marked by your instructor."
    if grade.auto_score == grade.max_score and not raised:
        return "right", "Right."
    for name in raised.keys() & FATES.keys():
        return "wrong", FATES[name]
    if WrongId.__name__ in raised:
        return "wrong", "Not accepted: see the note at the top."
    if NotAccepted.__name__ in raised:
        return "wrong", raised[NotAccepted.__name__]
    if raised:
        return "wrong", f"The check stopped with {', '.join(raised)}."
    return "wrong", "Partly right." if grade.auto_score else "Not right."
