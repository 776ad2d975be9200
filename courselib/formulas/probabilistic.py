"""Does knowing the cluster make the documents predictable?"""

from math import log, pi, sqrt
from statistics import stdev

from .common import Label, Point, Row, columns, groups, shares

ACUITY = 1.0  # no standard deviation counts as less than this


def log_likelihood(data: list[Row], clusters: list[Label]) -> float:
    """The logarithm of each document's probability under the clusters, added up."""
    total = 0.0
    for document in data:
        probability = 0.0
        for members in groups(data, clusters):
            weight = len(members) / len(data)
            probability += weight * probability_in(members, document)
        total += log(probability)
    return total


def probability_in(members: list[Row], document: Row) -> float:
    """P(document | cluster): for each attribute, the share who have its value, multiplied."""
    probability = 1.0
    for column, value in zip(columns(members), document, strict=True):
        probability *= column.count(value) / len(members)
    return probability


def bic(data: list[Row], clusters: list[Label]) -> float:
    """The misfit, -2 times the log-likelihood, and a charge of ln n for each number fitted."""
    k = len(set(clusters))
    # Shares add up to 1, so the last weight and each attribute's last value come free.
    per_cluster = sum(len(set(column)) - 1 for column in columns(data))
    parameters = (k - 1) + k * per_cluster
    return -2 * log_likelihood(data, clusters) + parameters * log(len(data))


def category_utility(data: list[Row], clusters: list[Label]) -> float:
    """How many more values you guess right for knowing the cluster, over the number of clusters."""
    total = 0.0
    for members in groups(data, clusters):
        weight = len(members) / len(data)
        total += weight * (guessed_right(members) - guessed_right(data))
    return total / len(set(clusters))


def guessed_right(rows: list[Row]) -> float:
    """Σ P(a = v)², over every attribute a and each of its values v."""
    return sum(share**2 for column in columns(rows) for share in shares(column))


def normal_category_utility(data: list[Point], clusters: list[Label]) -> float:
    """Category utility for numbers: how much narrower the bell curves are within clusters."""
    total = 0.0
    for members in groups(data, clusters):
        weight = len(members) / len(data)
        total += weight * (narrowness(members) - narrowness(data))
    return total / len(set(clusters))


def narrowness(points: list[Point]) -> float:
    """Σ 1 / (2√π σ), over every attribute."""
    deviations = [stdev(column) if len(points) > 1 else 0 for column in columns(points)]
    return sum(1 / (2 * sqrt(pi) * max(sigma, ACUITY)) for sigma in deviations)
