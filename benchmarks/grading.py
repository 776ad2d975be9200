"""How much longer grading takes when each submission is isolated."""

import contextlib
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from courselib.cli.environment import prefer_this_python
from courselib.instructor.grading.batch import grade
from courselib.instructor.release import init

MOST = 1.2


def run(rounds: int) -> bool:
    """Grade the six model solutions, with and without isolation by turns."""
    prefer_this_python()
    times: dict[bool, list[float]] = {True: [], False: []}
    with tempfile.TemporaryDirectory() as name:
        course = Path(name)
        list(init(course))
        shutil.copytree(course / "source", course / "submitted/s001")
        for isolated in [False, True] * rounds:
            start = time.perf_counter()
            with contextlib.redirect_stdout(None):
                outcome = grade(course, force=True, isolated=isolated)
            times[isolated].append((time.perf_counter() - start) / len(outcome.rows))
            if {row["score"] for row in outcome.rows} != {"16"}:
                raise RuntimeError(f"The model solutions lost marks: {outcome.rows}")
    plain, isolated = (statistics.median(times[each]) for each in (False, True))
    print(
        f"Grading a submission: {isolated:.1f} s isolated and {plain:.1f} s not, "
        f"a ratio of {isolated / plain:.2f} (at most {MOST})."
    )
    return isolated / plain <= MOST
