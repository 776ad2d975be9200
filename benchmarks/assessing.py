"""`assess` samples a large table, so twenty times the rows should cost little more."""

from functools import partial

import numpy as np
import pandas as pd

import courselib as cl
from benchmarks.families import blobs
from benchmarks.report import duration, figure, row, start_table, take_turn

SIZES, COLUMNS, MOST_RATIO = (5_000, 100_000), 20, 3


def run(rounds: int) -> bool:
    start_table("assess, with its page", *(f"{n:,} × {COLUMNS}" for n in SIZES), "Ratio", "Target")
    tables = [pd.DataFrame(blobs(6, COLUMNS)(np.random.default_rng(0), n)) for n in SIZES]
    _report(tables[0].head(20))  # so that neither size pays for the imports
    turns = [[take_turn(partial(_report, table))[0] for table in tables] for _ in range(rounds)]
    small, large = np.min(turns, axis=0)
    is_met = large <= MOST_RATIO * small
    target = f"at most {MOST_RATIO}×" + ("" if is_met else ": **missed**")
    row(duration(small), duration(large), f"{figure(large / small)}×", target)
    return bool(is_met)


def _report(table: pd.DataFrame) -> str:
    return cl.assess(table)._repr_html_()
