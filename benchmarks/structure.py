"""How often the structure test raises a false alarm, and how often it finds what is there."""

from typing import Any

import numpy as np
from sklearn.datasets import load_iris, load_wine
from sklearn.preprocessing import scale

import courselib as cl
from benchmarks.families import HARDER, STRUCTURELESS, TO_FIND, Family
from benchmarks.report import row, start_table

MOST_FALSE_ALARMS, LEAST_POWER = 0.10, 0.90
ROWS = 200
TRIALS, POWER_TRIALS, HARDER_TRIALS = 100, 30, 10  # a finding costs five times a miss
OTHER_SIZES = {30: ["Uniform square"], 1000: ["Uniform triangle"]}


def rejects(data: Any, seed: int) -> bool:
    """The default test's verdict at the 5% level, stopping as soon as that is certain.

    A shorter test with the same seed draws the first of the same references, and once five of
    them have matched the data, p is above 0.05 whatever the rest of the 99 do.
    """
    for rounds in (6, 24):
        if cl.structure_test(data, rounds=rounds, seed=seed).as_good >= 5:
            return False
    return cl.structure_test(data, seed=seed).p_value <= 0.05


def rejections(family: Family, trials: int, n: int = ROWS) -> int:
    return sum(rejects(family(np.random.default_rng([n, t]), n), t) for t in range(trials))


def real_data() -> dict[str, Any]:
    return {
        "Iris": load_iris().data,
        "Wine, standardised": scale(load_wine().data),
        "Penguins, standardised": cl.prepare(cl.example_path("penguins.csv"), ignore=["year"]),
        "The web collection": cl.load_web_collection(),
    }


def run(rounds: int) -> bool:
    """Everything is seeded, so more rounds would only repeat the same figures."""
    met = []

    def report(name: str, n: int, count: int, trials: int, is_met: bool = True) -> None:
        met.append(is_met)
        row(name, f"{n:,}", f"{count} of {trials}" + ": **missed**" * (not is_met))

    start_table("False alarms at the 5% level: at most 10%", "Data", "Rows", "Alarms")
    for n, names in ({ROWS: list(STRUCTURELESS)} | OTHER_SIZES).items():
        for name in names:
            count = rejections(STRUCTURELESS[name], TRIALS, n)
            report(name, n, count, TRIALS, count <= MOST_FALSE_ALARMS * TRIALS)

    start_table("Power: at least 90%", "Data", "Rows", "Found")
    for name, family in TO_FIND.items():
        count = rejections(family, POWER_TRIALS)
        report(name, ROWS, count, POWER_TRIALS, count >= LEAST_POWER * POWER_TRIALS)

    start_table("Harder cases, with no target", "Data", "Rows", "Found")
    for name, family in HARDER.items():
        report(name, ROWS, rejections(family, HARDER_TRIALS), HARDER_TRIALS)

    start_table("Real data", "Data", "p, for seeds 0 to 2")
    for name, data in real_data().items():
        p_values = [cl.structure_test(data, seed=seed).p_value for seed in range(3)]
        met.append(max(p_values) <= 0.05)
        row(name, ", ".join(f"{p:.2f}" for p in p_values) + ": **missed**" * (not met[-1]))
    return all(met)
