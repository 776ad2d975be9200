"""Join the pieces of a graph until every border that is left is a valley.

As in Chameleon (Karypis, Han and Kumar, 1999), the links between two clusters are compared with
those across each one's own middle, which is where its two halves were last joined.
"""

from collections.abc import Iterator
from math import log, sqrt
from typing import NamedTuple

import numpy as np

from courselib.validation import thresholds as t

DEEPEST = 10.0  # stands for any valley that is deeper, as where no link crosses at all


class Valley(NamedTuple):
    """The links `between` two clusters, and `across` the middle of the weaker one.

    Both are in units of one row's links. `share` is the smaller cluster's share of all the rows.
    """

    across: float
    between: float
    share: float

    @property
    def depth(self) -> float:
        """A broad border is more evidence, and a small cluster had many places to turn up in.

        >>> round(Valley(across=4, between=1, share=0.5).depth, 2)  # ln 4 × √4
        2.77
        """
        if self.between == 0:
            return DEEPEST
        if self.across <= self.between:
            return 0.0
        evidence = log(self.across / self.between) * sqrt(self.across)
        return min(max(evidence - t.SEARCH_COST * log(0.5 / self.share), 0.0), DEEPEST)


class Division(NamedTuple):
    """Each row's group, and each group's shallowest valley with any neighbour."""

    codes: np.ndarray
    valleys: list[Valley]

    @property
    def depth(self) -> float:
        return min(valley.depth for valley in self.valleys)


class Joining:
    """Clusters that start as `pieces`, with the `links` between every two added up.

    A cluster of fewer than `smallest` rows has no valley round it.
    """

    def __init__(
        self, pieces: np.ndarray, ends: np.ndarray, strengths: np.ndarray, smallest: int
    ) -> None:
        self.pieces, self.smallest, k = pieces, smallest, pieces.max() + 1
        pairs = pieces[:, None] * k + pieces[ends[:, : strengths.shape[1]]]
        one_way = np.bincount(pairs.ravel(), strengths.ravel(), k * k).reshape(k, k)
        self.across = one_way.diagonal() / 2  # about half of a piece's links cross its middle
        self.strength, self.size = one_way.sum(axis=1), np.bincount(pieces).astype(float)
        self.links = one_way + one_way.T
        np.fill_diagonal(self.links, 0)
        self.cluster_of = np.arange(k)  # for each piece

    def divisions(self, labels: np.ndarray | None) -> Iterator[Division]:
        """Ever fewer groups with ever deeper valleys. They start from any `labels` of the rows."""
        if labels is None:
            self._join_up_to(0.0)
        else:
            self._join_each_label(labels)
        while len(clusters := np.unique(self.cluster_of)) > 1:
            codes = np.searchsorted(clusters, self.cluster_of)[self.pieces]
            yield (division := Division(codes, list(map(self._shallowest, clusters))))
            if division.depth == DEEPEST:
                return
            self._join_up_to(division.depth)

    def _valley(self, one: int, other: int) -> Valley:
        weaker = one if self.across[one] < self.across[other] else other
        unit, size = (
            self.strength[weaker] / self.size[weaker],
            min(self.size[one], self.size[other]),
        )
        across = self.across[weaker] / unit if size >= self.smallest else 0.0
        return Valley(across, self.links[one, other] / unit, size / len(self.pieces))

    def _shallowest(self, one: int) -> Valley:
        neighbours = np.flatnonzero(self.links[one]).tolist() or [one]
        return min((self._valley(one, other) for other in neighbours), key=lambda each: each.depth)

    def _pairs(self) -> Iterator[tuple[int, int]]:
        """The most closely linked first, so that a group is whole before it meets another.

        That is average linkage. A pair that is not joined comes again only when one has grown.
        """
        waiting = self.links.copy()
        at_most = (waiting / self.size).max(axis=1) / self.size  # joining others never raises it
        while at_most[one := int(at_most.argmax())] > 0:
            closeness = waiting[one] / self.size
            other = int(closeness.argmax())
            if (closest := closeness[other] / self.size[one]) < at_most[one]:
                at_most[one] = closest
                continue
            yield one, other
            if self.cluster_of[other] == one:
                waiting[one] = waiting[:, one] = self.links[one]
                waiting[:, other], at_most[other], at_most[one] = 0, 0, np.inf
            else:
                waiting[one, other] = waiting[other, one] = 0

    def _join_up_to(self, depth: float) -> None:
        for one, other in self._pairs():
            if self._valley(one, other).depth <= depth:
                self._join(one, other)

    def _join_each_label(self, labels: np.ndarray) -> None:
        def join(one: int, other: int) -> None:
            is_valley, across = self._valley(one, other).depth > 0, self.across[[one, other]].max()
            self._join(one, other)
            if is_valley:  # a cluster that holds two groups is as strong as they are
                self.across[one] = across

        label_of = np.empty(len(self.cluster_of), dtype=int)
        label_of[self.pieces] = labels
        for one, other in self._pairs():
            if label_of[one] == label_of[other]:
                join(one, other)
        firsts: dict[int, int] = {}
        for part in np.unique(
            self.cluster_of
        ).tolist():  # a label may have parts that no link joins
            if (first := firsts.setdefault(int(label_of[part]), part)) != part:
                join(first, part)

    def _join(self, one: int, other: int) -> None:
        small, large = (one, other) if self.size[one] < self.size[other] else (other, one)
        # Two halves meet in the middle of the whole, but a fringe says little about the middle.
        evenness = 2 * self.size[small] / (self.size[one] + self.size[other])
        self.across[one] = evenness * self.links[one, other] + (1 - evenness) * self.across[large]
        self.size[one] += self.size[other]
        self.strength[one] += self.strength[other]
        self.links[one] += self.links[other]
        self.links[other] = self.links[:, other] = self.links[one, one] = 0
        self.links[:, one] = self.links[one]
        self.cluster_of[self.cluster_of == other] = one
