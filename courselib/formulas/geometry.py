"""How tight are the clusters, and how far apart?"""

from itertools import combinations
from math import dist as distance

from .common import Label, Point, centroid, groups, mean
from .similarity import sse


def cohesion(data: list[Point], clusters: list[Label]) -> float:
    """The distance from every point to every other in its cluster, added up."""
    total = 0.0
    for members in groups(data, clusters):
        total += sum(distance(x, y) for x in members for y in members)
    return total


def separation(data: list[Point], clusters: list[Label]) -> float:
    """The least distance between two points of different clusters."""
    gaps = []
    for one, other in combinations(groups(data, clusters), 2):
        gaps.append(min(distance(x, y) for x in one for y in other))
    return min(gaps)


def dunn(data: list[Point], clusters: list[Label]) -> float:
    """The smallest separation of two clusters, over the diameter of the widest cluster."""
    diameters = []
    for members in groups(data, clusters):
        diameters.append(max(distance(x, y) for x in members for y in members))
    return separation(data, clusters) / max(diameters)


def silhouette(data: list[Point], clusters: list[Label]) -> float:
    """How much nearer a point is to its own cluster (a) than to the next (b), on average."""
    parts, widths = groups(data, clusters), []
    for own in parts:
        others = [members for members in parts if members is not own]
        for x in own:
            a = sum(distance(x, y) for y in own) / max(len(own) - 1, 1)
            b = min(mean([distance(x, y) for y in other]) for other in others)
            widths.append((b - a) / max(a, b) if len(own) > 1 else 0)  # alone, it scores 0
    return mean(widths)


def davies_bouldin(data: list[Point], clusters: list[Label]) -> float:
    """Two clusters' scatters over their centroids' distance: the mean of each one's worst."""
    parts, worst = groups(data, clusters), []
    for own in parts:
        ratios = []
        for other in parts:
            if other is not own:
                gap = distance(centroid(own), centroid(other))
                ratios.append((scatter(own) + scatter(other)) / gap)
        worst.append(max(ratios))
    return mean(worst)


def scatter(members: list[Point]) -> float:
    """The members' mean distance from their centroid."""
    centre = centroid(members)
    return mean([distance(point, centre) for point in members])


def calinski_harabasz(data: list[Point], clusters: list[Label]) -> float:
    """The spread between clusters over that within them, each over its degrees of freedom."""
    n, k = len(data), len(set(clusters))
    between = 0.0
    for members in groups(data, clusters):
        between += len(members) * distance(centroid(members), centroid(data)) ** 2
    within = sse(data, clusters)
    return (between / (k - 1)) / (within / (n - k))
