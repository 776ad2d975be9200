"""The clusters that `assess` proposes when it is given none, and its reasons."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from courselib.algebra.centroids import Centred
from courselib.algebra.distances import squared_distances
from courselib.algebra.vectors import dense, scale_rows, squared_lengths
from courselib.labels import read_labels
from courselib.validation.categories import across_categories
from courselib.validation.clusterable import Points, sample
from courselib.validation.ground import MOST_ROWS, ground_of
from courselib.validation.how_many import choose_k
from courselib.validation.methods import clusterer
from courselib.validation.mixtures import overlap_in
from courselib.validation.search import Division
from courselib.validation.straight import dips
from courselib.validation.structure import GapTest, StructureTest
from courselib.validation.valleys import PARTED, valleys

MOST_PROPOSED, MOST_SLICES, MOST_MIXED, VOTERS = 50, 10, 5000, 5
MOST_LEAK, LEAST_SHARE = 0.1, 0.2


@dataclass(frozen=True, eq=False)
class Proposal:
    """Each row's cluster and its group. Gaps part the groups, and a group's clusters overlap.

    With nothing `found`, the clusters may be only slices. `reasons` tells the story. `has_more`
    says that the data have more groups than may be proposed.
    """

    clusters: np.ndarray
    groups: np.ndarray
    found: bool
    reasons: list[str]
    has_more: bool = False

    @property
    def k(self) -> int:
        return len(np.unique(self.clusters))

    @property
    def separate(self) -> int:
        return len(np.unique(self.groups))

    @property
    def is_apart(self) -> bool:
        return self.found and self.separate == self.k


def propose(points: Points, test: StructureTest, slices: int | None, seed: int) -> Proposal:
    """`slices` is how many k-means should make if it comes to that; by default the silhouette's."""
    if isinstance(test, GapTest):
        found = _by_valleys(points, test, seed)
        return found if found.found else _best_guess(points, test) or _sliced(points, slices, seed)
    sliced = _sliced(points, slices, seed)
    if not test.beats_luck:
        return sliced
    kinds = sliced if points.kind == "text" else _beyond_one_column(points, sliced)
    return _judged(points, kinds, seed) if kinds.k > 1 else sliced


def exactly(k: int, points: Points, test: StructureTest, proposal: Proposal, seed: int) -> Proposal:
    """The proposal if it has k clusters, or k parted groups if the search met any, or k-means."""
    if proposal.k == k:
        return proposal
    cuts = test.working.cuts if isinstance(test, GapTest) else []
    if fitting := [cut for cut in cuts if cut.k == k and cut.depth > PARTED]:
        cut = max(fitting, key=lambda each: each.depth)
        clusters, how = _spread(cut, points), f"Joining the pieces that {cut.method} cut"
    else:
        clusters, how = k_means_of_all(points, k, seed), "k-means"
    if clusters.max() + 1 < k:
        raise ValueError(f"The data have too few different rows for {k} clusters.")
    return Proposal(clusters, clusters * 0, False, [f"{how} made {k:,}, as asked."])


def k_means_of_all(points: Points, k: int, seed: int, restarts: int = 10) -> np.ndarray:
    """Fitted to a sample if the rows are many; the rest then join the nearest centroid."""
    rows, _ = sample(len(points), MOST_ROWS, np.random.default_rng(seed))
    with clusterer(None, seed, restarts) as cluster:
        labels = cluster(points.vectors[rows], k)
    if len(rows) < len(points):
        centroids = Centred(points.vectors[rows], read_labels(labels)).centroids
        if sparse.issparse(points.vectors):
            centroids = scale_rows(centroids, squared_lengths(centroids) ** -0.5)
        labels = squared_distances(centroids, points.vectors).argmin(axis=0)
    return pd.factorize(labels)[0]


def finest(passing: list[Division]) -> Division | None:
    """Of the cuts that pass the test, the one with the most groups, and then the deepest."""
    cuts = [cut for cut in passing if cut.k <= MOST_PROPOSED]
    return max(cuts, key=lambda cut: (cut.k, cut.depth), default=None)


