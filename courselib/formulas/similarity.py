"""Are the documents of a cluster near one another?"""

from math import dist as distance

from .common import Label, Point, centroid, cosine, groups


def sse(data: list[Point], clusters: list[Label]) -> float:
    """Each point's squared distance from its cluster's centroid, added up."""
    total = 0.0
    for members in groups(data, clusters):
        centre = centroid(members)
        total += sum(distance(point, centre) ** 2 for point in members)
    return total


def centroid_similarity(data: list[Point], clusters: list[Label]) -> float:
    """Each document's cosine with its cluster's centroid, added up."""
    total = 0.0
    for members in groups(data, clusters):
        centre = centroid(members)
        total += sum(cosine(centre, document) for document in members)
    return total


def pairwise_similarity(data: list[Point], clusters: list[Label]) -> float:
    """The cosines of all ordered pairs in a cluster, over its size; added up, and halved."""
    total = 0.0
    for members in groups(data, clusters):
        cosines = [cosine(d, e) for d in members for e in members]  # d may be e
        total += sum(cosines) / len(members)
    return total / 2
