"""How well do the clusters match the known classes?"""

from collections import Counter
from math import log2

from .common import Label, groups, shares


def majority(members: list[Label]) -> Label:
    """The commonest class in a cluster. Of equals, the one that sorts first."""
    return max(sorted(set(members)), key=members.count)


def accuracy(classes: list[Label], clusters: list[Label]) -> float:
    """The share of documents that have their cluster's majority class."""
    correct = 0
    for members in groups(classes, clusters):
        correct += members.count(majority(members))
    return correct / len(classes)


def precision(classes: list[Label], clusters: list[Label], positive: Label) -> float:
    """Of the documents in clusters whose majority is positive, the share that really are."""
    tp = fp = 0
    for members in groups(classes, clusters):
        if majority(members) == positive:
            tp += members.count(positive)
            fp += len(members) - members.count(positive)
    return tp / (tp + fp)


def recall(classes: list[Label], clusters: list[Label], positive: Label) -> float:
    """Of the documents that really are positive, the share in clusters whose majority is."""
    tp = fn = 0
    for members in groups(classes, clusters):
        if majority(members) == positive:
            tp += members.count(positive)
        else:
            fn += members.count(positive)
    return tp / (tp + fn)


def f_measure(classes: list[Label], clusters: list[Label]) -> float:
    """Each class's F in the cluster that suits it best, weighted by the class's share."""
    total = 0.0
    for label, size in Counter(classes).items():
        best = 0.0
        for members in groups(classes, clusters):
            if label in members:
                p, r = members.count(label) / len(members), members.count(label) / size
                best = max(best, 2 * p * r / (p + r))
        total += size / len(classes) * best
    return total


def entropy(classes: list[Label], clusters: list[Label]) -> float:
    """The entropy of the classes within each cluster, weighted by the cluster's share."""
    total = 0.0
    for members in groups(classes, clusters):
        total += len(members) / len(classes) * entropy_of(members)
    return total


def entropy_of(labels: list[Label]) -> float:
    """-Σ p log₂ p: the bits of doubt about a label drawn from these."""
    return -sum(p * log2(p) for p in shares(labels))
