"""Is each cluster denser inside than the ground between it and the next?"""

from collections import Counter
from math import dist as distance
from typing import NamedTuple

from .common import Label, Point, groups

DIGITS = 9  # lengths that agree to this many decimals are tied


class Node(NamedTuple):
    core: float  # large where the cluster is thin
    point: Point


class Skeleton(NamedTuple):
    """What DBCV needs of a cluster's tree."""

    size: int
    inner: list[Node]
    sparseness: float


def dbcv(data: list[Point], clusters: list[Label]) -> float:
    """Each cluster's separation against its sparseness, weighted by its share of the points."""
    kept = [row for row, label in enumerate(clusters) if label != -1]  # noise scores 0
    parts = groups([data[row] for row in kept], [clusters[row] for row in kept])
    trees = [tree_of(members) for members in parts if len(members) > 1]
    total = 0.0
    for own in trees:
        rivals = [node for other in trees if other is not own for node in other.inner]
        separation = min(reach(x, y) for x in own.inner for y in rivals)
        total += own.size * (separation - own.sparseness) / max(separation, own.sparseness)
    return total / len(data)


def core_distance(point: Point, members: list[Point]) -> float:
    """A mean of the distances to the other members, in which the nearest count most."""
    dimensions = len(point)
    distances = [distance(point, y) for y in members if y != point]
    nearest = min(distances, default=0)  # the unit, so that no power overflows
    crowding = sum((nearest / each) ** dimensions for each in distances)
    return nearest * (crowding / (len(members) - 1)) ** (-1 / dimensions) if nearest else 0


def reach(x: Node, y: Node) -> float:
    """Two points are no nearer than the thinner of their surroundings allows."""
    return max(round(distance(x.point, y.point), DIGITS), x.core, y.core)


def tree_of(members: list[Point]) -> Skeleton:
    """A cluster's inner points, which have several links, and the longest link between them."""
    nodes = sorted(Node(round(core_distance(x, members), DIGITS), x) for x in members)
    links = spanning_tree(nodes)
    ends = Counter(end for link in links for end in link)
    inner = [end for end in ends if ends[end] > 1] or [0]  # of a mere pair, the first
    inner_links = [(i, j) for i, j in links if i in inner and j in inner] or links
    sparseness = max(reach(nodes[i], nodes[j]) for i, j in inner_links)
    return Skeleton(len(nodes), [nodes[i] for i in inner], sparseness)


def spanning_tree(nodes: list[Node]) -> list[tuple[int, int]]:
    """Start at the first node, and keep adding the one in easiest reach. Ties go to the earlier."""
    inside, outside, links = [0], list(range(1, len(nodes))), []
    while outside:
        _, new, old = min((reach(nodes[i], nodes[j]), i, j) for i in outside for j in inside)
        links.append((new, old))
        inside.append(new)
        outside.remove(new)
    return links
