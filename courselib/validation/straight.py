"""The simplest valley: along the straight line from one centroid to the next.

If a cloud has one peak, or is flat, that walk does not go down and then up again. It shows a
shallower dip than links can, but a bend fools it, so it is used only between round clusters.
"""

from typing import NamedTuple

import numpy as np

from courselib.validation.links import depth

HALF_WINDOW = 1 / 6  # of the distance between the centroids
LEAST_DEPTH, LEAST_SHORTFALL = 1.25, 2.4
IN_TUBE = 0.8  # the share of the two clusters' members that the tube is wide enough to hold


class Dip(NamedTuple):
    """The points counted at one centroid, half-way, and at the other."""

    cluster: int
    neighbour: int
    here: int
    between: int
    there: int

    @property
    def depth(self) -> float:
        """How far the middle count falls short of the lower peak, in standard errors.

        >>> Dip(0, 1, here=30, between=5, there=20).depth
        3.0
        """
        return float(depth(min(self.here, self.there), self.between))

    @property
    def is_clear(self) -> bool:
        """Under one bell, the middle count is at least the geometric mean of the two ends."""
        return bool(
            self.depth > LEAST_DEPTH
            and depth((self.here * self.there) ** 0.5, self.between) > LEAST_SHORTFALL
        )


def dips(points: np.ndarray, codes: np.ndarray) -> list[Dip]:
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
            found.append(Dip(cluster, neighbour, 0, 0, 0))
            continue
        along = offsets @ line / (line @ line)  # 0 at this centroid, and 1 at the other
        across = np.linalg.norm(offsets - np.outer(along, line), axis=1)
        members = np.sort(across[(codes == cluster) | (codes == neighbour)])
        radius = members[int(IN_TUBE * len(members))] + 1e-9 * apart[cluster, neighbour]
        in_tube = along[across <= radius]
        counts = (int((abs(in_tube - centre) < HALF_WINDOW).sum()) for centre in (0, 0.5, 1))
        found.append(Dip(cluster, neighbour, *counts))
    return found
