"""External measures of mutual information, I = H(classes) - H(classes | clusters).

I is what the clusters remove from the entropy of the classes. The measures differ only in what
they compare it with.
"""

from typing import Any

import numpy as np

from courselib.contingency import Contingency
from courselib.labels import Labels
from courselib.measures.external import bits, entropy
from courselib.score import Score

ROUNDING = 1e-14  # bits: what subtracting two equal entropies can leave


def homogeneity(classes: Labels, clusters: Labels) -> Score:
    """I / H(classes): does each cluster hold only one class? From 0 to 1; higher is better.

    With a single class there is nothing to mix, and the score is 1.

    In plain Python: `cl.formulas.homogeneity??`

    >>> homogeneity(list("AABB"), [0, 1, 2, 3]), homogeneity(list("AABB"), [0, 0, 0, 0])
    (1.0, 0.0)
    """
    w = _entropies(classes, clusters)
    return Score(_share(w["information"], w["of_classes"]), "homogeneity", **w)


def completeness(classes: Labels, clusters: Labels) -> Score:
    """I / H(clusters): does each class lie in only one cluster? From 0 to 1; higher is better.

    A single cluster divides no class, and scores 1.

    In plain Python: `cl.formulas.completeness??`

    >>> completeness(list("AABB"), [0, 1, 2, 3]), completeness(list("AABB"), [0, 0, 0, 0])
    (0.5, 1.0)
    """
    w = _entropies(classes, clusters)
    return Score(_share(w["information"], w["of_clusters"]), "completeness", **w)


def nmi(classes: Labels, clusters: Labels) -> Score:
    """Normalised mutual information: I / mean(H(classes), H(clusters)). From 0 to 1.

    Higher is better. One class against one cluster is perfect agreement, so it scores 1.

    In plain Python: `cl.formulas.nmi??`

    >>> nmi(list("AABB"), [0, 0, 1, 1]), nmi(list("AABB"), [0, 1, 0, 1])
    (1.0, 0.0)
    """
    w = _entropies(classes, clusters)
    mean = (w["of_classes"] + w["of_clusters"]) / 2
    return Score(_share(w["information"], mean), "nmi", **w)


def ami(classes: Labels, clusters: Labels) -> Score:
    """Adjusted mutual information: (I - E[I]) / (mean(H(classes), H(clusters)) - E[I]).

    At most 1, and 0 by chance; higher is better. E[I] is the mean of I over all shuffles of the
    labels. Identical groupings score 1, even where the formula gives 0 / 0.
    Working: `information`, and `expected`, which is E[I].

    In plain Python: `cl.formulas.ami??`

    >>> ami(list("AABB"), [1, 1, 0, 0]), round(ami(list("AABB"), [0, 1, 0, 1]), 6)
    (1.0, -0.5)
    """
    w = _entropies(classes, clusters)
    table = w["table"]
    mean = (w["of_classes"] + w["of_clusters"]) / 2
    identical = len(table.counts) == len(table.classes) == len(table.clusters)
    singletons = table.n in (len(table.classes), len(table.clusters))  # then no shuffle changes I
    expected = w["information"] if singletons else _expected_information(table)
    value = 1 if identical else (w["information"] - expected) / (mean - expected)
    return Score(value, "ami", expected=expected, identical=identical, **w)


def _entropies(classes: Labels, clusters: Labels) -> dict[str, Any]:
    remaining = entropy(classes, clusters)
    table = remaining.working.table
    of_classes = bits(table.class_sizes / table.n).sum()
    return {
        "table": table,
        "of_classes": of_classes,
        "of_clusters": bits(table.cluster_sizes / table.n).sum(),
        "remaining": float(remaining),
        "information": of_classes - remaining if of_classes - remaining > ROUNDING else 0.0,
    }


def _share(part: float, whole: float) -> float:
    return min(part / whole, 1) if whole else 1


def _expected_information(table: Contingency) -> float:
    """Σ over cells of E[(x / n) log₂(n x / a b)], for a class of size a and a cluster of size b.

    When the labels are shuffled, the cell's count x is hypergeometric. Cells with the same a and
    b share one term, and counts beyond eight standard deviations are too rare to matter.
    """
    n, total = table.n, 0.0
    sizes, repeats = np.unique(table.cluster_sizes.astype(float), return_counts=True)
    b = sizes[:, None]
    for a, times in zip(*np.unique(table.class_sizes, return_counts=True), strict=True):
        mean = a * b / n
        reach = np.ceil(8 * np.sqrt(mean * (1 - a / n) * (1 - b / n))) + 10
        least = np.maximum(mean.round() - reach, (a + b - n).clip(min=0))
        x = least + np.arange(2 * reach.max() + 1)
        # P(x) / P(x - 1) needs no factorials, and is 0 just past the largest possible count.
        steps = (a - x + 1) * (b - x + 1) / (x * (n - a - b + x)).clip(min=1)
        steps[:, 0] = 1
        odds = steps.cumprod(axis=1)
        information = x / n * np.log2(x.clip(min=1) / mean)
        total += times * (repeats @ np.average(information, axis=1, weights=odds))
    return total
