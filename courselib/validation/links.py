"""Link each row to its nearest others, and count the links that a border cuts.

Slice a cloud anywhere, and the knife cuts about as many links as it would a little further in.
Between two real groups it cuts far fewer. Links follow a cluster round any bend, so no shape is
favoured.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from courselib.algebra.vectors import Matrix
from courselib.validation.codes import renumbered, without_noise
from courselib.validation.islands import Islands, islands_in

LINKS_PER_ROW = 7, 10, 14, 20, 28, 40  # few links show a narrow gap, and many a wide, shallow one
USUAL_LINKS = 10
REACH = 0.75  # the longest link that counts is the longest of a row at this quantile of its cluster
WIDEST = 0.95  # a quantile of the cross-sections, since the very widest is a fluke
BROADEST = 0.8  # across a thin line, the widest is about 0.3 of per_row squared
SMOOTHINGS = 20
TINY = 1e-300  # added to each length, since in a graph 0 is no link


def depth(peak: Any, middle: Any) -> Any:
    """How far the middle count falls short of the peak, in units of what luck would move them.

    >>> float(depth(20, 5))
    3.0
    """
    return (peak - middle) / np.sqrt(np.maximum(peak + middle, 1))


class Valley(NamedTuple):
    """With `per_row` links from each row: how many cross a cluster at its widest, and leave it."""

    per_row: int
    widest: float
    leaving: float
    leap: float = 0.0  # if it is an island

    @property
    def depth(self) -> float:
        return max(self.by_links, self.leap) if self.leap else self.by_links

    @property
    def by_links(self) -> float:
        return float(depth(self.widest / self.unit, self.leaving / self.unit))

    @property
    def unit(self) -> float:
        """How many links count as one piece of evidence, since a row's come and go together.

        Across a broad cluster a border can pick its way between short links, so breadth beyond
        `BROADEST` adds no evidence.
        """
        return max(self.per_row, self.widest / (BROADEST * self.per_row))


class Links:
    """`ends[i]` are the rows nearest to row i, nearest first, and `lengths[i]` their distances."""

    def __init__(self, places: Matrix) -> None:
        from sklearn.neighbors import NearestNeighbors

        self.places, self._valleys = places, dict[bytes, Valley]()
        most = min(max(LINKS_PER_ROW), places.shape[0] - 1)
        self.lengths, self.ends = NearestNeighbors(n_neighbors=most).fit(places).kneighbors()

    def __len__(self) -> int:
        return len(self.ends)

    def valley(self, members: np.ndarray) -> Valley:
        """The valley round the rows that a mask picks, with as many links as show it best."""
        key = np.packbits(members).tobytes()
        if key not in self._valleys:
            found = list(self._valleys_round(members)) or [Valley(1, 0, 0)]
            best = max(found, key=lambda each: each.depth)
            self._valleys[key] = best._replace(leap=self.islands.leap * self.is_island(members))
        return self._valleys[key]

    @cached_property
    def islands(self) -> Islands:
        """A stray goes with the nearest island."""
        starts = np.arange(0, self.ends.size + 1, self.ends.shape[1], dtype=np.int32)
        links = self.lengths.ravel() + TINY, self.ends.ravel().astype(np.int32), starts
        codes, leap = islands_in(sparse.csr_array(links, (len(self), len(self))))
        return Islands(renumbered(without_noise(self.places, codes)), leap)

    def is_island(self, members: np.ndarray) -> bool:
        """Whether a mask picks one or more whole islands, and leaves some other."""
        picked, left = self.islands.codes[members], self.islands.codes[~members]
        return bool(len(picked) and len(left) and not np.isin(picked, left).any())

    def of(self, rows: np.ndarray, per_row: int) -> tuple[np.ndarray, np.ndarray]:
        """Where these rows' links start and end. A stray's long links would bridge any gap."""
        lengths = self.lengths[rows, :per_row]
        counts = lengths <= np.sort(lengths[:, -1])[int(REACH * (len(rows) - 1))]
        return np.repeat(rows, counts.sum(axis=1)), self.ends[rows, :per_row][counts]

    def between(self, codes: np.ndarray) -> np.ndarray:
        """Clusters × clusters: how strongly two are linked. A row's nearer links weigh more."""
        k, weights = codes.max() + 1, 0.65 ** np.arange(self.ends.shape[1])
        pairs = codes[:, None] * k + codes[self.ends]
        one_way = np.bincount(pairs.ravel(), np.tile(weights, len(self)), k * k).reshape(k, k)
        return one_way + one_way.T

    def line_up(self, members: np.ndarray) -> np.ndarray:
        """The members in order, from one end of their cluster to the other, along its links.

        If the links leave the cluster in several pieces, this is the largest.
        """
        from scipy.sparse.csgraph import connected_components, dijkstra

        rows, ends = np.flatnonzero(members), self.ends[members, :USUAL_LINKS]
        inside = members[ends]
        starts = np.append(0, np.cumsum(inside.sum(axis=1))).astype(np.int32)
        targets = np.searchsorted(rows, ends[inside]).astype(np.int32)
        lengths = self.lengths[members, :USUAL_LINKS][inside] + TINY
        graph = sparse.csr_array((lengths, targets, starts), (len(rows), len(rows)))
        graph = graph.maximum(graph.T)
        pieces = connected_components(graph)[1]
        largest = pieces == np.bincount(pieces).argmax()

        def paths_from_farthest(paths: np.ndarray) -> np.ndarray:
            return np.where(largest, dijkstra(graph, indices=paths.argmax()), -1)

        from_one_end = paths_from_farthest(paths_from_farthest(largest))
        along = from_one_end - paths_from_farthest(from_one_end)
        # A ragged cross-section cuts more links than a clean one, so each row moves to the mean
        # position of its neighbours.
        graph.data[:] = 1
        counts = np.diff(graph.indptr) + 1
        for _ in range(SMOOTHINGS):
            along = (along + graph @ along) / counts
        return rows[largest][np.argsort(along[largest], kind="stable")]

    def _valleys_round(self, members: np.ndarray) -> Iterator[Valley]:
        rows = np.flatnonzero(members)
        if len(rows) <= min(LINKS_PER_ROW):
            return
        order, position = self.line_up(members), np.full(len(self), -1)
        position[order] = range(len(order))
        for per_row in (count for count in LINKS_PER_ROW if count < len(rows)):
            starts, ends = self.of(rows, per_row)
            lined_up = (position[starts] >= 0) & (position[ends] >= 0)
            onwards, back = crossings(
                position[starts[lined_up]], position[ends[lined_up]], len(order)
            )
            # Links leave in one direction, but cross in two.
            widest = np.sort(onwards + back)[int(WIDEST * (len(order) - 1))] / 2
            yield Valley(per_row, float(widest), int((~members[ends]).sum()))


def crossings(starts: np.ndarray, ends: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    """For a cut after each of n rows in a line, the links that cross it onwards, and back.

    >>> [each.tolist() for each in crossings(np.array([0, 1, 2]), np.array([2, 2, 1]), 3)]
    [[1, 2, 0], [0, 1, 0]]
    """

    def spanning(low: np.ndarray, high: np.ndarray) -> np.ndarray:
        return np.cumsum(np.bincount(low, minlength=n) - np.bincount(high, minlength=n))

    further = np.maximum(starts, ends)
    return spanning(starts, further), spanning(ends, further)
