"""What nbval does not see, and proof that it sees the rest."""

import ast
import os
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

import courselib as cl
from tests.support.lessons import LESSONS, anchors, code_cells, prose, read, shown_text

ROOT = LESSONS[0].parents[1]
QUIET = os.environ | {"TQDM_DISABLE": "1"}
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def ran_in_order(notebook):
    counts = [cell.execution_count for cell in code_cells(notebook)]
    return counts == list(range(1, len(counts) + 1))


def python(*arguments, cwd):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=QUIET, capture_output=True, encoding="utf-8")


def test_there_are_twelve_lessons():
    assert [int(path.name[:2]) for path in LESSONS] == list(range(1, 13))


@each_lesson
def test_every_cell_was_executed_once_from_the_top(path):
    assert ran_in_order(read(path)), "nbval passes a cell that never ran; use `make refresh`"


def test_a_cell_that_never_ran_is_noticed():
    notebook = read(LESSONS[0])
    notebook.cells.append(nbformat.v4.new_code_cell("1 + 1"))
    assert not ran_in_order(notebook)


@each_lesson
def test_no_cell_is_exempt_from_comparison(path):
    assert not re.search(r"nbval|raises-exception", path.read_text(encoding="utf-8"), re.I)


@each_lesson
def test_stored_outputs_are_clean(path):
    notebook = read(path)
    nbformat.validate(notebook)
    assert "widgets" not in notebook.metadata
    for output in (output for cell in code_cells(notebook) for output in cell.outputs):
        assert output.output_type != "error" and output.get("name") != "stderr"
        assert not any("widget" in kind for kind in output.get("data", {}))
    # These differ between versions of NumPy and pandas.
    assert not re.search(r"np\.\w+\(|dtype:|array\(", shown_text(path))
    assert 'class=\\"dataframe\\"' not in path.read_text(encoding="utf-8")


@each_lesson
def test_the_first_code_cell_only_imports(path):
    statements = ast.parse(code_cells(read(path))[0].source).body
    assert all(isinstance(statement, ast.Import | ast.ImportFrom) for statement in statements)


@each_lesson
def test_links_lead_to_lessons_and_their_headings_and_one_to_the_next(path):
    """A student's copy holds the lessons and nothing else, so nothing else may be linked."""
    names, linked = [p.name for p in LESSONS], set()
    for name, anchor in re.findall(r"\]\((?!https:)([^#)]*)#?(.*?)\)", prose(path)):
        linked.add(name)
        assert (name or path.name) in names
        assert not anchor or anchor in anchors(path.with_name(name or path.name))
    assert path == LESSONS[-1] or names[names.index(path.name) + 1] in linked


@pytest.mark.parametrize("path", [*LESSONS[:8], LESSONS[10]], ids=lambda path: path.stem)
def test_the_lesson_has_a_widget_and_each_has_a_name(path):
    first, *rest = code_cells(read(path))
    widgets = re.search(r"from courselib.widgets import (.*)", first.source)[1].split(", ")
    for widget in widgets:
        sources = [cell.source for cell in rest if f"{widget}(" in cell.source]
        assert sources
        assert all(re.search(rf"^(\w+) = {widget}\(.*\n\1\Z", s, re.M | re.S) for s in sources)


@pytest.mark.parametrize("path", LESSONS[:-1], ids=lambda path: path.stem)
def test_every_question_to_try_has_a_folded_answer(path):
    sections = re.findall(r"^#+ Try it.*?(?=^#+ |\Z)", prose(path), re.M | re.S)
    assert sections
    for section in sections:
        questions, _, answers = section.partition("<details>")
        numbers = [re.findall(r"^\d+\. ", text, re.M) for text in (questions, answers)]
        assert numbers[0] == numbers[1] != []


@pytest.mark.parametrize("path", LESSONS[:-1], ids=lambda path: path.stem)
def test_the_lesson_names_a_homework_that_exists(path):
    (name,) = re.findall(r"\*\*Homework\.\*\*.*?`(\w+)`", prose(path))
    assert (path.parent / "homework" / f"{name}.ipynb").exists()


@each_lesson
def test_every_figure_has_alternative_text(path):
    for output in (output for cell in code_cells(read(path)) for output in cell.outputs):
        if "image/png" in output.get("data", {}):
            assert len(output.metadata["image/png"]["alt"].split()) >= 10


@pytest.mark.parametrize(("stored", "status"), [("0.878176 (", 0), ("0.878177 (", 1)])
def test_nbval_fails_when_a_stored_number_is_falsified(tmp_path, stored, status):
    text = LESSONS[6].read_text(encoding="utf-8")
    assert "0.878176 (" in text
    (tmp_path / "lesson.ipynb").write_text(text.replace("0.878176 (", stored), encoding="utf-8")
    result = python("-m", "pytest", "--nbval", "--nbval-current-env", "lesson.ipynb", cwd=tmp_path)
    assert result.returncode == status, result.stdout
    assert ("1 failed" in result.stdout) == bool(status)


def test_refreshing_twice_changes_nothing(tmp_path):
    copy = shutil.copy(LESSONS[3], tmp_path)
    first, second = (python(ROOT / "tools" / "refresh.py", copy, cwd=tmp_path) for _ in range(2))
    assert first.returncode == 0, first.stderr
    assert second.stdout.startswith("unchanged")


def folder_of_pages(folder):
    for topic, words in {"pets": "cat dog mouse", "sky": "moon star comet"}.items():
        (folder / topic).mkdir()
        for word in words.split():
            page = f"<p>{words} <b>{word}</b></p>"
            (folder / topic / f"{word}.html").write_text(page, encoding="utf-8")
    return folder


def table_of_words(folder):
    table = cl.load_departments().binary.replace({0: "no", 1: "yes"})
    table.to_excel(folder / "words.xlsx")
    return folder / "words.xlsx"


def table_with_clusters(folder):
    d = cl.load_departments()
    d.tfidf.assign(Cluster=d.kmeans["k3"]).to_csv(folder / "own.csv", sep=";", decimal=",")
    return folder / "own.csv"


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (folder_of_pages, "6 documents"),
        (table_of_words, "a 0/1 column for each value"),
        (table_with_clusters, "Clusters: 3, from 'Cluster'"),
    ],
)
def test_the_template_runs_when_only_its_path_is_changed(tmp_path, make, expected):
    notebook = read(LESSONS[9])
    (setting,) = (cell for cell in code_cells(notebook) if cell.source.startswith("PATH ="))
    setting.source = f"PATH = {str(make(tmp_path))!r}"
    nbformat.write(NotebookClient(notebook).execute(), tmp_path / "ran.ipynb")
    assert expected in shown_text(tmp_path / "ran.ipynb")
