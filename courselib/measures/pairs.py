"""External measures that ask of every pair of documents: together or apart?"""

from dataclasses import dataclass, field
from fractions import Fraction
from math import sqrt
from typing import Any

import numpy as np

from courselib.contingency import Contingency, contingency
from courselib.labels import Labels
from courselib.score import Score, UndefinedError


@dataclass(frozen=True)
class PairConfusion:
    """Unordered pairs of documents; "positive" means that the two share a cluster.

    The counts are Python integers, so their products cannot overflow.
    """

    tp: int  # same cluster, same class
    fp: int  # same cluster, different classes
    fn: int  # different clusters, same class
    tn: int  # different clusters, different classes
    table: Contingency = field(repr=False, compare=False)

    @property
    def same_cluster(self) -> int:
        return self.tp + self.fp

    @property
    def same_class(self) -> int:
        return self.tp + self.fn

    @property
    def total(self) -> int:
        return self.tp + self.fp + self.fn + self.tn


def pair_counts(classes: Labels, clusters: Labels) -> PairConfusion:
    """Sort all C(n, 2) pairs into four kinds, from the contingency table alone.

    In plain Python: `cl.formulas.pair_counts??`

    >>> pair_counts(list("AAB"), [0, 0, 0])
    PairConfusion(tp=1, fp=2, fn=0, tn=0)
    """
    table = contingency(classes, clusters)
    tp = _pairs_within(table.counts)
    fp = _pairs_within(table.cluster_sizes) - tp
    fn = _pairs_within(table.class_sizes) - tp
    return PairConfusion(tp, fp, fn, table.n * (table.n - 1) // 2 - tp - fp - fn, table)


def pairwise_precision(classes: Labels, clusters: Labels) -> Score:
    """TP / (TP + FP) over pairs. From 0 to 1; higher is better.

    In plain Python: `cl.formulas.pairwise_precision??`

    >>> pairwise_precision(list("aaaabbbb"), list("00112233"))
    1.0
    """
    pairs = pair_counts(classes, clusters)
    _require_pairs(pairs.same_cluster, "a cluster")
    return _score(pairs, pairs.tp / pairs.same_cluster, "pairwise_precision")


def pairwise_recall(classes: Labels, clusters: Labels) -> Score:
    """TP / (TP + FN) over pairs. From 0 to 1; higher is better.

    In plain Python: `cl.formulas.pairwise_recall??`

    >>> round(pairwise_recall(list("aaaabbbb"), list("00112233")), 3)
    0.333
    """
    pairs = pair_counts(classes, clusters)
    _require_pairs(pairs.same_class, "a class")
    return _score(pairs, pairs.tp / pairs.same_class, "pairwise_recall")


def pairwise_f(classes: Labels, clusters: Labels) -> Score:
    """2 TP / (2 TP + FP + FN), the harmonic mean of the two. From 0 to 1; higher is better.

    In plain Python: `cl.formulas.pairwise_f??`

    >>> pairwise_f(list("aaaabbbb"), list("00112233"))
    0.5
    """
    pairs = pair_counts(classes, clusters)
    together = pairs.same_cluster + pairs.same_class
    _require_pairs(together, "a cluster or a class")
    return _score(pairs, 2 * pairs.tp / together, "pairwise_f")


def fowlkes_mallows(classes: Labels, clusters: Labels) -> Score:
    """TP / √((TP + FP)(TP + FN)), their geometric mean. From 0 to 1; higher is better.

    In plain Python: `cl.formulas.fowlkes_mallows??`

    >>> round(fowlkes_mallows(list("aaaabbbb"), list("00112233")), 3)
    0.577
    """
    pairs = pair_counts(classes, clusters)
    _require_pairs(pairs.same_cluster + pairs.same_class, "a cluster or a class")
    value = sqrt(pairs.tp**2 / (pairs.same_cluster * pairs.same_class)) if pairs.tp else 0
    return _score(pairs, value, "fowlkes_mallows")


def rand(classes: Labels, clusters: Labels) -> Score:
    """(TP + TN) / all pairs. From 0 to 1; higher is better. One document scores 1.

    In plain Python: `cl.formulas.rand??`

    >>> rand(list("AABB"), [0, 0, 0, 1])
    0.5
    """
    pairs = pair_counts(classes, clusters)
    return _score(pairs, (pairs.tp + pairs.tn) / pairs.total if pairs.total else 1, "rand")


def adjusted_rand(classes: Labels, clusters: Labels) -> Score:
    """(TP - expected) / (most - expected). From -0.5 to 1, and 0 by chance; higher is better.

    `expected` is the mean TP over all shuffles of the labels, and `most` is the mean of
    TP + FP and TP + FN. Identical groupings score 1, even where the formula gives 0 / 0.

    In plain Python: `cl.formulas.adjusted_rand??`

    >>> adjusted_rand(list("AABB"), [1, 1, 0, 0]), adjusted_rand(list("AABB"), [0, 0, 0, 1])
    (1.0, 0.0)
    """
    pairs = pair_counts(classes, clusters)
    expected = Fraction(pairs.same_cluster * pairs.same_class, max(pairs.total, 1))
    most = Fraction(pairs.same_cluster + pairs.same_class, 2)
    value = (pairs.tp - expected) / (most - expected) if most != expected else 1
    return _score(pairs, value, "adjusted_rand", expected=float(expected), most=float(most))


def _score(pairs: PairConfusion, value: Any, measure: str, **working: float) -> Score:
    return Score(value, measure, pairs=pairs, table=pairs.table, **working)


def _pairs_within(sizes: np.ndarray) -> int:
    """Σ C(size, 2)."""
    sizes = sizes.astype(np.int64, copy=False)  # in a browser, counts have 32 bits
    return int(sizes @ (sizes - 1)) // 2


def _require_pairs(count: int, shared: str) -> None:
    if count == 0:
        raise UndefinedError(f"No two documents share {shared}, so there are no pairs to judge.")
