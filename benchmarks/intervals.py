"""How often the intervals of `difference` and `compare` hold the true value."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score

import courselib as cl
from benchmarks.report import row, start_table
from courselib.measures.catalogue import CATALOGUE

LEAST_COVERAGE, LEAST_IN_ONE_CASE, MOST_FALSE_WINNERS = 0.93, 0.85, 0.10
TRIALS, HALVES, ENDLESS = 50, 40, 2_000_000
MEASURES = {
    name: partial(entry.function, positive=0) if entry.takes("positive") else entry.function
    for name, entry in CATALOGUE.items()
    if entry.is_external
}


@dataclass(frozen=True)
class Case:
    """n documents of m classes. A clustering is (k, the share that follow their class).

    The other documents are dealt at random.
    """

    n: int
    m: int
    first: tuple[int, float]
    second: tuple[int, float]

    def draw(self, random: np.random.Generator, n: int) -> list[np.ndarray]:
        classes = random.integers(self.m, size=n)
        labels = [classes]
        for k, share in self.first, self.second:
            own = (classes + self.m * random.integers(max(k // self.m, 1), size=n)) % k
            labels.append(np.where(random.random(n) < share, own, random.integers(k, size=n)))
        return labels

    def truths(self, random: np.random.Generator) -> dict[str, float]:
        """The differences on so many documents that luck has no part in them."""
        classes, first, second = self.draw(random, ENDLESS)
        truths = {}
        for name, measure in MEASURES.items():
            # Where a cluster's classes tie, its majority is a toss of a coin however many it has.
            if not isinstance(measure, partial) or self.has_majorities:
                truths[name] = measure(classes, first) - measure(classes, second)
        return truths

    @property
    def has_majorities(self) -> bool:
        return all(k >= self.m and share > 0 for k, share in (self.first, self.second))

    @property
    def is_a_tie(self) -> bool:
        return self.first == self.second or self.first[1] == self.second[1] == 0

    def __str__(self) -> str:
        first, second = (f"k = {k}, {share:.0%}" for k, share in (self.first, self.second))
        return f"{self.n:,} rows, {self.m} classes; {first} against {second}"


CASES = [
    Case(100, 10, (10, 0), (2, 0)),
    Case(100, 10, (10, 0), (10, 0)),
    Case(100, 3, (3, 0.7), (3, 0.7)),
    Case(100, 10, (10, 1), (10, 0)),
    Case(30, 2, (2, 0.8), (2, 0.5)),
    Case(100, 10, (10, 0.7), (10, 0.4)),
    Case(200, 3, (3, 0.8), (3, 0.6)),
    Case(200, 4, (4, 0.3), (4, 0)),
    Case(300, 5, (20, 0.3), (5, 0.3)),
    Case(1000, 4, (8, 0.6), (4, 0.6)),
    Case(300, 3, (3, 0), (12, 0)),
]


def trials_of(case: Case) -> pd.DataFrame:
    """For each measure, the share of intervals that hold the truth, and that name a winner."""
    random, outcomes = np.random.default_rng(CASES.index(case)), []
    truths = case.truths(random)
    for trial in range(TRIALS):
        labels = case.draw(random, case.n)
        for name, truth in truths.items():
            try:
                found = cl.difference(*labels, MEASURES[name], rounds=HALVES, seed=trial)
            except cl.UndefinedError:  # precision, where no cluster takes the positive class
                continue
            assert found.low <= found.observed <= found.high
            outcomes.append((name, found.low <= truth <= found.high, found.beats_luck))
    return pd.DataFrame(outcomes, columns=["measure", "held", "won"]).groupby("measure").mean()


def blobs(random: np.random.Generator, n: int, apart: float) -> tuple[np.ndarray, np.ndarray]:
    classes = random.integers(3, size=n)
    return random.normal(size=(n, 3)) + apart / 2**0.5 * np.eye(3)[classes], classes


def compare_holds(n: int, apart: float) -> pd.Series:
    """The truth is scikit-learn's mean score over fresh samples of the size that is clustered."""
    random = np.random.default_rng(n)
    methods: dict[str, Any] = {"k-means": KMeans(3), "Ward": AgglomerativeClustering(3)}
    fresh = []
    for seed in range(200):
        rows, classes = blobs(random, int(0.8 * n), apart)
        found = KMeans(3, random_state=seed).fit_predict(rows), methods["Ward"].fit_predict(rows)
        fresh.append([(adjusted_rand_score(classes, c), silhouette_score(rows, c)) for c in found])
    truths, held = np.mean(fresh, axis=0).ravel(), []
    for seed in range(TRIALS):
        rows, classes = blobs(random, n, apart)
        measures = ["adjusted_rand", "silhouette"]
        table = cl.compare(rows, methods, classes=classes, measures=measures, rounds=10, seed=seed)
        held.append((table["low"] <= truths) & (truths <= table["high"]))
    return pd.DataFrame(held).mean()


def run(rounds: int) -> bool:
    """Everything is seeded, so more rounds would only repeat the same figures."""
    met = []

    def report(is_met: bool, *cells: str) -> None:
        met.append(is_met)
        row(*cells[:-1], cells[-1] + ": **missed**" * (not is_met))

    def span(shares: pd.Series) -> str:
        return f"{shares.min():.0%} to {shares.max():.0%}"

    title = f"`difference`, {TRIALS} trials: the lowest and highest of the external measures"
    start_table(title, "Case", "Holds the truth", "Names a winner")
    held = []
    for case in CASES:
        shares = trials_of(case)
        held.append(shares["held"])
        is_fair = not case.is_a_tie or shares["won"].max() <= MOST_FALSE_WINNERS
        wins = span(shares["won"]) + ", falsely" * case.is_a_tie
        report(is_fair and held[-1].min() >= LEAST_IN_ONE_CASE, str(case), span(held[-1]), wins)

    start_table("`difference`, over all cases", "Measure", "Holds the truth")
    for name, share in pd.DataFrame(held).mean().items():
        report(share >= LEAST_COVERAGE, str(name), f"{share:.1%}")

    title = f"`compare`, {TRIALS} trials: k-means and Ward, by ARI and by silhouette"
    start_table(title, "Three blobs", "Holds the truth")
    for n, apart in (60, 4), (300, 2), (300, 4):
        shares = compare_holds(n, apart)
        report(shares.min() >= LEAST_IN_ONE_CASE, f"{n} rows, {apart}σ apart", span(shares))
    return all(met)
