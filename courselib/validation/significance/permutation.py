"""`shuffle_test`: the permutation test of an external score."""

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from courselib.explanations.steps import Explanation, Step
from courselib.labels import Labels, Partition, read_labels
from courselib.measures.catalogue import Measure, look_up
from courselib.messages import require_count
from courselib.progress import tracked
from courselib.validation.finding import ChanceTest, or_nan
from courselib.validation.sampling import among, sample
from courselib.views.formula import Math

if TYPE_CHECKING:
    from courselib.plots.picture import Picture

MOST_ROWS, MOST_CELLS_REMEMBERED = 20_000, 25


def shuffle_test(
    classes: Labels, clusters: Labels, measure: Any, *, rounds: int = 9999, seed: int = 0
) -> "ShuffleTest":
    """The permutation test: how often do the same labels, dealt at random, score as well?

    `measure` is an external one, with options fixed by `functools.partial` if wanted. The result
    has `p_value`, `beats_luck`, `observed`, `reference`, and `as_good` of `rounds`.

    >>> shuffle_test(list("AAAAAABBBBBB"), [0] * 6 + [1] * 6, "entropy", rounds=999).beats_luck
    True
    """
    require_count("rounds", rounds)
    entry, options, random = *external_measure(measure), np.random.default_rng(seed)
    (actual, found), notes = lined_up_labels(classes, [clusters], random)
    observed, score = (
        entry.function(actual, found, **options),
        partial(or_nan, entry.function, **options),
    )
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
            f"{'Significant' if self.beats_luck else 'Not significant'}. "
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
        return Explanation("Permutation test, p", self._p(), "small is significant", steps)


def external_measure(measure: Any) -> tuple[Measure, dict[str, Any]]:
    entry, options = look_up(measure)
    if not entry.is_external:
        raise ValueError(
            f"{entry.name} does not compare clusters with classes. Fitted clusters beat shuffled "
            "ones on such a measure even in noise, so use structure_test(data)."
        )
    return entry, options


def lined_up_labels(
    classes: Labels, clusterings: list[Labels], random: np.random.Generator
) -> tuple[list[Partition], list[str]]:
    """The classes and then each clustering, for the same rows."""
    lined_up, index = [read_labels(classes, "classes")], None
    for labels in clusterings:
        index = lined_up[-1].index if index is None else index
        lined_up.append(read_labels(labels).aligned_to(index, len(lined_up[0]), "classes"))
    rows, notes = sample(len(lined_up[0]), MOST_ROWS, random)
    return [among(groups, rows) for groups in lined_up], notes
