"""Made-up students, and what an assistant does with a course folder."""

import contextlib
import csv
import io
import re

import nbformat

from courselib.cli import main
from courselib.datasets.bundle import NOTEBOOKS

TEMPLATES = {path.stem: path for path in sorted((NOTEBOOKS / "homework").glob("*.ipynb"))}
SEED = "spring"


def homework(*arguments):
    """Run a `courselib homework` command, and return its exit status."""
    return main(["homework", *map(str, arguments)])


def read(path):
    return nbformat.read(path, as_version=4)


def cell(notebook, name):
    return next(each for each in notebook.cells if each.id.endswith(name))


def run_here(template, student, *names, **variables):
    """Run some of a template's cells without a kernel, and return the variables they leave."""
    variables |= {"STUDENT": student, "display": lambda *_: None}
    with contextlib.redirect_stdout(io.StringIO()):
        for name in ["data", *names]:
            exec(cell(template, name).source.replace("COURSE-SEED", SEED), variables)
    return variables


def blanks(template, question):
    """The names that a student must give values to."""
    return re.findall(r"^(\w+) = \.\.\.", cell(template, f"{question}-answer").source, re.M)


def numbers_of(template, student):
    """The right answers to questions 1 to 3 for one student, by the model solutions."""
    questions = ["q1", "q2", "q3"]
    variables = run_here(template, student, *(f"{question}-answer" for question in questions))
    return {q: {name: float(variables[name]) for name in blanks(template, q)} for q in questions}


def as_typed(numbers):
    return "\n".join(f"{name} = {value:.4f}" for name, value in numbers.items())


def student_version(course, assignment, student, answers=None):
    """The released notebook with an id entered, and with `answers` in the cells that they name."""
    notebook = read(course / "release" / assignment / f"{assignment}.ipynb")
    for name, source in {"student-id": f"STUDENT = {student!r}", **(answers or {})}.items():
        cell(notebook, name).source = source
    return notebook


def hand_in(course, student, assignment, notebook, name=None):
    path = course / "submitted" / student / assignment / (name or f"{assignment}.ipynb")
    path.parent.mkdir(parents=True, exist_ok=True)
    text = notebook if isinstance(notebook, str) else nbformat.v4.writes(notebook)
    path.write_text(text, encoding="utf-8")
    return path


def rows_of(path):
    """The rows of grades.csv or marks.csv, by student."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def type_into(path, student, *, delimiter=",", encoding="utf-8", **cells):
    """Change one student's row, and save the file as a spreadsheet might."""
    rows = rows_of(path)
    rows.setdefault(student, {"student": student}).update(cells)
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, columns, delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows.values())


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def secret_lines(template):
    """The lines of solutions and hidden tests, less any that students are meant to see too."""
    text = "\n".join(each.source for each in template.cells)
    region = re.compile(r"BEGIN (?:SOLUTION|HIDDEN TESTS).*?END (?:SOLUTION|HIDDEN TESTS)", re.S)
    public = region.sub("", text)
    lines = {line.strip() for found in region.findall(text) for line in found.splitlines()}
    return {line for line in lines if len(line) > 20 and line not in public}
