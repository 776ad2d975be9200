"""Use the installed course as a class would: the README, a lesson, a report and a homework.

It needs only the homework extra, so it runs on any platform: python tools/trials/first_week.py
"""

import csv
import doctest
import platform
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import nbformat
from nbclient import NotebookClient

import courselib as cl
from courselib.cli.environment import prefer_this_python

ROOT = Path(__file__).parents[2]


def command(*arguments: str | Path) -> None:
    subprocess.run(["courselib", *arguments], check=True)


def texts(notebook: nbformat.NotebookNode) -> list[str]:
    outputs = [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]
    return ["".join(one.get("text") or one.data["text/plain"] for one in all_) for all_ in outputs]


def readme(_: Path) -> None:
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    for example in doctest.DocTestParser().get_examples(text):
        print(">>>", example.source, end="")
        exec(compile(example.source, "README.md", "single"), globals())
    print(cl.explain(cl.sse([[0], [2], [9]], ["Zoë", "Zoë", "北"])))


def lesson(folder: Path) -> None:
    command("lab", folder, "--copy-only")
    notebook = nbformat.read(min(folder.glob("[0-9]*.ipynb")), as_version=4)
    stored = texts(notebook)
    NotebookClient(notebook, startup_timeout=600, coalesce_streams=True).execute(cwd=folder)
    changed = [pair for pair in zip(stored, texts(notebook), strict=True) if pair[0] != pair[1]]
    assert not changed, changed


def report(folder: Path) -> None:
    rows = [f"{centre + step / 10},{step % 7}" for centre in (0, 50) for step in range(40)]
    (folder / "données.csv").write_text("\n".join(["Höhe,y", *rows]), encoding="cp1252")
    command("evaluate", folder / "données.csv", "--report", folder / "report.html")
    assert "Höhe" in (folder / "report.html").read_text(encoding="utf-8")


def homework(folder: Path) -> None:
    """A student hands in the model answers, and earns all that is marked automatically."""
    command("homework", "init", folder)
    source = min(folder.glob("source/*/*.ipynb"))
    roles = {
        cell.metadata.nbgrader.grade_id: (cell.metadata.nbgrader, cell.source)
        for cell in nbformat.read(source, as_version=4).cells
        if "nbgrader" in cell.metadata
    }
    work = nbformat.read(folder / "release" / source.stem / source.name, as_version=4)
    for cell in work.cells:
        cell.source = cell.source.replace('STUDENT = ""', 'STUDENT = "Zoë"')
        role, model = roles.get(cell.metadata.get("nbgrader", {}).get("grade_id"), ({}, ""))
        if role.get("solution") and "STUDENT =" not in model:
            cell.source = model
    handed_in = folder / "submitted" / "Zoë" / source.stem / source.name
    handed_in.parent.mkdir(parents=True)
    nbformat.write(work, handed_in)
    command("homework", "grade", folder, *([] if find_spec("nono_py") else ["--no-isolation"]))
    with (folder / "grades.csv").open(encoding="utf-8-sig") as file:
        (grade,) = csv.DictReader(file)
    automatic = sum(role.get("points", 0) for role, _ in roles.values() if not role["solution"])
    assert float(grade["score"]) == automatic > 0, grade


if __name__ == "__main__":
    prefer_this_python()
    print(platform.system(), sys.version, sys.stdout.encoding)
    steps = [readme, report, homework, lesson]
    for step in [step for step in steps if step.__name__ in sys.argv[1:]] or steps:
        with tempfile.TemporaryDirectory(" é", ignore_cleanup_errors=True) as work:
            step(Path(work))
        print(f"Passed: {step.__name__}", flush=True)
