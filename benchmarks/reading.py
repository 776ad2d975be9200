"""`read_table` beside `pandas.read_csv`, on long files that a program wrote."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import courselib as cl
from benchmarks.report import duration, figure, megabytes, peak_memory, row, start_table, take_turn

ROWS = 200_000
MOST_TIME, MOST_MEMORY = 5, 3  # as multiples of pandas'


def run(rounds: int) -> bool:
    random = np.random.default_rng(0)
    numbers = pd.DataFrame(random.normal(size=(ROWS, 9)), columns=list("abcdefghi"))
    numbers["cluster"] = random.integers(8, size=ROWS)
    tables = {
        "numbers in full": numbers,
        "4 decimals": numbers.round(4),
        "names, words and gaps": numbers.round(4).assign(
            a=[f"item {number}" for number in range(ROWS)],
            b=random.choice(["red", "green", "blue"], ROWS),
            c=numbers["c"].round(2).mask(numbers["c"] > 2),
        ),
    }
    headings = "Time", "pandas", "Ratio", "Memory", "pandas", "Ratio"
    start_table("Reading", f"CSV of {ROWS:,} × 10", *headings, "Targets")
    with tempfile.TemporaryDirectory() as folder:
        results = [_race(name, tables[name], Path(folder, "t.csv"), rounds) for name in tables]
    return all(results)


def _race(name: str, table: pd.DataFrame, path: Path, rounds: int) -> bool:
    table.to_csv(path, index=False)
    readers = partial(cl.read_table, path), partial(pd.read_csv, path)
    pd.testing.assert_frame_equal(*(read() for read in readers))
    ours, theirs = np.min([[take_turn(read)[0] for read in readers] for _ in range(rounds)], axis=0)
    our_peak, their_peak = map(peak_memory, readers)
    met = ours <= MOST_TIME * theirs and our_peak <= MOST_MEMORY * their_peak
    row(
        name, duration(ours), duration(theirs), f"{figure(ours / theirs)}×",
        megabytes(our_peak), megabytes(their_peak), f"{figure(our_peak / their_peak)}×",
        f"{MOST_TIME}× and {MOST_MEMORY}× at most, {'met' if met else '**missed**'}",
    )  # fmt: skip
    return met
