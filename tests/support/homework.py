"""Made-up students, and what an assistant does with a course folder."""

import contextlib
import csv
import io
import json
import re
import tomllib
from collections import namedtuple
from importlib.util import find_spec

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from courselib.cli import main
from courselib.datasets.bundle import NOTEBOOKS
from courselib.homework.answers import NotAccepted
from courselib.instructor.templates import for_course

TEMPLATES = {path.stem: path for path in sorted((NOTEBOOKS / "homework").glob("*.ipynb"))}
SEED = "spring"
HAS_SANDBOX = find_spec("nono_py") is not None  # it has no wheel for Windows, or for Python 3.15
QUESTIONS = ["q1", "q2", "q3", "q4", "q5"]  # those that are graded automatically

# A course of format 1, as an instructor may have it on disk. Every later release must open it,
# so add to these and never change them.
DESCRIPTION = {"format": 1, "seed": "spring"}
CONFIG = "from courselib.homework import configure\nc = get_config()\nconfigure(c)\n"
QUIZ = {
    "data": """\
from courselib.homework import Sheet
sheet = Sheet("classes", globals().get("STUDENT"), seed="spring")""",
    "answer": "### BEGIN SOLUTION\nk, twice = 3, lambda x: 2 * x\n### END SOLUTION",
    "test": """\
sheet.record(k=k)
sheet.example(twice, 1, gives=2)
### BEGIN HIDDEN TESTS
sheet.expect(k=sheet.p.nunique(), within=0)
sheet.test(twice, [([sheet.q.nunique()], 8), ([sheet.classes.nunique()], 6)])
### END HIDDEN TESTS""",
    "why": "Because.",
}


def homework(*arguments):
    """Run a `courselib homework` command, and return its exit status."""
    plainly = ["--no-isolation"] if arguments[0] == "grade" and not HAS_SANDBOX else []
    return main(["homework", *map(str, arguments), *plainly])


def read(path):
    return nbformat.read(path, as_version=4)


def cell(notebook, name):
    return next(each for each in notebook.cells if each.id.endswith(name))


def version(assignment, seed=SEED):
    """An assignment's source, as a course has it whose seed and secret are both `seed`."""
    return for_course(TEMPLATES[assignment], seed, secret=seed)


def tables_of(template):
    """What varies between courses."""
    return tomllib.loads(template.cells[-1].source)


def run_here(source, student, *names, **variables):
    """Run some of a source's cells without a kernel, and return the variables they leave."""
    variables |= {"STUDENT": student, "display": lambda *_: None}
    with contextlib.redirect_stdout(io.StringIO()):
        for name in ["data", *names]:
            exec(cell(source, name).source, variables)
    return variables


Marked = namedtuple("Marked", "points faults notes")


def mark_here(source, student, questions=QUESTIONS, **answers):
    """Each question's marks for the model solution, or for the code given under its name."""
    variables, marked = run_here(source, student), {}
    sheet = variables["sheet"]
    with contextlib.redirect_stdout(io.StringIO()):
        for question in questions:
            if question == "q2":
                exec(cell(source, "q2-attempt").source, variables)
            exec(answers.get(question, solution(source, question)), variables)
            test, sheet._tally, sheet._notes = cell(source, f"{question}-test"), {}, {}
            with contextlib.suppress(NotAccepted):
                exec(test.source, variables)
            share = list(sheet._tally.values()).count("") / len(sheet._tally)
            faults = {name: fault for name, fault in sheet._tally.items() if fault}
            marked[question] = Marked(share * test.metadata.nbgrader.points, faults, sheet._notes)
    return marked


def solution(source, question):
    return cell(source, f"{question}-answer").source


def blanks(source, question):
    """The names that a student must give values to."""
    return re.findall(r"^(\w+) = \.\.\.", solution(source, question), re.M)


def answers_of(source, student, questions=QUESTIONS[:4]):
    """What fills each blank for one student, by the model solutions."""
    shown = ["q2-attempt"] * ("q2" in questions)
    variables = run_here(source, student, *shown, *(f"{each}-answer" for each in questions))
    return {q: {name: variables[name] for name in blanks(source, q)} for q in questions}


