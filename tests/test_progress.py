"""Progress bars: when they appear, what they say, and where they stay out."""

import os
import re
import signal
import subprocess
import sys
import threading
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest

import courselib as cl
from courselib import progress


@pytest.fixture
def work(monkeypatch, capsys):
    """What is drawn for ten items, on a clock that only they move."""

    def work(seconds_per_item, terminal=True):
        clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
        monkeypatch.setattr(progress, "time", clock)
        monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
        monkeypatch.setitem(progress.STYLE, "disable", False)  # whatever TQDM_DISABLE says
        for _ in progress.tracked(range(10), "Work"):
            clock.now += seconds_per_item
        return capsys.readouterr().err

    return work


def test_quick_work_shows_no_bar(work):
    assert work(0.1) == ""


def test_a_bar_tells_the_time_left_from_its_first_draw_and_leaves_nothing_behind(work):
    threads = set(threading.enumerate())
    drawn = work(1.05)
    assert re.findall(r"Work, (\S+) left: +(\d+)%", drawn)[:2] == [("00:08", "20"), ("00:07", "30")]
    assert re.search(r"\r +\r$", drawn) and set(threading.enumerate()) <= threads


def test_redirected_output_gets_no_bar_and_a_notebook_does(work, monkeypatch):
    assert work(1.05, terminal=False) == ""
    monkeypatch.setattr("IPython.get_ipython", lambda: SimpleNamespace(kernel=None))
    shown = []

    def display(data, **_):
        shown.append(data)
        return SimpleNamespace(update=display)

    monkeypatch.setattr("IPython.display.display", display)
    assert work(1.05, terminal=False) == ""  # stderr would leave a pink strip
    assert shown[0]["text/plain"].startswith("Work, 00:08 left") and shown[-1] == {}


@pytest.mark.parametrize("measure", [cl.mdl, cl.category_utility, cl.log_likelihood])
def test_slow_counting_of_nominal_values_shows_a_bar(measure, monkeypatch, capsys):
    seconds = count()
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: next(seconds)))
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setitem(progress.STYLE, "disable", False)
    measure(list("xxyy"), [0, 0, 1, 1])
    assert "Counting values" in capsys.readouterr().err


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
def test_ctrl_c_stops_the_command_cleanly(tmp_path, monkeypatch):
    table = np.column_stack([np.random.default_rng(0).random((50_000, 2)), np.arange(50_000) % 2])
    np.savetxt(tmp_path / "big.csv", table, "%.5g", ",", header="x,y,c", comments="")
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    impatient = (
        "import signal, sys, courselib.cli, courselib.progress;"
        "signal.signal(signal.SIGINT, signal.default_int_handler); sys.stderr.isatty = lambda: 1;"
        "courselib.progress.PATIENCE = 0; sys.exit(courselib.cli.main())"
    )
    command = [sys.executable, "-c", impatient, "evaluate", tmp_path / "big.csv", "--clusters", "c"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        drawn = b""
        while drawn.count(b"Distances") < 2 and (more := process.stderr.read1()):
            drawn += more
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    assert (process.returncode, out) == (130, b"")
    assert re.search(rb"\r +\rcourselib: interrupted\n$", err)
