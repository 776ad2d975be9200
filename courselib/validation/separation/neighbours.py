"""The nearest-neighbour graph: each row linked to its nearest others, near ones most strongly.

Slice a cloud anywhere, and the knife cuts about as much as it would a little further in. Between
two real groups it cuts far less. Links follow a group round any bend, so no shape is favoured.
"""

from math import isqrt

import numpy as np
from scipy import sparse

from courselib.validation import thresholds as t

FAINTEST = 60  # e to minus this is nothing beside any real link, and is still not 0


class Graph:
    """`ends[i]` are the rows nearest to row i, nearest first, and `lengths[i]` their distances.

    Among many rows each has more links, which smooths over the holes that chance leaves.
    """

    def __init__(self, places: np.ndarray) -> None:
        from sklearn.neighbors import NearestNeighbors

        self.places, links = places, min(max(t.NEIGHBOURS, isqrt(2 * len(places))), len(places) - 1)
        self.lengths, self.ends = NearestNeighbors(n_neighbors=links).fit(places).kneighbors()

    def __len__(self) -> int:
        return len(self.ends)

    def strengths(self, links: int, reach: float) -> np.ndarray:
        """The strength of each row's first links. It fades with length as a normal curve does.

        A length is long or short only beside the other links at its two ends: the local scaling of
        Zelnik-Manor and Perona (2004). Links also count for more where the rows are denser.
        """
        lengths = self.lengths[:, :links]
        spacing = lengths.mean(axis=1)
        spacing += np.finfo(float).eps * (spacing.max() or 1)  # copies of a row have no spacing
        here, there = spacing[:, None], spacing[self.ends[:, :links]]
        fading = np.minimum((lengths / here) * (lengths / there) / reach**2, FAINTEST)
        return np.exp(-fading) * np.median(spacing) / np.maximum(here, there)

    def pieces(self, labels: np.ndarray | None) -> np.ndarray:
        """Each row's piece. A piece is two rows that are each other's nearest, and their followers.

        Followers come from at most two steps away, or evenly spaced rows would make one long chain.
        They also have the same label.
        """
        from scipy.sparse.csgraph import connected_components

        rows, nearest = np.arange(len(self), dtype=np.int32), self.ends[:, 0].astype(np.int32)
        is_paired = nearest[nearest] == rows
        follows = is_paired[nearest] | is_paired[nearest[nearest]]
        if labels is not None:
            follows &= labels[nearest] == labels
        nearest = np.where(follows, nearest, rows)
        chains = sparse.csr_array((np.ones(len(self)), (rows, nearest)), (len(self), len(self)))
        return connected_components(chains, directed=False)[1]
