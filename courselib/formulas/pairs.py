"""Are two documents together in the clusters when they are together in the classes?"""

from itertools import combinations
from math import sqrt

from .common import Label


def pair_counts(classes: list[Label], clusters: list[Label]) -> tuple[int, int, int, int]:
    """TP, FP, FN and TN, where a pair is positive if its two documents share a cluster."""
    pairs = []
    for d, e in combinations(range(len(classes)), 2):
        pairs.append((clusters[d] == clusters[e], classes[d] == classes[e]))
    tp, fp = pairs.count((True, True)), pairs.count((True, False))
    fn, tn = pairs.count((False, True)), pairs.count((False, False))
    return tp, fp, fn, tn


def pairwise_precision(classes: list[Label], clusters: list[Label]) -> float:
    """Of the pairs that share a cluster, the share that also share a class."""
    tp, fp, _fn, _tn = pair_counts(classes, clusters)
    return tp / (tp + fp)


def pairwise_recall(classes: list[Label], clusters: list[Label]) -> float:
    """Of the pairs that share a class, the share that also share a cluster."""
    tp, _fp, fn, _tn = pair_counts(classes, clusters)
    return tp / (tp + fn)


def pairwise_f(classes: list[Label], clusters: list[Label]) -> float:
    """The harmonic mean of pairwise precision and recall."""
    p = pairwise_precision(classes, clusters)
    r = pairwise_recall(classes, clusters)
    return 2 * p * r / (p + r)


def fowlkes_mallows(classes: list[Label], clusters: list[Label]) -> float:
    """The geometric mean of pairwise precision and recall."""
    return sqrt(pairwise_precision(classes, clusters) * pairwise_recall(classes, clusters))


def rand(classes: list[Label], clusters: list[Label]) -> float:
    """The share of pairs on which the clusters and the classes agree: together, or apart."""
    tp, fp, fn, tn = pair_counts(classes, clusters)
    return (tp + tn) / (tp + fp + fn + tn)


def adjusted_rand(classes: list[Label], clusters: list[Label]) -> float:
    """How far TP has come, from what luck would give towards the most that it could be."""
    tp, fp, fn, tn = pair_counts(classes, clusters)
    same_cluster, same_class = tp + fp, tp + fn
    expected = same_cluster * same_class / (tp + fp + fn + tn)
    most = (same_cluster + same_class) / 2
    return (tp - expected) / (most - expected)