def _by_valleys(points: Points, test: GapTest, seed: int) -> Proposal:
    """The groups that gaps part, and then any clusters that overlap inside each."""
    groups, reasons = np.zeros(len(points), dtype=int), []
    has_more = any(cut.k > MOST_PROPOSED for cut in test.passing())
    if cut := finest(test.passing()):
        groups = _spread(cut, points)
        most = "the most that any method found with a gap round each"
        limit = f"since a report proposes at most {MOST_PROPOSED}; some hold several"
        reasons.append(
            f"{cut.method} cut the rows into pieces, and those that touch were joined. That left "
            f"{cut.k:,} groups, {limit if has_more else most}."
        )
    ground, clusters, gain = ground_of(points, seed, least=MOST_MIXED), groups.copy(), 0.0
    with clusterer(None, seed):  # for its one thread, on which small fits are faster
        for group in range(groups.max() + 1):
            own = ground.looks[0].vectors[groups[ground.rows] == group]
            if overlap := overlap_in(own, MOST_PROPOSED - clusters.max(), seed):
                within = overlap.predict(points.vectors[groups == group])
                clusters[groups == group] = np.where(within > 0, within + clusters.max(), group)
                gain += overlap.gain
    if gain:
        reasons.append(
            f"{'In some of them, a' if cut else 'A'} Gaussian mixture fits clearly better than one "
            f"cloud: its BIC is lower by {gain:,.0f}, and the rows thin out between its centres."
        )
    return Proposal(pd.factorize(clusters)[0], groups, bool(reasons), reasons, has_more)


def _best_guess(points: Points, test: GapTest) -> Proposal | None:
    """A border that hardly a link crosses proves nothing among few rows, but beats any slice."""
    deep = (cut for cut in test.working.cuts if cut.depth > PARTED)
    even = (cut for cut in deep if np.bincount(cut.codes).min() > LEAST_SHARE * len(cut.codes))
    clean = [cut for cut in even if cut.valley.leaving < MOST_LEAK * cut.valley.widest]
    if not (cut := max(clean, key=lambda each: (each.k, each.depth), default=None)):
        return None
    reason = (
        f"These {cut.k:,} clusters follow the emptiest border that was found, but luck leaves "
        "one as empty too often. More rows would settle it."
    )
    return Proposal(clusters := _spread(cut, points), clusters * 0, False, [reason])


def _spread(cut: Division, points: Points) -> np.ndarray:
    """Every row goes with its nearest in the sample, so equal rows go together."""
    from sklearn.neighbors import KNeighborsClassifier

    voters = KNeighborsClassifier(VOTERS, weights="distance").fit(cut.look.links.places, cut.codes)
    return pd.factorize(voters.predict(cut.look.place(points.vectors)))[0]


def _sliced(points: Points, k: int | None, seed: int) -> Proposal:
    why = "one for each class"
    if k is None or k > len(points) // 2:
        ks = range(2, max(2, min(MOST_SLICES, len(points) // 2)) + 1)
        k = choose_k(points, ks, rounds=0, seed=seed).picks.get("silhouette", 1)
        why = f"the silhouette's choice from 2 to {ks[-1]}"
    clusters = k_means_of_all(points, k, seed)
    return Proposal(clusters, clusters * 0, False, [f"k-means made {clusters.max() + 1:,}, {why}."])


def _beyond_one_column(points: Points, sliced: Proposal) -> Proposal:
    """Nothing lies between "yes" and "no", so any such column would double the groups."""
    clusters = across_categories(points.table, sliced.clusters)
    if clusters.max() + 1 == sliced.k:
        return sliced
    reason = f"Those that only one column tells apart were joined, which left {clusters.max() + 1}."
    return Proposal(clusters, clusters * 0, False, [*sliced.reasons, reason])


def _judged(points: Points, sliced: Proposal, seed: int) -> Proposal:
    """Words and terms go together. Are k-means' clusters of them parted, or at least distinct?"""
    table, clusters = valleys(points, sliced.clusters, seed=seed), sliced.clusters
    if table["parted"].all():
        return replace(sliced, groups=clusters, found=True)
    groups = np.maximum(table["group"].to_numpy(), 1)[clusters]
    if points.kind != "text":
        rows, _ = sample(
            len(points), MOST_MIXED, np.random.default_rng(seed), read_labels(clusters)
        )
        if all(dip.is_clear for dip in dips(dense(points.vectors[rows]), clusters[rows])):
            reason = "The rows thin out between their centres."
            return Proposal(clusters, groups, True, [*sliced.reasons, reason])
    if table.separate == 1:
        return sliced
    joined = f"Those that touch were joined, which left {table.separate:,} with a gap round each."
    return Proposal(pd.factorize(groups)[0], groups, True, [*sliced.reasons, joined])
