"""The waits before any answer: importing, asking for help, a small table, and each lesson."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from sklearn.datasets import load_iris
from traitlets.config import Config

from benchmarks.report import duration, figure, row, start_table
from courselib.datasets.bundle import NOTEBOOKS
from courselib.instructor.sockets import socket_files

PEER = "import pandas"
MOST = 2.5  # times the peer's wait, for a command


def run(rounds: int) -> bool:
    """Each command starts a new process, and each lesson a new kernel. A lesson runs once."""
    start_table("Ways in", "Way in", "Wait", f"Times `{PEER}`")
    with tempfile.TemporaryDirectory() as folder:
        load_iris(as_frame=True).frame.to_csv(table := Path(folder, "iris.csv"), index=False)
        command = "-m", "courselib"
        ways = {
            f"`{PEER}`": ["-c", PEER],
            "`import courselib`": ["-c", "import courselib"],
            "`courselib --help`": [*command, "--help"],
            "`courselib lab --copy-only`": [*command, "lab", folder, "--copy-only"],
            "`courselib evaluate`, 150 rows": [*command, "evaluate", table, "--clusters", "target"],
        }
        turns = [[_timed(partial(_python, *way)) for way in ways.values()] for _ in range(rounds)]
        peer, *_ = waits = [min(times) for times in zip(*turns, strict=True)]
        for way, wait in zip(ways, waits, strict=True):
            row(way, duration(wait), f"{figure(wait / peer)}×")
        for lesson in sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb")):
            settings = Config(KernelManager=socket_files())
            client = NotebookClient(nbformat.read(lesson, 4), config=settings)
            wait = _timed(partial(client.execute, cwd=folder))
            row(
                f"Run All, lesson {int(lesson.name[:2])}", duration(wait), f"{figure(wait / peer)}×"
            )
    return max(waits) <= MOST * peer


def _python(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def _timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started
