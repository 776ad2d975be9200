"""The few words that the formulas are written in."""

from collections import Counter
from collections.abc import Sequence
from math import hypot
from typing import Any

Point = Sequence[float]  # a document's numbers, as in [2.0, 0.5]
Row = Sequence[Any]  # a document's nominal values, as in ["red", 1]
Label = Any  # the name of a cluster or a class


def groups(items: list[Any], labels: list[Label]) -> list[list[Any]]:
    """The items, sorted into one list for each label.

    >>> groups(["p", "q", "r"], [1, 2, 1])
    [['p', 'r'], ['q']]
    """
    members: dict[Label, list[Any]] = {}
    for item, label in zip(items, labels, strict=True):
        members.setdefault(label, []).append(item)
    return list(members.values())


def columns(rows: Sequence[Row]) -> list[Row]:
    """Each attribute's values, from each document's."""
    return list(zip(*rows, strict=True))


def shares(values: Sequence[Any]) -> list[float]:
    """How often each distinct value occurs, as a share of them all.

    >>> shares(["A", "A", "A", "B"])
    [0.75, 0.25]
    """
    return [count / len(values) for count in Counter(values).values()]


def mean(numbers: Sequence[float]) -> float:
    return sum(numbers) / len(numbers)


def centroid(points: list[Point]) -> Point:
    return [mean(column) for column in columns(points)]


def cosine(x: Point, y: Point) -> float:
    dot_product = sum(a * b for a, b in zip(x, y, strict=True))
    return dot_product / (hypot(*x) * hypot(*y))  # hypot gives a vector's length
