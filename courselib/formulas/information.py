"""How much do the clusters tell you about the classes?"""

from collections import Counter
from math import comb, log2

from .common import Label
from .external import entropy, entropy_of


def homogeneity(classes: list[Label], clusters: list[Label]) -> float:
    """The share of the doubt about the class that knowing the cluster removes."""
    before = entropy_of(classes)
    after = entropy(classes, clusters)
    return (before - after) / before


def completeness(classes: list[Label], clusters: list[Label]) -> float:
    """The share of the doubt about the cluster that knowing the class removes."""
    before = entropy_of(clusters)
    after = entropy(clusters, classes)  # the two change places
    return (before - after) / before


def nmi(classes: list[Label], clusters: list[Label]) -> float:
    """The doubt about the class that the clusters remove, over the mean of the two entropies."""
    information = entropy_of(classes) - entropy(classes, clusters)
    most = (entropy_of(classes) + entropy_of(clusters)) / 2
    return information / most


def ami(classes: list[Label], clusters: list[Label]) -> float:
    """NMI, after taking the information that luck gives from above and below the line."""
    information = entropy_of(classes) - entropy(classes, clusters)
    most = (entropy_of(classes) + entropy_of(clusters)) / 2
    expected = information_by_luck(classes, clusters)
    return (information - expected) / (most - expected)


def information_by_luck(classes: list[Label], clusters: list[Label]) -> float:
    """The mean mutual information over all shuffles of the labels, a cell at a time."""
    n, total = len(classes), 0.0
    for a in Counter(classes).values():
        for b in Counter(clusters).values():
            for shared in range(1, min(a, b) + 1):  # by a class of a and a cluster of b
                chance = comb(a, shared) * comb(n - a, b - shared) / comb(n, b)
                total += chance * shared / n * log2(n * shared / (a * b))
    return total
