"""How often `structure_test` and `valleys` raise a false alarm, and find what is there."""

from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits, load_iris, load_wine
from sklearn.preprocessing import scale

import courselib as cl
from benchmarks.families import HARDER, SHAPES, STRUCTURELESS, TO_FIND, Family
from benchmarks.report import row, start_table

MOST_FALSE_ALARMS, LEAST_POWER = 0.10, 0.90
LEAST_PARTED, MOST_SLICES_PARTED = 0.95, 0.05
ROWS, FEW_ROWS, CURVED_ROWS = 200, 60, (300, 500)
TRIALS, POWER_TRIALS, VALLEY_TRIALS = 100, 30, 400
CURVES = "An even ring", "Half a ring", "An arc in 10 dimensions", "An S", "A swiss roll"
CLOUDS = "Uniform line", "Uniform square", "Correlated normal", "Skewed: log-normal", "An even ring"
OTHER_SIZES = {30: ["Uniform line", "Uniform square"], 1000: ["Uniform triangle", "A swiss roll"]}


def rejections(family: Family, trials: int, n: int = ROWS) -> int:
    """Every ten trials share a seed, and so their references, which take most of the time."""
    sets = (family(np.random.default_rng([n, trial]), n) for trial in range(trials))
    return sum(cl.structure_test(data, seed=t // 10).beats_luck for t, data in enumerate(sets))


def reports_of_groups(family: Family, n: int) -> int:
    """On the same data and seeds as `rejections`, so any excess is groups said to overlap."""
    sets = (family(np.random.default_rng([n, trial]), n) for trial in range(TRIALS))
    reports = (cl.assess(data, seed=t // 10) for t, data in enumerate(sets))
    return sum("No sign" not in str(report.sections["verdict"]) for report in reports)


def parted(family: Family, n: int, trials: int) -> tuple[int, int]:
    """How often every true cluster is parted, and how often any of k-means' 2 to 6 slices is."""
    true = slices = 0
    for trial in range(trials):
        data, labels = family(np.random.default_rng([n, trial]), n)
        true += labels is not None and cl.valleys(data, labels)["parted"].all()
        cut = KMeans(2 + trial % 5, random_state=trial).fit_predict(data)
        slices += cl.valleys(data, cut)["parted"].any()
    return true, slices


def real_data() -> dict[str, Any]:
    return {
        "Iris": load_iris().data,
        "Digits": load_digits().data,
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

    start_table("assess reports groups, apart or overlapping", "Data", "Rows", "Reports")
    for name in CURVES:
        count = reports_of_groups(STRUCTURELESS[name], ROWS)
        report(name, ROWS, count, TRIALS, count <= MOST_FALSE_ALARMS * TRIALS)
    for name in CURVES:  # no bound: so few rows of a curve do look like clouds
        report(name, FEW_ROWS, reports_of_groups(STRUCTURELESS[name], FEW_ROWS), TRIALS)

    start_table("Power: at least 90%", "Data", "Rows", "Found")
    for name, family in TO_FIND.items():
        count = rejections(family, POWER_TRIALS)
        report(name, ROWS, count, POWER_TRIALS, count >= LEAST_POWER * POWER_TRIALS)
    for name, shape in SHAPES.items():
        count = rejections(lambda r, n, shape=shape: shape(r, n)[0], POWER_TRIALS, 500)
        report(name, 500, count, POWER_TRIALS, count >= LEAST_POWER * POWER_TRIALS)

    title = f"valleys: parted in {VALLEY_TRIALS}"
    start_table(title, "Data", "Rows", "True clusters", "Any k-means slice")
    clouds = {name: lambda r, n, name=name: (STRUCTURELESS[name](r, n), None) for name in CLOUDS}
    for name, family in (SHAPES | clouds).items():
        for n in CURVED_ROWS if name in SHAPES else [ROWS]:
            true, slices = parted(family, n, VALLEY_TRIALS)
            is_found = name in clouds or true >= LEAST_PARTED * VALLEY_TRIALS
            met.append(is_found and slices <= MOST_SLICES_PARTED * VALLEY_TRIALS)
            found = "" if name in clouds else str(true)
            row(name, f"{n:,}", found, f"{slices}" + ": **missed**" * (not met[-1]))

    start_table("Harder cases", "Data", "Rows", "Found")
    for name, family in HARDER.items():
        report(name, ROWS, rejections(family, POWER_TRIALS), POWER_TRIALS)

    start_table("Real data", "Data", "p, for seeds 0 to 2")
    for name, data in real_data().items():
        p_values = [cl.structure_test(data, seed=seed).p_value for seed in range(3)]
        met.append(max(p_values) <= 0.05)
        row(name, ", ".join(f"{p:.2f}" for p in p_values) + ": **missed**" * (not met[-1]))
    return all(met)
