"""The structure test of the release in which hw5_structure first asked for its verdict.

It raises a false alarm on a few students' data. They were right to type that verdict, and only
this test can tell them from those who guessed, so change nothing here that draws a number. It
finds the deepest straight valley between k-means clusters, beside points spread over a box.
"""

from collections.abc import Iterator

import numpy as np

ROUNDS = 99


def first_p_value(points: np.ndarray) -> float:
    from threadpoolctl import threadpool_limits

    random = np.random.default_rng(0)
    points = _turned(_without_ties(points, random))
    sides = np.ptp(_turned(points), axis=0)
    with threadpool_limits(1):
        observed = max(_depths(points))
        luck = [max(_depths(sides * random.random(points.shape))) for _ in range(ROUNDS)]
    return (1 + sum(depth >= observed - 1e-9 for depth in luck)) / (1 + ROUNDS)


def _without_ties(points: np.ndarray, random: np.random.Generator) -> np.ndarray:
    spread = points[np.sort(np.unique(points, axis=0, return_index=True)[1])]
    for column in spread.T:
        values, which, counts = np.unique(column, return_inverse=True, return_counts=True)
        if len(values) < len(column):
            steps = np.diff(values)
            low, high = values - np.r_[steps[0], steps] / 2, values + np.r_[steps, steps[-1]] / 2
            column[:] = np.where(counts[which] > 1, random.uniform(low[which], high[which]), column)
    return spread


def _turned(points: np.ndarray) -> np.ndarray:
    directions, spreads, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    return directions * spreads


def _depths(points: np.ndarray) -> Iterator[float]:
    """Count the points in a tube from each centroid to the next: at both ends, and half-way."""
    from sklearn.cluster import KMeans

    for k in range(2, 7):
        labels = KMeans(k, n_init=1, random_state=0).fit(points).labels_
        centroids = np.array([points[labels == j].mean(axis=0) for j in range(k)])
        apart = np.linalg.norm(centroids[:, None] - centroids, axis=2) + np.diag([np.inf] * k)
        for own, other in enumerate(apart.argmin(axis=1)):
            line, offsets = centroids[other] - centroids[own], points - centroids[own]
            along = offsets @ line / (line @ line)
            across = np.linalg.norm(offsets - np.outer(along, line), axis=1)
            members = np.sort(across[(labels == own) | (labels == other)])
            inside = along[across <= members[int(0.8 * len(members))] + 1e-9 * apart[own, other]]
            here, between, there = ((abs(inside - at) < 1 / 6).sum() for at in (0, 0.5, 1))
            peak = min(here, there)
            yield (peak - between) / np.sqrt(max(peak + between, 1))
