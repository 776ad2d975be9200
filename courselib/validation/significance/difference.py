"""`difference`: is one clustering's external score higher than another's, beyond chance?"""

from collections.abc import Hashable
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np

from courselib.explanations.steps import Explanation, Step
from courselib.labels import Labels, Partition
from courselib.messages import require_count
from courselib.noise import are_noise
from courselib.progress import tracked
from courselib.score import UndefinedError
from courselib.validation.finding import Finding, or_nan
from courselib.validation.sampling import among
from courselib.validation.significance.permutation import (
    external_measure,
    lined_up_labels,
    shuffle_test,
)
from courselib.validation.thresholds import LEVEL
from courselib.views.formula import Math

if TYPE_CHECKING:
    from courselib.plots.picture import Picture

FEW_ROWS, WINNERS_SHUFFLES = 50, 99
# A lift that fades as 1 / √n grows by √2 - 1 of itself when n is halved. Most fade faster.
GROWTH = 2**0.5 - 1
DIGITS = 12  # beyond these, a difference is a rounding error


def difference(
    classes: Labels,
    first: Labels,
    second: Labels,
    measure: Any,
    *,
    rounds: int = 1999,
    seed: int = 0,
    noise: Hashable = None,
) -> "Difference":
    """The first clustering's score less the second's, with a 95% interval from `low` to `high`.

    The documents are split into random halves, again and again, and both clusterings are scored
    on each of `rounds` halves. The more two halves disagree, the wider the interval. Drawing with
    replacement would not do: a document drawn twice agrees with itself, which lifts most scores.
    Nothing is clustered again, so this is about two clusterings; `compare` is about methods.

    `beats_luck` says that there is a winner: the interval leaves out 0, and the better clustering
    also beats its own labels shuffled. With `noise=-1`, each clustering is scored without the rows
    that it gives that label, as in `evaluate`.

    >>> classes = list("AB") * 30
    >>> difference(classes, classes, [0, 0, 1, 1] * 15, "accuracy", rounds=199).low > 0
    True
    """
    require_count("rounds", rounds)
    entry, options, random = *external_measure(measure), np.random.default_rng(seed)
    (actual, *rivals), notes = lined_up_labels(classes, [first, second], random)
    if len(actual) < 2:
        raise UndefinedError("One document cannot be resampled.")
    placed = [_placed(rival, noise) for rival in rivals]
    notes += _on_noise(rivals, placed, noise)

    def labels(which: int, rows: np.ndarray) -> tuple[Partition, Partition]:
        rows = rows[placed[which][rows]]
        return among(actual, rows), among(rivals[which], rows)

    def on_half(rows: np.ndarray) -> float:
        if not all(mask[rows].any() for mask in placed):
            return np.nan
        one, other = (or_nan(entry.function, *labels(which, rows), **options) for which in (0, 1))
        return one - other

    whole = [labels(which, np.arange(len(actual))) for which in (0, 1)]
    scores = [entry.function(*pair, **options) for pair in whole]

    halves = np.array([
        [on_half(rows) for rows in np.array_split(random.permutation(len(actual)), 2)]
        for _ in tracked(range((rounds + 1) // 2), "Resampling")
    ])  # fmt: skip
    defined = halves[~np.isnan(halves).any(axis=1)]
    if not len(defined):
        raise UndefinedError(
            f"There are too few documents: no split had a value of {entry.name} in both halves."
        )
    if undefined := len(halves) - len(defined):
        notes.append(f"{undefined:,} splits had no {entry.name} in a half, and were left out.")
    if len(actual) < FEW_ROWS:
        notes.append(f"With only {len(actual)} documents the interval is rough.")
    if len(set(ks := [clusters.k for _, clusters in whole])) > 1:
        notes.append(
            f"The first has {ks[0]:,} clusters and the second {ks[1]:,}. "
            "That alone moves most measures, except those that are adjusted for chance."
        )
    result = Difference(defined, notes, measure=entry, scores=scores, n=len(actual), rounds=rounds)
    if not result.low <= 0 <= result.high:
        ahead = whole[result.ahead == "second"]
        test = shuffle_test(*ahead, measure, rounds=WINNERS_SHUFFLES, seed=seed)
        result.beats_luck = test.beats_luck
    return result


def _placed(clusters: Partition, noise: Hashable) -> np.ndarray:
    if noise is None:
        return np.ones(len(clusters), dtype=bool)
    if (is_noise := are_noise(clusters.names, noise)).all():
        raise UndefinedError(f"One clustering labels every row {noise!r}, so it has no clusters.")
    return ~is_noise[clusters.codes]


def _on_noise(rivals: list[Partition], placed: list[np.ndarray], noise: Hashable) -> list[str]:
    if noise is not None:
        return [
            f"Rows labelled {noise!r} are left out. The first covers {placed[0].mean():.0%} of the "
            f"rows and the second {placed[1].mean():.0%}; leaving out hard rows flatters a score."
        ]
    has_noise = any(are_noise(rival.names).any() for rival in rivals)
    return ["The label -1 counts as one more cluster. If it is noise, pass noise=-1."] * has_noise


class Difference(Finding):
    """`halves` has a row for each split: the difference on one half, and on the other.

    `draws` are the observed difference give or take half of each split's disagreement, which is
    how the difference would vary from one set of documents to the next.
    """

    beats_luck = False

    def __init__(self, halves: np.ndarray, notes: list[str], **working: Any) -> None:
        from scipy.stats import t

        self.notes, self.working = notes, SimpleNamespace(halves=halves, **working)
        w = self.working
        self.observed = float(np.round(w.scores[0] - w.scores[1], DIGITS))
        errors = (halves - halves[:, ::-1]) / 2
        self.draws = self.observed + errors.ravel()[: w.rounds]
        w.error, w.t = np.sqrt(np.mean(errors**2)), t.ppf(1 - LEVEL / 2, min(len(halves), w.n - 1))
        # Few documents lift many scores, and fewer still lift them more. That shows by how much.
        lifts = (halves.mean(axis=1) - self.observed) / GROWTH
        w.lift = lifts.mean()
        # The lift is an estimate too, so its end of the interval is less sure, unless it is slight.
        w.lifted_error = np.hypot(w.error, min(lifts.std(), 2 * abs(w.lift)))
        side = np.copysign(w.t, w.lift)
        ends = self.observed + np.sort([side * w.error, -w.lift - side * w.lifted_error])
        widest = w.measure.high - w.measure.low
        self.low, self.high = ends.clip(-widest, widest).round(DIGITS).tolist()

    @property
    def ahead(self) -> str:
        return "first" if (self.observed > 0) == self.working.measure.higher_is_better else "second"

    def summary(self) -> list[str]:
        verdict = f"The {self.ahead} is better" if self.beats_luck else "No winner shown"
        said = (
            f"{verdict}. {self.working.measure.title}, first less second: {self.observed:z.4f}, "
            f"with a 95% interval from {self.low:z.4f} to {self.high:z.4f}."
        )
        if self.beats_luck or self.low <= 0 <= self.high:
            return [said]
        return [said, f"The {self.ahead} is ahead, but does no better than its labels shuffled."]

    def picture(self) -> "Picture":
        from courselib.plots.intervals import difference_interval

        quantity = f"{self.working.measure.title}, first less second"
        return difference_interval(self.draws, self.observed, self.low, self.high, quantity)

    def _explain_(self) -> Explanation:
        w, value = self.working, f"{self.observed:z.4f}"
        (first, second), (one, other), on_halves = w.scores, w.halves[0], w.halves.mean()
        steps: list[Step] = [
            ("Score both clusterings.", Math(f"{first:.4f} - {second:.4f} = {value}")),
            (
                "Split the documents into random halves, and do the same on each half. The first "
                f"split gave {one:z.4f} and {other:z.4f}. The whole lies about midway, so chance "
                "moves it by about half of their disagreement. Take the root mean square of that "
                f"over {len(w.halves):,} splits.",
                Math(f"error = {w.error:.4f}"),
            ),
            (
                "Having few documents lifts many scores, and one clustering's more than the "
                f"other's. On the halves the difference averages {on_halves:z.4f}, which shows how "
                "far it may be lifted on the whole.",
                Math(f"lift = [{on_halves:z.4f} - ({value}) // √2 - 1] = {w.lift:z.4f}"),
            ),
            (
                f"Cover the difference with and without the lift, and {w.t:.2f} errors more at "
                "each end. The lift itself varies from split to split, which brings the error at "
                f"its end to {w.lifted_error:.4f}. A winner needs 0 to be outside, and to beat its "
                "own labels shuffled.",
                f"From {self.low:z.4f} to {self.high:z.4f}",
            ),
        ]
        return Explanation("Difference", value, w.measure.title, steps)
