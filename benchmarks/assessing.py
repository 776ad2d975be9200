"""`assess` samples a large table, so twenty times the rows should cost little more.

With COURSELIB_BEFORE naming a checkout of an earlier release, that is timed beside this one.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.families import blobs
from benchmarks.report import duration, row, start_table

SIZES, COLUMNS, MOST_RATIO, MOST_RATIO_TO_BEFORE = (5_000, 100_000), 20, 3, 2
# Each turn has a process of its own, since a second report would reuse the first one's references.
TURN = """
import sys, time, numpy, courselib
data = numpy.load(sys.argv[1])
courselib.assess(data[:30])._repr_html_()
started = time.perf_counter()
courselib.assess(data)._repr_html_()
print(time.perf_counter() - started)
"""


def run(rounds: int) -> bool:
    here, before = Path(__file__).parents[1], os.environ.get("COURSELIB_BEFORE")
    jobs = [(here, n) for n in SIZES] + ([(Path(before), SIZES[0])] if before else [])
    small, large, *old = np.min([[_seconds(*job) for job in jobs] for _ in range(rounds)], axis=0)
    start_table("assess, with its page", "Table", "Time", "Ratio to the first")
    names = [*(f"{n:,} × {COLUMNS}" for n in SIZES), f"{SIZES[0]:,} × {COLUMNS}, before"]
    for name, seconds in zip(names, [small, large, *old], strict=False):
        row(name, duration(seconds), f"{seconds / small:.2f}")
    return bool(
        large <= MOST_RATIO * small
        and all(small <= MOST_RATIO_TO_BEFORE * seconds for seconds in old)
    )


def _seconds(checkout: Path, n: int) -> float:
    with TemporaryDirectory() as folder:
        np.save(path := Path(folder, "data.npy"), blobs(6, COLUMNS)(np.random.default_rng(0), n))
        return float(subprocess.check_output([sys.executable, "-c", TURN, path], cwd=checkout))
