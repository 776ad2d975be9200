"""The structure test of the release in which hw5_structure first asked for its verdict.

Any test raises a few false alarms, and each raises them on other data. So that such an assignment
keeps its marks, its notebooks are graded with this one: the deepest straight valley between
k-means clusters, beside points spread evenly over a box. Change nothing here that draws a number.
"""

from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np

from courselib.explanations.steps import Step
from courselib.labels import read_labels
from courselib.validation import structure
from courselib.validation.clusterable import Points, read_points
from courselib.validation.ground import without_copies, without_ties
from courselib.validation.methods import clusterer
from courselib.validation.straight import dips
from courselib.validation.structureless import RECIPES, principal_components, references

ASKED_BY = 'verdict="clusters" if _is_real else "no clusters"'  # in that assignment's hidden test


class StraightTest(structure.GapTest):
    def _measuring(self) -> list[Step]:
        return [("Run k-means, and keep the deepest valley between neighbouring centroids.",)]


def structure_test(
    data: Any, *, ks: Iterable[int] | None = None, rounds: int = 99, seed: int = 0
) -> structure.StructureTest:
    whole, random = read_points(data), np.random.default_rng(seed)
    if whole.kind != "numbers":
        return structure.structure_test(whole, ks=ks, rounds=rounds, seed=seed)
    spread = without_ties(whole.vectors[without_copies(whole.vectors)], random, uneven=np.inf)
    points = whole.holding(principal_components(spread)[:, :10])
    counts = [k for k in (range(2, 7) if ks is None else ks) if k > 1]
    with clusterer(None, seed, restarts=1) as cluster:

        def deepest(of: Points) -> float:
            runs = (read_labels(cluster(of.vectors, k)).codes for k in counts)
            return max(dip.depth for codes in runs for dip in dips(of.vectors, codes))

        observed, *by_luck = map(deepest, [points, *islice(references(points, random), rounds)])
    return StraightTest(observed, by_luck, [], recipe=RECIPES["numbers"])
