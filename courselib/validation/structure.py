"""`structure_test`: do the data hold anything that data without clusters would not?"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from courselib.explanations.steps import Explanation, Step
from courselib.measures.similarity import centroid_similarity, sse
from courselib.messages import name_some, require_count
from courselib.progress import tracked
from courselib.score import UndefinedError
from courselib.validation.clusterable import Points, read_points, sample
from courselib.validation.finding import ChanceTest
from courselib.validation.ground import ground_of, own_random
from courselib.validation.islands import in_words
from courselib.validation.methods import clusterer, read_ks
from courselib.validation.search import Division, by_luck, search
from courselib.validation.structureless import RECIPES, references
from courselib.views.formula import Math
from courselib.views.grid import Grid

if TYPE_CHECKING:
    from courselib.plots.picture import Picture

FEWEST_ROWS, FEW_ROWS, MOST_DOCUMENTS = 4, 60, 500
FURTHER_LEVEL = 0.25
LINE = "as many points dropped evenly along a line, the shape in which luck leaves the widest gaps"


def structure_test(
    data: Any,
    *,
    ks: Iterable[int] | None = None,
    rounds: int = 99,
    seed: int = 0,
    metric: str | None = None,
) -> "StructureTest":
    """Search the data for groups, and then `rounds` sets of data that have none.

    For numbers the test is of the deepest valley, as `valleys` measures it. The search cuts the
    rows into pieces, by k-means for each k in `ks` if that is given, and joins those that touch.
    For sparse text, 0/1 tables and tables of words it is of how alike the rows of a cluster are,
    which shows that attributes go together and not that there is a gap. With `metric="gower"`,
    words beside numbers get both tests: for a gap in the numbers, and failing that the other.
    The result has `p_value`, `beats_luck`, `observed`, `reference`, and `as_good` of `rounds`.

    >>> structure_test(np.r_[0:40, 100:140] / 10, ks=[2]).p_value
    0.01
    """
    require_count("rounds", rounds)
    points = read_points(data, metric)
    if points.kind != "mixed" or (numbers := points.measurements()) is None:
        return tested(points, ks, rounds, seed)
    ks = list(ks) if isinstance(ks, Iterator) else ks  # it is read twice
    gap = tested(numbers, ks, rounds, seed, tries=2)
    return gap if gap.beats_luck else tested(points, ks, rounds, seed, tries=2)


def tested(
    points: Points, ks: Iterable[int] | None, rounds: int, seed: int, tries: int = 1
) -> "StructureTest":
    """If the data get several `tries`, each round of luck gets as many and keeps its best."""
    if len(points) < FEWEST_ROWS:
        raise UndefinedError(f"A test needs at least {FEWEST_ROWS} rows; there are {len(points)}.")
    run = _test_for_gap if points.kind == "numbers" else _test_for_association
    return run(points, ks, rounds, seed, tries)


def _test_for_gap(points: Points, ks: Any, rounds: int, seed: int, tries: int) -> "GapTest":
    ground = ground_of(points, seed)
    n = len(ground.rows)
    cuts = search(ground, None if ks is None else _read_ks(ks, n), seed)
    lines = [by_luck(n, seed, each) for each in tracked(range(rounds * tries), "Trying luck")]
    return GapTest(
        max((cut.depth for cut in cuts), default=0.0), np.reshape(lines, (rounds, -1)).max(axis=1),
        points.notes + ground.notes + _few(n), recipe=LINE, cuts=cuts,
    )  # fmt: skip


def _test_for_association(
    whole: Points, ks: Any, rounds: int, seed: int, tries: int
) -> "AssociationTest":
    random = own_random(seed)
    rows, sampled = sample(len(whole), MOST_DOCUMENTS, random)
    points = whole.take(rows)
    if points.kind in ("text", "binary"):
        points = _presence(points)
    # Association shows at any k, so one will do.
    ks = _read_ks([2 if len(points) < FEW_ROWS else 4] if ks is None else ks, len(points))
    with clusterer(None, seed, restarts=2) as cluster:

        def tightness(of: Points) -> list[float]:
            return [_tightness(of, cluster(of.vectors, k)) for k in ks]

        per_k, made = tightness(points), references(points, random)
        luck = [
            max(np.mean(tightness(reference)) for reference in islice(made, tries))
            for _ in tracked(range(rounds), "Clustering reference data")
        ]
    return AssociationTest(
        float(np.mean(per_k)), luck, whole.notes + sampled + _few(len(rows)),
        recipe=RECIPES[whole.kind], kind=whole.kind, per_k=dict(zip(ks, per_k, strict=True)),
    )  # fmt: skip


def _presence(points: Points) -> Points:
    """Only presence can be swapped, and a term in one document links it with no other."""
    present = sparse.csr_array(points.table.values != 0, dtype=float)
    present = present[:, present.sum(axis=0) > 1]
    present = present[present.sum(axis=1) > 0]
    if present.shape[0] < FEWEST_ROWS:
        raise UndefinedError(f"Fewer than {FEWEST_ROWS} rows share anything with another.")
    return replace(points.holding(present), kind="text", metric="cosine")


def _tightness(points: Points, labels: np.ndarray) -> float:
    if points.kind == "mixed":
        return 1 - sse(points.vectors, labels) / max(
            points.vectors.var(0).sum() * len(points), 1e-9
        )
    return centroid_similarity(points.vectors, labels) / len(points)


def _read_ks(ks: Any, n: int) -> list[int]:
    if (listed := read_ks(ks, most=n - 1)) == [1]:
        raise ValueError("ks must include a k of at least 2: one cluster has nothing to part.")
    return [k for k in listed if k > 1]


def _few(n: int) -> list[str]:
    return [f"With only {n} rows, the test misses all but the plainest groups."] * (n < FEW_ROWS)


class StructureTest(ChanceTest):
    QUANTITY: str

    def picture(self) -> "Picture":
        return self._histogram(self.QUANTITY, "reference sets")

    def _explain_(self) -> Explanation:
        middle, top = np.quantile(self.reference, [0.5, 1])
        steps: list[Step] = [
            *self._measuring(),
            (
                f"Do the same to {self.rounds:,} reference sets: {self.working.recipe}. "
                f"Their median is {middle:.3f}, and their highest {top:.3f}.",
            ),
            (
                f"Count those that reach {self.observed:.3f}. The data count as one more.",
                Math(self.p_formula()),
            ),
        ]
        return Explanation("Structure test, p", self._p(), "small means more than luck", steps)

    def _measuring(self) -> list[Step]:
        raise NotImplementedError


class GapTest(StructureTest):
    """For numbers."""

    QUANTITY = "depth of the deepest valley"

    def passing(self, level: float = FURTHER_LEVEL) -> list[Division]:
        """The cuts in which every valley is real. Once one gap is found, more are less strange."""
        bar = np.quantile(self.reference, 1 - level)
        cuts = self.working.cuts if self.beats_luck else []
        return [cut for cut in cuts if cut.depth > bar or cut.depth == self.observed]

    def summary(self) -> list[str]:
        tally = self.tally("reference sets without clusters")
        if self.beats_luck:
            return [f"Gap found. A valley as deep as the data's turned up in {tally}."]
        return [
            f"No gap found. A valley as deep as the data's turned up in {tally}.",
            "Groups that overlap, or are small or sparse, can escape this test.",
            *self._too_few_rounds(),
        ]

    def _measuring(self) -> list[Step]:
        searching = "Cut the rows into pieces, and join the pieces that no valley parts."
        if not self.working.cuts:
            return [(searching, "They all join, so the depth is 0.")]
        cut = max(self.working.cuts, key=lambda each: each.depth)
        valley = cut.valley
        if valley.depth > valley.by_links:
            found = f"The clearest result has {cut.k:,} groups, far apart like islands."
            return [(f"{searching} {found}", in_words(valley.leap))]
        widest, leaving = (f"{count / valley.unit:.1f}" for count in valley[1:3])
        return [
            (
                f"{searching} The clearest result has {cut.k:,} groups. With {valley.per_row} "
                f"links from each row, {valley.widest:,.0f} cross the least clear of them at its "
                f"widest, and {valley.leaving:,} leave it.",
            ),
            (
                f"Divide both counts by {valley.unit:.3g}, and compare them.",
                Math(
                    f"depth = [{widest} - {leaving} // √({widest} + {leaving})] = {cut.depth:.2f}"
                ),
            ),
        ]


class AssociationTest(StructureTest):
    """For text and nominal tables, where all rows are far apart and a valley cannot be seen."""

    QUANTITY = "tightness of the clusters"

    def summary(self) -> list[str]:
        what = "terms" if self.working.kind == "text" else "values"
        tally = f"Clusters as tight as the data's turned up in {self.tally('reference sets')}."
        if self.beats_luck:
            return [
                f"Association found: {what} go together more than luck would have them. {tally}",
                "Separate groups would do that, but so would a smooth gradient.",
            ]
        return [
            f"No gap found, nor any sign that {what} go together. {tally}",
            *self._too_few_rounds(),
        ]

    def _measuring(self) -> list[Step]:
        per_k = self.working.per_k
        meaning = "the mean cosine of a row with its centroid, noting only what each row has"
        if self.working.kind == "mixed":
            meaning = "the share of the SSE that the clusters remove"
        return [(
            f"Run k-means for k = {name_some(per_k)}. Tightness is {meaning}.",
            Grid("k", list(per_k), [(self.QUANTITY, list(per_k.values()))], digits=3),
        )]  # fmt: skip
