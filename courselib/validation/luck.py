"""Is an external score, or the difference between two, more than luck?"""

from collections.abc import Callable
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np

from courselib.explanations.steps import Explanation, Step
from courselib.labels import Labels, Partition, read_labels
from courselib.measures.catalogue import Measure, look_up
from courselib.messages import require_count
from courselib.progress import tracked
from courselib.score import UndefinedError
from courselib.validation.clusterable import among, sample
from courselib.validation.finding import LEVEL, ChanceTest, Finding
from courselib.views.formula import Math

if TYPE_CHECKING:
    from courselib.plots.picture import Picture

MOST_ROWS, FEW_ROWS, MOST_CELLS_REMEMBERED = 20_000, 50, 25
# A lift that fades as 1 / √n grows by √2 - 1 of itself when n is halved. Most fade faster.
GROWTH = 2**0.5 - 1
WINNERS_SHUFFLES = 99
DIGITS = 12  # beyond these, a difference is a rounding error


def shuffle_test(
    classes: Labels, clusters: Labels, measure: Any, *, rounds: int = 9999, seed: int = 0
) -> "ShuffleTest":
    """How often do clusters of the same sizes, dealt at random, score as well?

    `measure` is an external one, with options fixed by `functools.partial` if wanted. The result
    has `p_value`, `beats_luck`, `observed`, `reference`, and `as_good` of `rounds`.

    >>> shuffle_test(list("AAAAAABBBBBB"), [0] * 6 + [1] * 6, "entropy", rounds=999).beats_luck
    True
    """
    require_count("rounds", rounds)
    entry, options, random = *_external(measure), np.random.default_rng(seed)
    (actual, found), notes = _lined_up(classes, [clusters], random)
    observed, score = entry.function(actual, found, **options), _or_nan(entry, options)
    by_luck, of_table = [], dict[bytes | int, float]()
    for number in tracked(range(rounds), "Shuffling"):
        dealt = random.permutation(found.codes)
        # A small table of counts turns up again and again, and need be scored only once.
        is_small = actual.k * found.k <= MOST_CELLS_REMEMBERED
        key = np.bincount(actual.codes * found.k + dealt).tobytes() if is_small else number
        if key not in of_table:
            of_table[key] = score(actual, Partition(dealt, found.names, None))
        by_luck.append(of_table[key])
    if undefined := np.isnan(by_luck).sum():
        notes.append(f"{undefined:,} shuffles had no {entry.name}, and count as worse.")
    return ShuffleTest(observed, by_luck, notes, entry.higher_is_better, measure=entry)


class ShuffleTest(ChanceTest):
    def summary(self) -> list[str]:
        return [
            f"{'More than luck' if self.beats_luck else 'Within luck'}. "
            f"{self.working.measure.title} {self.observed:.4f} was matched or beaten in "
            f"{self.tally('shuffles')}.",
            *self._too_few_rounds(),
        ]

    def picture(self) -> "Picture":
        return self._histogram(self.working.measure.title, "shuffles")

    def _explain_(self) -> Explanation:
        measure, defined = self.working.measure, self.reference[~np.isnan(self.reference)]
        steps: list[Step] = [
            ("Score the clusters as they are.", f"{measure.title}: {self.observed:.4f}"),
            (
                f"Shuffle the cluster labels {self.rounds:,} times, and score each shuffle.",
                *([f"Their mean is {defined.mean():.4f}."] if len(defined) else []),
            ),
            (
                f"Count those that are as {'high' if measure.higher_is_better else 'low'}. "
                "The real labels count as one more.",
                Math(self.p_formula()),
            ),
        ]
        return Explanation("Shuffle test, p", self._p(), "small means more than luck", steps)


def difference(
    classes: Labels,
    first: Labels,
    second: Labels,
    measure: Any,
    *,
    rounds: int = 1999,
    seed: int = 0,
) -> "Difference":
    """The first clustering's score less the second's, with a 95% interval from `low` to `high`.

    The documents are split into random halves, again and again, and both clusterings are scored
    on each of `rounds` halves. The more two halves disagree, the wider the interval. Drawing with
    replacement would not do: a document drawn twice agrees with itself, which lifts most scores.
    Nothing is clustered again, so this is about two clusterings; `compare` is about methods.

    `beats_luck` says that there is a winner: the interval leaves out 0, and the better clustering
    also beats its own labels shuffled.

    >>> classes = list("AB") * 30
    >>> difference(classes, classes, [0, 0, 1, 1] * 15, "accuracy", rounds=199).low > 0
    True
    """
    require_count("rounds", rounds)
    entry, options, random = *_external(measure), np.random.default_rng(seed)
    (actual, *rivals), notes = _lined_up(classes, [first, second], random)
    if len(actual) < 2:
        raise UndefinedError("One document cannot be resampled.")
    scores = [entry.function(actual, rival, **options) for rival in rivals]
    score = _or_nan(entry, options)

    def on_half(rows: np.ndarray) -> float:
        drawn = among(actual, rows)
        return score(drawn, among(rivals[0], rows)) - score(drawn, among(rivals[1], rows))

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
    if rivals[0].k != rivals[1].k:
        notes.append(
            f"The first has {rivals[0].k:,} clusters and the second {rivals[1].k:,}. "
            "That alone moves most measures, except those that are adjusted for chance."
        )
    result = Difference(defined, notes, measure=entry, scores=scores, n=len(actual), rounds=rounds)
    if not result.low <= 0 <= result.high:
        ahead = rivals[result.ahead == "second"]
        test = shuffle_test(actual, ahead, measure, rounds=WINNERS_SHUFFLES, seed=seed)
        result.beats_luck = test.beats_luck
    return result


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
                f"split gave {one:z.4f} and {other:z.4f}. The whole lies about midway, so luck "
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


def _external(measure: Any) -> tuple[Measure, dict[str, Any]]:
    entry, options = look_up(measure)
    if not entry.is_external:
        raise ValueError(
            f"{entry.name} does not compare clusters with classes. Fitted clusters beat shuffled "
            "ones on such a measure even in noise, so use structure_test(data)."
        )
    return entry, options


def _lined_up(
    classes: Labels, clusterings: list[Labels], random: np.random.Generator
) -> tuple[list[Partition], list[str]]:
    """The classes and then each clustering, for the same rows."""
    lined_up, index = [read_labels(classes, "classes")], None
    for labels in clusterings:
        index = lined_up[-1].index if index is None else index
        lined_up.append(read_labels(labels).aligned_to(index, len(lined_up[0]), "classes"))
    rows, notes = sample(len(lined_up[0]), MOST_ROWS, random)
    return [among(groups, rows) for groups in lined_up], notes


def _or_nan(entry: Measure, options: dict[str, Any]) -> Callable[[Partition, Partition], float]:
    def score(classes: Partition, clusters: Partition) -> float:
        try:
            return float(entry.function(classes, clusters, **options))
        except ValueError:  # the real labels had a score, so it is this draw that has none
            return np.nan

    return score
