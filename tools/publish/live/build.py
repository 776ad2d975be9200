"""The whole live site, from its parts."""

import shutil
from math import ceil
from pathlib import Path
from typing import NamedTuple

from courselib.cli.lab import reference_notebook
from tools.publish.live import pins
from tools.publish.live.app import APP_SIZE, write_app
from tools.publish.live.bytecode import precompile
from tools.publish.live.node import find_node
from tools.publish.live.packs import pack_early
from tools.publish.live.runtime import download_size, start_size, write_runtime
from tools.publish.relinking import for_students
from tools.publish.sources import LESSONS


class Megabytes(NamedTuple):
    """What a reader downloads."""

    page: int = 0  # to start Python in a page
    notebook: int = 0  # at most, to run a whole lesson in JupyterLite


def build_live(folder: Path, pyodide: Path | None = None, course: Path | None = None) -> Megabytes:
    """Build it afresh in `folder`.

    `pyodide` is a release to host with the site, and `course` a folder of homework.
    """
    files = {lesson.name: lesson.read_bytes() for lesson in LESSONS}
    files["measures.ipynb"] = reference_notebook()
    files = {name: for_students(name, content) for name, content in files.items()}
    if course:
        files |= released_homework(course)
    if pyodide:
        pins.check(pyodide)
    shutil.rmtree(folder, ignore_errors=True)
    write_app(folder, files)
    runtime = folder / "python"
    write_runtime(runtime, pyodide)
    if pyodide:
        speed_up(runtime)
    whole = APP_SIZE + download_size(runtime, LESSONS)
    return Megabytes(ceil(start_size(runtime) / 1e6), ceil(whole / 1e6))


def speed_up(runtime: Path) -> None:
    """What can be done only to packages that the site hosts itself."""
    if find_node():
        precompile(runtime, LESSONS)
    else:
        print("Node.js was not found, so nothing is precompiled, and lessons will start slowly.")
    pack_early(runtime)


def released_homework(course: Path) -> dict[str, bytes]:
    """Only what release/ holds: every other part of a course has answers or grades in it."""
    notebooks = sorted(course.glob("release/*/*.ipynb"))
    if not notebooks:
        raise ValueError(
            f"{course} has no released homework. Name a folder that `courselib homework init` made."
        )
    return {path.name: path.read_bytes() for path in notebooks}
