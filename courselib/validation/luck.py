"""Is an external score, or the difference between two, more than luck?"""

import warnings
from collections.abc import Callable
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np

from courselib.explanations.steps import Explanation, Step
from courselib.labels import Labels, Partition, read_labels
from courselib.measures.catalogue import Measure, look_up
from courselib.messages import require_count
from courselib.progress import progress, tracked
from courselib.score import UndefinedError
from courselib.validation.clusterable import among, sample
from courselib.validation.finding import LEVEL, ChanceTest, Finding
from courselib.views.formula import Math

if TYPE_CHECKING:
    from courselib.plots.picture import Picture

MOST_ROWS, FEW_ROWS, MOST_CELLS_REMEMBERED = 20_000, 50, 25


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
        from courselib.plots.evidence import against_chance

        measure = self.working.measure
        return against_chance(
            self.reference, self.observed, measure.title, "shuffles", measure.higher_is_better
        )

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
                Math(self._p_formula()),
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

    Documents are drawn with replacement, and both clusterings are scored on each draw. They are
    not clustered again, so the interval is about these two clusterings and not their methods.

    >>> classes = list("AB") * 30
    >>> difference(classes, classes, [0, 0, 1, 1] * 15, "accuracy", rounds=199).low > 0
    True
    """
    from scipy.stats import bootstrap

    require_count("rounds", rounds)
    entry, options, random = *_external(measure), np.random.default_rng(seed)
    (actual, *rivals), notes = _lined_up(classes, [first, second], random)
    if len(actual) < 2:
        raise UndefinedError("One document cannot be resampled.")
    scores = [entry.function(actual, rival, **options) for rival in rivals]
    score = _or_nan(entry, options)

    def on_draw(rows: np.ndarray) -> float:
        advance(1 / rounds)
        drawn = among(actual, rows)
        return score(drawn, among(rivals[0], rows)) - score(drawn, among(rivals[1], rows))

    # SciPy warns of draws with no score, which are counted below.
    with progress("Resampling") as advance, warnings.catch_warnings(action="ignore"):
        draws = bootstrap(
            [np.arange(len(actual))], on_draw,
            n_resamples=rounds, batch=100, vectorized=False, method="percentile", rng=random,
        ).bootstrap_distribution  # fmt: skip
    defined = draws[~np.isnan(draws)]
    if not len(defined):
        raise UndefinedError(f"No draw had a value of {entry.name} for both clusterings.")
    if len(defined) < rounds:
        notes.append(f"{rounds - len(defined):,} draws had no {entry.name}, and were left out.")
    if len(actual) < FEW_ROWS:
        notes.append(f"With only {len(actual)} documents the interval is rough.")
    if rivals[0].k != rivals[1].k:
        notes.append(
            f"The first has {rivals[0].k:,} clusters and the second {rivals[1].k:,}. "
            "That alone moves most measures, and the interval does not allow for it."
        )
    return Difference(defined, notes, measure=entry, scores=scores)


class Difference(Finding):
    def __init__(self, draws: np.ndarray, notes: list[str], **working: Any) -> None:
        self.draws, self.notes, self.working = draws, notes, SimpleNamespace(**working)
        self.observed = self.working.scores[0] - self.working.scores[1]
        self.low, self.high = np.quantile(draws, [LEVEL / 2, 1 - LEVEL / 2]).round(12).tolist()

    @property
    def beats_luck(self) -> bool:
        return not self.low <= 0 <= self.high

    def summary(self) -> list[str]:
        measure = self.working.measure
        winner = "first" if (self.low > 0) == measure.higher_is_better else "second"
        return [
            f"{f'The {winner} is better' if self.beats_luck else 'No winner shown'}. "
            f"{measure.title}, first less second: {self.observed:z.4f}, with a 95% interval from "
            f"{self.low:z.4f} to {self.high:z.4f}."
        ]

    def picture(self) -> "Picture":
        from courselib.plots.evidence import interval

        quantity = f"{self.working.measure.title}, first less second"
        return interval(self.draws, self.observed, self.low, self.high, quantity)

    def _explain_(self) -> Explanation:
        (first, second), value = self.working.scores, f"{self.observed:z.4f}"
        above, below = (self.draws > 1e-12).sum(), (self.draws < -1e-12).sum()
        steps: list[Step] = [
            ("Score both clusterings.", Math(f"{first:.4f} - {second:.4f} = {value}")),
            (
                "Draw as many documents again, with replacement, and score both on that draw. Of "
                f"{len(self.draws):,} draws, {above:,} gave a difference above 0 and {below:,} "
                "below.",
            ),
            (
                "Cut off the lowest 2.5% and the highest. If 0 is left, neither is shown better.",
                f"From {self.low:z.4f} to {self.high:z.4f}",
            ),
        ]
        return Explanation("Difference", value, self.working.measure.title, steps)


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
