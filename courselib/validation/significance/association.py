"""Do terms or answers go together? A permutation test, for data that are not measurements."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from courselib.explanations.steps import Explanation, Step
from courselib.measures.similarity import centroid_similarity, sse
from courselib.messages import name_some
from courselib.progress import tracked
from courselib.score import UndefinedError
from courselib.validation.finding import ChanceTest
from courselib.validation.methods import clusterer
from courselib.validation.points import FEWEST_ROWS, Points
from courselib.validation.sampling import sample, stream
from courselib.validation.significance.references import RECIPES, references
from courselib.views.grid import Grid

if TYPE_CHECKING:
    from courselib.plots.picture import Picture

MOST_DOCUMENTS, ENOUGH_CLUSTERS = 500, 4  # association shows at any k, so one will do
QUANTITY = "tightness of the clusters"


def association_test(whole: Points, ks: Any, rounds: int, seed: int) -> "AssociationTest":
    """The null hypothesis is that no column says anything about another."""
    random = stream(seed, "association")
    rows, sampled = sample(len(whole), MOST_DOCUMENTS, random)
    points = whole.take(rows)
    if points.kind in ("text", "binary"):
        points = _presence(points)
    ks = [min(k, len(points) - 1) for k in ks or [min(ENOUGH_CLUSTERS, len(points) // 2)]]
    with clusterer(None, seed, restarts=2) as cluster:

        def tightness(of: Points) -> list[float]:
            return [_tightness(of, cluster(of.vectors, k)) for k in ks]

        per_k, made = tightness(points), references(points, random)
        by_chance = [
            np.mean(tightness(next(made)))
            for _ in tracked(range(rounds), "Clustering reference sets")
        ]
    return AssociationTest(
        float(np.mean(per_k)), by_chance, whole.notes + sampled,
        points=whole, per_k=dict(zip(ks, per_k, strict=True)),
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
    if points.metric == "gower":
        return 1 - sse(points.vectors, labels) / (points.vectors.var(axis=0).sum() * len(points))
    return centroid_similarity(points.vectors, labels) / len(points)


class AssociationTest(ChanceTest):
    def summary(self) -> list[str]:
        what = "terms" if self.working.points.kind == "text" else "values"
        tally = f"Clusters as tight as the data's turned up in {self.tally('reference sets')}."
        if self.beats_luck:
            return [
                f"Association found: {what} go together more than chance would have them. {tally}",
                "Separate groups would do that, but so would a smooth gradient.",
            ]
        return [f"No sign that {what} go together. {tally}", *self._too_few_rounds()]

    def picture(self) -> "Picture":
        return self._histogram(QUANTITY, "reference sets")

    def _explain_(self) -> Explanation:
        per_k, points = self.working.per_k, self.working.points
        meaning = "the mean cosine of a row with its centroid, noting only what each row has"
        if points.metric == "gower":
            meaning = "the share of the SSE that the clusters remove"
        steps: list[Step] = [
            (
                f"Run k-means for k = {name_some(per_k)}. Tightness is {meaning}.",
                Grid("k", list(per_k), [(QUANTITY, list(per_k.values()))], digits=3),
            ),
            *self._ranking(RECIPES[points.kind]),
        ]
        return Explanation("Structure test, p", self._p(), "small is significant", steps)