def as_typed(answers):
    def typed(value):
        if isinstance(value, str):
            return repr(value)
        return str(value.tolist()) if getattr(value, "ndim", 0) else f"{float(value):.6f}"

    return "\n".join(f"{name} = {typed(value)}" for name, value in answers.items())


def graded_cell(name, text, make=new_code_cell, *, solution=False, task=False, **points):
    about = {"schema_version": 3, "grade_id": name, "solution": solution, "locked": not solution}
    about |= points | {"grade": bool(points) and not task, "task": task}
    return make(text, id=name, metadata={"nbgrader": about})


def quiz_cells():
    return [
        new_code_cell('STUDENT = ""', id="student-id"),
        graded_cell("data", QUIZ["data"]),
        graded_cell("answer", QUIZ["answer"], solution=True),
        graded_cell("test", QUIZ["test"], points=6),
        graded_cell("why", QUIZ["why"], new_markdown_cell, solution=True, points=4),
    ]


def make_course(course, **notebooks):
    """A course whose one assignment, "quiz", has these notebooks, each given as its cells."""
    (course / "source" / "quiz").mkdir(parents=True, exist_ok=True)
    description = DESCRIPTION | {"templates": list(TEMPLATES)}
    (course / "course.json").write_text(json.dumps(description), encoding="utf-8")
    (course / "nbgrader_config.py").write_text(CONFIG + "c.Execute.timeout = 600\n", "utf-8")
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    for name, cells in (notebooks or {"quiz": quiz_cells()}).items():
        notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, source(course).with_stem(name))
    assert homework("init", course) == 0
    return course


def real_course(course, *assignments):
    """A course of some of the templates, or of all, each as `version` gives it."""
    left_out = [name for name in TEMPLATES if assignments and name not in assignments]
    description = {"format": 2, "seed": SEED, "secret": SEED, "templates": left_out}
    course.mkdir(exist_ok=True)
    (course / "course.json").write_text(json.dumps(description), encoding="utf-8")
    assert homework("init", course) == 0
    return course


def source(course):
    return course / "source" / "quiz" / "quiz.ipynb"


def edit(path, name, old, new):
    notebook = read(path)
    cell(notebook, name).source = cell(notebook, name).source.replace(old, new)
    nbformat.write(notebook, path)


def configure(course, setting):
    with (course / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write(f"{setting}\n")


def quiz_by(course, student, k=3, why="I guessed."):
    answers = {"answer": f"k, twice = {k}, lambda x: x + x", "why": why}
    return student_version(course, "quiz", student, answers)


def hand_in_quiz(course, student, **answers):
    return hand_in(course, student, "quiz", quiz_by(course, student, **answers))


def regrade(course, *options):
    """Grade again, and return each student's score and problem."""
    assert homework("grade", course, *options) == 0
    rows = rows_of(course / "grades.csv")
    return {student: (row["score"], row["problem"]) for student, row in rows.items()}


def refusal(capsys, *arguments):
    capsys.readouterr()
    assert homework(*arguments) == 2
    message = capsys.readouterr().err
    assert message.count("\n") == 1
    return message


def feedback(course, student, assignment="quiz", notebook=None):
    path = course / "feedback" / student / assignment / f"{notebook or assignment}.html"
    return path.read_text(encoding="utf-8")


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


def contents(*paths):
    found = (path for top in paths for path in [top, *top.rglob("*")])
    return {path: path.read_bytes() for path in found if path.is_file()}


def secret_lines(template):
    """The lines of solutions and hidden tests, less any that students are meant to see too."""
    text = "\n".join(each.source for each in template.cells)
    region = re.compile(r"BEGIN (?:SOLUTION|HIDDEN TESTS).*?END (?:SOLUTION|HIDDEN TESTS)", re.S)
    public = region.sub("", text)
    lines = {line.strip() for found in region.findall(text) for line in found.splitlines()}
    return {line for line in lines if len(line) > 20 and line not in public}
