"""Is the ground between two clusters emptier than the ground at either?

k-means cuts any cloud into tight pieces, so tightness shows nothing. But if the cloud has one
peak, or is flat, a walk from one centroid to the next does not go down and then up again.
"""

from typing import NamedTuple

import numpy as np

HALF_WINDOW = 1 / 6  # of the distance between the centroids
COARSE = 10  # a column with no more values than this is a scale
IN_TUBE = 0.8  # the share of the two clusters' members that the tube is wide enough to hold


class Valley(NamedTuple):
    """The points counted at one centroid, half-way, and at the other."""

    cluster: int
    neighbour: int
    here: int
    between: int
    there: int

    @property
    def depth(self) -> float:
        """How far the middle count falls short of the lower peak, in standard errors.

        >>> Valley(0, 1, here=30, between=5, there=20).depth
        3.0
        """
        peak = min(self.here, self.there)
        return (peak - self.between) / max(peak + self.between, 1) ** 0.5


def valleys(points: np.ndarray, codes: np.ndarray) -> list[Valley]:
    """For each cluster, the counts on the way to the nearest other centroid.

    `codes` numbers the clusters from 0, with -1 for a point in none.

    All points in a tube round that line count, whatever their cluster. Members alone would not
    do: two clusters narrow where they meet, which would look like a valley in any data.
    """
    k = codes.max() + 1
    centroids = np.array([points[codes == j].mean(axis=0) for j in range(k)])
    apart = np.linalg.norm(centroids[:, None] - centroids, axis=2) + np.diag(np.full(k, np.inf))
    found = []
    for cluster, neighbour in enumerate(apart.argmin(axis=1)):
        line, offsets = centroids[neighbour] - centroids[cluster], points - centroids[cluster]
        if not line.any():
            found.append(Valley(cluster, neighbour, 0, 0, 0))
            continue
        along = offsets @ line / (line @ line)  # 0 at this centroid, and 1 at the other
        across = np.linalg.norm(offsets - np.outer(along, line), axis=1)
        members = np.sort(across[(codes == cluster) | (codes == neighbour)])
        radius = members[int(IN_TUBE * len(members))] + 1e-9 * apart[cluster, neighbour]
        in_tube = along[across <= radius]
        counts = (int((abs(in_tube - centre) < HALF_WINDOW).sum()) for centre in (0, 0.5, 1))
        found.append(Valley(cluster, neighbour, *counts))
    return found


def without_copies(vectors: np.ndarray) -> np.ndarray:
    """The positions of the rows to count. Ten copies of a row are no more evidence than one.

    On coarse scales rows are equal by chance. Where two columns are finely measured, they are not.
    """
    _, firsts = np.unique(vectors, axis=0, return_index=True)
    fine = sum(len(np.unique(column)) > max(len(firsts) / 2, COARSE) for column in vectors.T)
    return np.sort(firsts) if fine >= 2 else np.arange(len(vectors))


def without_ties(vectors: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Spread each repeated value over the range that would round to it.

    Otherwise the empty space between 3 and 4 on a scale of 1 to 5 would count as a gap.
    """
    spread = vectors.copy()
    for column in spread.T:
        values, which, counts = np.unique(column, return_inverse=True, return_counts=True)
        if 1 < len(values) < len(column):
            halves = np.diff(values) / 2
            low, high = values - np.r_[halves[0], halves], values + np.r_[halves, halves[-1]]
            column[:] = np.where(counts[which] > 1, random.uniform(low[which], high[which]), column)
    return spread
