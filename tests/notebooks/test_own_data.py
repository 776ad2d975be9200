"""Lesson 10 is a template: it must run on a reader's own file."""

import nbformat
import pytest
from nbclient import NotebookClient
from traitlets.config import Config

import courselib as cl
from courselib.instructor.sockets import socket_files
from tests.support.lessons import code_cells, lesson, read, shown_text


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


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (folder_of_pages, "6 documents"),
        (table_of_words, "a 0/1 column for each value"),
        (table_with_clusters, "Clusters: 3, from 'Cluster'"),
    ],
)
def test_the_template_runs_when_only_its_path_is_changed(tmp_path, make, expected):
    notebook = read(lesson(10))
    (setting,) = (cell for cell in code_cells(notebook) if cell.source.startswith("PATH ="))
    setting.source = f"PATH = {str(make(tmp_path))!r}"
    client = NotebookClient(notebook, config=Config(KernelManager=socket_files()))
    nbformat.write(client.execute(), tmp_path / "ran.ipynb")
    assert expected in shown_text(tmp_path / "ran.ipynb")
