"""The statistics of two tests. Each test ranks its statistic among those of reference sets."""

from itertools import combinations
from math import isclose

from .common import Point
from .similarity import sse


def dip(values: list[float]) -> float:
    """How far the staircase of counts is from a curve with one mode. The values must all differ.

    Stretch one string under the stairs and one over them. The mode is where the strings are
    furthest apart. Narrow down to there, and note how far the stairs outside stray from them.

    >>> round(dip([1, 2, 3, 11, 12, 13]), 6)
    0.2
    """
    x, stairs, worst = sorted(values), range(len(values)), 0.0
    while len(stairs) > 2:
        under, over = ({i: pick(heights(x, stairs, i)) for i in stairs} for pick in (min, max))
        mode = max(stairs, key=lambda i: over[i] - under[i])
        low = max(i for i in stairs if i <= mode and isclose(under[i], i))
        high = min(i for i in stairs if i >= mode and isclose(over[i], i))
        if over[mode] - under[mode] <= worst or high - low + 1 == len(stairs):
            break
        strays = [i - under[i] for i in stairs if i < low] + [
            over[i] - i for i in stairs if i > high
        ]
        stairs, worst = range(low, high + 1), max(worst, *strays)
    return (worst + 1) / (2 * len(values))  # each stair is itself 1 high


def heights(x: list[float], stairs: range, i: int) -> list[float]:
    """How high each straight line between two stairs passes at stair i."""
    pairs = [(a, b) for a, b in combinations(stairs, 2) if a <= i <= b]
    return [a + (b - a) * (x[i] - x[a]) / (x[b] - x[a]) for a, b in pairs]


def cluster_index(data: list[Point]) -> float:
    """SigClust's statistic: the lowest SSE of any two clusters, over the SSE of one.

    >>> cluster_index([[0], [2], [4], [6]])
    0.2
    """
    n, lowest = len(data), float("inf")
    for size in range(1, n // 2 + 1):
        for chosen in combinations(range(n), size):
            lowest = min(lowest, sse(data, [row in chosen for row in range(n)]))
    return lowest / sse(data, [0] * n)
