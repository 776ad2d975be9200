"""The search for valleys in data with no labels, and what the same search finds by luck."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import sparse

from courselib.validation.codes import renumbered, without_noise
from courselib.validation.ground import Ground, Look
from courselib.validation.islands import islands_in
from courselib.validation.joining import join, shallowest, tidied
from courselib.validation.links import LINKS_PER_ROW, Links, Valley, crossings, depth
from courselib.validation.methods import clusterer

ROWS_PER_PIECE, FEW_PIECES = 15, 6


@dataclass(frozen=True, eq=False)
class Division:
    """The ground cut into two or more groups, and their shallowest valley's depth."""

    method: str
    look: Look
    codes: np.ndarray
    depth: float

    @property
    def k(self) -> int:
        return int(self.codes.max()) + 1

    @property
    def valley(self) -> Valley:
        """The shallowest."""
        found = (self.look.links.valley(self.codes == code) for code in range(self.k))
        return min(found, key=lambda each: each.depth)


def search(ground: Ground, ks: list[int] | None, seed: int) -> list[Division]:
    """The ground cut into groups, and the depth of their shallowest valley."""
    cuts = []
    for look in ground.looks:
        for method, codes in _pieces(look.links, ks, seed):
            codes = renumbered(codes + len(codes) * look.links.islands.codes)  # cut at leaps too
            codes, bar = tidied(look.links, codes), 0.0
            while (codes := join(look.links, codes, bar)[0]).any():
                choices = codes, tidied(look.links, codes)
                codes = max(choices, key=lambda each: shallowest(look.links, each))
                bar = shallowest(look.links, codes)
                cuts.append(Division(method, look, codes, bar))
    return cuts


def _pieces(links: Links, ks: list[int] | None, seed: int) -> Iterator[tuple[str, np.ndarray]]:
    """Each method cuts a few large pieces, and then many small ones."""
    from sklearn.cluster import HDBSCAN

    places, n = links.places, len(links)
    with clusterer(None, seed, restarts=1) as k_means:
        for k in ks or sorted({min(FEW_PIECES, n // 2), max(2, n // ROWS_PER_PIECE)}):
            yield "k-means", k_means(places, k)
        if ks is None and n > ROWS_PER_PIECE:
            for least in sorted({max(ROWS_PER_PIECE, n // (2 * FEW_PIECES)), ROWS_PER_PIECE}):
                codes = HDBSCAN(least, min_samples=5, copy=True).fit_predict(places)
                yield "HDBSCAN", without_noise(places, codes).clip(min=0)
    if ks is None:
        yield "Single linkage", links.islands.codes


@lru_cache(maxsize=1000)
def by_luck(n: int, seed: int, number: int) -> float:
    """The deepest valley at any cut of one reference set: n points dropped evenly on a line.

    In any fatter shape, a path can go round a chance hole. So no shape without a gap, however it
    bends, makes deeper valleys by luck than a line does.
    """
    line = np.sort(np.random.default_rng([seed, number, n]).random(n))
    by_links = float(_sides(Links(line[:, None])).min(axis=0).max())
    return max(by_links, islands_in(sparse.diags_array(np.diff(line), offsets=1)).leap)


def _sides(links: Links) -> np.ndarray:
    """For a cut after each row of a line: the depth of the valley round its left and its right."""
    n = len(links)
    best, sizes = np.zeros((2, n)), np.array([np.arange(1, n + 1), np.arange(n)[::-1]])
    for per_row in (count for count in LINKS_PER_ROW if count < n):
        onwards, back = crossings(*links.of(np.arange(n), per_row), n)
        width = (onwards + back) / 2
        widest = np.maximum.accumulate(width), np.maximum.accumulate(width[::-1])[::-1]
        depths = depth(np.array(widest) / per_row, np.array([onwards, back]) / per_row)
        best = np.maximum(best, depths * (sizes > per_row))
    return best
