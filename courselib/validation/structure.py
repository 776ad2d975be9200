"""`structure_test`: do the data hold anything that data without clusters would not?"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from courselib.explanations.steps import Explanation, Step
from courselib.labels import read_labels
from courselib.measures.similarity import centroid_similarity
from courselib.messages import name_some, plural, require_count
from courselib.progress import tracked
from courselib.score import UndefinedError
from courselib.validation.clusterable import Points, read_points, sample
from courselib.validation.finding import ChanceTest
from courselib.validation.methods import Clusterer, clusterer, read_ks
from courselib.validation.structureless import RECIPES, principal_components, references
from courselib.validation.valleys import Valley, valleys, without_copies, without_ties
from courselib.views.formula import Math
from courselib.views.grid import Grid

if TYPE_CHECKING:
    from courselib.plots.picture import Picture

FEWEST_ROWS, FEW_ROWS = 4, 60
MOST_POINTS, MOST_DOCUMENTS = 1000, 500
MOST_DIRECTIONS = 10  # in more, k-means finds a way to part any few hundred points


def structure_test(
    data: Any, *, ks: Iterable[int] | None = None, rounds: int = 99, seed: int = 0
) -> "StructureTest":
    """Cluster the data, and `rounds` sets of data without clusters, in the same way.

    For numbers the test is of the deepest valley between neighbouring k-means clusters, for any k
    in `ks` (2 to 6). For sparse text, 0/1 tables and tables of words it is of how alike the rows
    of a cluster are, which shows that attributes go together and not that there is a gap.
    The result has `p_value`, `beats_luck`, `observed`, `reference`, and `as_good` of `rounds`.

    >>> structure_test(np.r_[0:40, 100:140] / 10, ks=[2]).p_value
    0.01
    """
    require_count("rounds", rounds)
    whole, random = read_points(data), np.random.default_rng(seed)
    if len(whole) < FEWEST_ROWS:
        raise UndefinedError(f"A test needs at least {FEWEST_ROWS} rows; there are {len(whole)}.")
    numeric = whole.kind == "numbers"
    rows, sampled = sample(len(whole), MOST_POINTS if numeric else MOST_DOCUMENTS, random)
    notes = whole.notes + sampled
    if numeric and len(kept := without_copies(whole.vectors[rows])) < len(rows):
        notes.append(
            f"Left out, as exact copies of others: {plural(len(rows) - len(kept), 'row')}."
        )
        rows = rows[kept]
    points = whole.take(rows)
    if len(points) < FEW_ROWS:
        notes.append(f"With only {len(points)} rows, the test misses all but the plainest groups.")
    test = GapTest if numeric else AssociationTest
    points = test.ready(points, random)
    ks = read_ks(test.usual_ks(len(points)) if ks is None else ks, most=len(points) - 1)
    if ks == [1]:
        raise ValueError("ks must include a k of at least 2: one cluster has nothing to part.")
    ks = [k for k in ks if k > 1]

    with clusterer(None, seed, restarts=1 if numeric else 2) as cluster:
        observed, per_k = test.statistic(points, ks, cluster)
        made = references(points, random)
        by_luck = [
            test.statistic(next(made), ks, cluster)[0]
            for _ in tracked(range(rounds), "Clustering reference data")
        ]
    return test(observed, by_luck, notes, kind=whole.kind, per_k=per_k, points=points, rows=rows)


class StructureTest(ChanceTest):
    QUANTITY: str

    def picture(self) -> "Picture":
        from courselib.plots.evidence import against_chance

        return against_chance(self.reference, self.observed, self.QUANTITY, "reference sets")

    def _explain_(self) -> Explanation:
        middle, top = np.quantile(self.reference, [0.5, 1])
        steps: list[Step] = [
            *self._measuring(),
            (
                f"Do the same to {self.rounds:,} reference sets: {RECIPES[self.working.kind]}. "
                f"Their median is {middle:.3f}, and their highest {top:.3f}.",
            ),
            (
                f"Count those that reach {self.observed:.3f}. The data count as one more.",
                Math(self._p_formula()),
            ),
        ]
        return Explanation("Structure test, p", self._p(), "small means more than luck", steps)

    def _measuring(self) -> list[Step]:
        raise NotImplementedError


class GapTest(StructureTest):
    """For numbers."""

    QUANTITY = "depth of the deepest valley"

    @staticmethod
    def ready(points: Points, random: np.random.Generator) -> Points:
        if not np.ptp(points.vectors, axis=0).any():
            raise UndefinedError("All the rows are equal, so there is nothing to test.")
        turned = principal_components(without_ties(points.vectors, random))
        return points.holding(turned[:, :MOST_DIRECTIONS])

    @staticmethod
    def usual_ks(n: int) -> Iterable[int]:
        return range(2, min(6, n // 2) + 1)

    @staticmethod
    def statistic(points: Points, ks: list[int], cluster: Clusterer) -> tuple[float, dict]:
        deepest: dict[int, Valley] = {}
        for k in ks:
            found = valleys(points.vectors, read_labels(cluster(points.vectors, k)).codes)
            deepest[k] = max(found, key=lambda valley: valley.depth)
        return max(valley.depth for valley in deepest.values()), deepest

    def summary(self) -> list[str]:
        tally = self.tally("reference sets without clusters")
        if self.beats_luck:
            return [f"Gap found. A valley as deep as the data's turned up in {tally}."]
        return [
            f"No gap found. A valley as deep as the data's turned up in {tally}.",
            "Groups that overlap, or are small, long or curved, can escape this test.",
            *self._too_few_rounds(),
        ]

    def _measuring(self) -> list[Step]:
        per_k = self.working.per_k
        parts = {"at one centroid": "here", "half-way": "between", "at the other": "there"}
        columns = [
            (heading, [getattr(valley, part) for valley in per_k.values()])
            for heading, part in (parts | {"depth": "depth"}).items()
        ]
        at, best = max(enumerate(per_k.values()), key=lambda each: each[1].depth)
        peak = min(best.here, best.there)
        return [
            (
                "Run k-means. Along the line from each centroid to the nearest other, count the "
                "points in three equal windows. This is each k's deepest valley.",
                Grid("k", list(per_k), columns, digits=3, marked={(at, 3)}),
            ),
            (
                "Depth compares the lower peak with the middle, in standard errors.",
                Math(f"[{peak} - {best.between} // √{peak + best.between}] = {best.depth:.3f}"),
            ),
        ]


class AssociationTest(StructureTest):
    """For text and nominal tables, where all rows are far apart and a valley cannot be seen."""

    QUANTITY = "mean cosine of a row with its centroid"

    @staticmethod
    def ready(points: Points, random: np.random.Generator) -> Points:
        """Only presence can be swapped, and a term in one document links it with no other."""
        if points.kind == "words":
            return points
        present = sparse.csr_array(points.table.values != 0, dtype=float)
        present = present[:, present.sum(axis=0) > 1]
        present = present[present.sum(axis=1) > 0]
        if present.shape[0] < FEWEST_ROWS:
            raise UndefinedError(f"Fewer than {FEWEST_ROWS} rows share anything with another.")
        return Points(points.holding(present).table, "text", [])

    @staticmethod
    def usual_ks(n: int) -> Iterable[int]:
        return [2 if n < FEW_ROWS else 4]  # association shows at any k, so one will do

    @staticmethod
    def statistic(points: Points, ks: list[int], cluster: Clusterer) -> tuple[float, dict]:
        units = points.vectors
        cosines = {k: centroid_similarity(units, cluster(units, k)) / len(points) for k in ks}
        return float(np.mean(list(cosines.values()))), cosines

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
        return [(
            f"Note only what each row has, and run k-means by cosine for k = {name_some(per_k)}.",
            Grid("k", list(per_k), [(self.QUANTITY, list(per_k.values()))], digits=3),
        )]  # fmt: skip
