"""`dip_test`: has one column more than one mode? (Hartigan and Hartigan, 1985)"""

from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from courselib.algebra.vectors import dense
from courselib.explanations.steps import Explanation, Step
from courselib.messages import require_count
from courselib.progress import tracked
from courselib.score import UndefinedError
from courselib.table import read_data
from courselib.validation.finding import ChanceTest
from courselib.validation.points import FEWEST_ROWS
from courselib.validation.sampling import stream
from courselib.views.formula import Math

if TYPE_CHECKING:
    from courselib.plots.picture import Picture

MOST_DRAWN = 2000  # beyond this, √n times the dip of a reference set no longer changes


def dip_test(values: Any, *, rounds: int = 999, seed: int = 0) -> "DipTest":
    """Hartigan's dip test. The null hypothesis is that the values have a single mode.

    `observed` is the dip: how far the values' cumulative distribution lies from the nearest one
    with a single mode, from near 0 to 0.25. `p_value` is against `rounds` sets of evenly spread
    values, the hardest case. In plain Python: `cl.formulas.dip??`

    >>> test = dip_test([1, 2, 3, 4, 5, 6, 21, 22, 23, 24, 25, 26], rounds=99)
    >>> round(test.observed, 4), test.p_value
    (0.1875, 0.01)
    """
    require_count("rounds", rounds)
    table = read_data(values)
    if len(table.columns) > 1:
        raise ValueError(
            f"dip_test takes one column, not {len(table.columns):,}. Choose one, or a principal "
            "component; sigclust and structure_test take a table."
        )
    column = dense(table.vectors)[:, 0]
    if (n := len(column)) < FEWEST_ROWS:
        raise UndefinedError(f"A test needs at least {FEWEST_ROWS} values; there are {n}.")
    if not np.ptp(column):
        raise UndefinedError("All the values are equal, so there is nothing to test.")
    drawn = min(n, MOST_DRAWN)
    reference = _even_dips(drawn, rounds, seed) * np.sqrt(drawn / n)
    found, notes = fit_one_mode(column), []
    # Beside the mode, a heap of equal values is a step that no smooth curve can follow.
    if np.sort(np.unique(column, return_counts=True)[1])[-2] / (2 * n) > np.median(reference):
        notes = ["Many values are equal. Rounding makes heaps, which the test takes for modes."]
    return DipTest(found.dip, reference, notes, values=column, fit=found, name=table.columns[0])


class OneMode(NamedTuple):
    """The dip, and the stretch of values in which the best single mode lies."""

    dip: float
    low: float
    high: float


def fit_one_mode(values: np.ndarray) -> OneMode:
    """With one mode, a cumulative distribution bends upwards until the mode, and then downwards.

    Stretch one string under the staircase of counts and one over it. The mode is where they are
    furthest apart, so narrow down to there, noting how far the stairs outside stray from them.
    """
    x, counts = np.unique(values, return_counts=True)
    tops = np.cumsum(counts)
    feet, worst = tops - counts, 1.0
    while len(x) > 1:
        under, its_corners = _string(x, feet, bends_up=True)
        over, corners = _string(x, tops, bends_up=False)
        either = np.union1d(its_corners, corners)
        widest = either[(over - under)[either].argmax()]
        low, high = its_corners[its_corners <= widest][-1], corners[corners >= widest][0]
        if over[widest] - under[widest] <= worst or high - low == len(x) - 1:
            break
        strays = np.r_[(tops - under)[:low], (over - feet)[high + 1 :]]
        worst = max(worst, strays.max())
        x, feet, tops = (each[low : high + 1] for each in (x, feet, tops))
    return OneMode(float(worst / (2 * len(values))), float(x[0]), float(x[-1]))


def _string(x: np.ndarray, y: np.ndarray, bends_up: bool) -> tuple[np.ndarray, np.ndarray]:
    """The greatest convex minorant or the least concave majorant, and where it touches."""
    from scipy.optimize import isotonic_regression

    steps = np.diff(x)
    corners = isotonic_regression(np.diff(y) / steps, weights=steps, increasing=bends_up).blocks
    return np.interp(x, x[corners], y[corners]), corners


@lru_cache(maxsize=16)
def _even_dips(n: int, rounds: int, seed: int) -> np.ndarray:
    random = stream(seed, "dip")
    return np.array([fit_one_mode(random.random(n)).dip for _ in tracked(range(rounds), "Dips")])


class DipTest(ChanceTest):
    def summary(self) -> list[str]:
        answer = "More than one mode" if self.beats_luck else "No sign of a second mode"
        tally = self.tally("sets of evenly spread values")
        return [
            f"{answer}. A dip of {self.observed:.4f} was reached in {tally}.",
            *self._too_few_rounds(),
        ]

    def picture(self) -> "Picture":
        from courselib.plots.evidence import dip_and_chance

        name = self.working.name if isinstance(self.working.name, str) else "value"
        return dip_and_chance(
            self.working.values, name, self.reference, self.is_as_good, self.observed
        )

    def _explain_(self) -> Explanation:
        n, fit = len(self.working.values), self.working.fit
        steps: list[Step] = [
            (
                f"Sort the {n:,} values, and count how many lie at or below each. With one mode, "
                "that staircase bends upwards until the mode and downwards after it. Here the best "
                f"place for the mode is from {fit.low:.4g} to {fit.high:.4g}.",
            ),
            (
                f"A band round such a curve must be {2 * n * fit.dip:.4g} values high to hold the "
                "staircase. The dip is half of that, as a share of the values.",
                Math(f"dip = [{2 * n * fit.dip:.4g} // 2 × {n}] = {fit.dip:.4f}"),
            ),
            *self._ranking("as many values, spread evenly at random"),
        ]
        return Explanation("Dip test, p", self._p(), "small is significant", steps)
