"""External measures that match clusters with classes, cell by cell of the contingency table."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from courselib.contingency import Contingency, contingency
from courselib.labels import Labels
from courselib.messages import Remark, name_some, require_choice
from courselib.score import Score, UndefinedError

MOST_MATCHED_CELLS = 9_000_000  # a second or two, for SciPy's solver cannot be interrupted


def accuracy(classes: Labels, clusters: Labels, *, matching: str = "majority") -> Score:
    """The share of documents whose class is their cluster's label. From 0 to 1; higher is better.

    Each cluster takes its majority class, and a tie goes to the class that sorts first; this is
    also called purity. With `matching="one-to-one"`, as in Weka, no two clusters share a class
    and the best such assignment counts. Working: `correct` per cluster.

    In plain Python: `cl.formulas.accuracy??`

    >>> classes, clusters = list("AAAB"), [0, 0, 1, 2]
    >>> accuracy(classes, clusters), accuracy(classes, clusters, matching="one-to-one")
    (1.0, 0.75)
    """
    require_choice("matching", matching, ["majority", "one-to-one"])
    table = contingency(classes, clusters)
    assigned, correct = _majorities(table) if matching == "majority" else _best_matching(table)
    return Score(
        correct.sum() / table.n, "accuracy",
        matching=matching, table=table, assigned=assigned, correct=correct,
    )  # fmt: skip


def precision(classes: Labels, clusters: Labels, *, positive: Hashable = None) -> Score:
    """TP / (TP + FP) once each cluster has its majority class. From 0 to 1; higher is better.

    Working: `tp`, `fp`, `fn`, `tn`.

    In plain Python: `cl.formulas.precision??`

    >>> precision(list("AAABB"), [0, 0, 0, 0, 1], positive="A")
    0.75
    """
    cells = _confusion(contingency(classes, clusters), positive)
    if cells["tp"] + cells["fp"] == 0:
        raise UndefinedError(
            f"No cluster has {name_some([positive])} as its majority class, so nothing is "
            "predicted positive and precision is 0 / 0."
        )
    return Score(cells["tp"] / (cells["tp"] + cells["fp"]), "precision", **cells)


def recall(classes: Labels, clusters: Labels, *, positive: Hashable = None) -> Score:
    """TP / (TP + FN) once each cluster has its majority class. From 0 to 1; higher is better.

    Working: `tp`, `fp`, `fn`, `tn`.

    In plain Python: `cl.formulas.recall??`

    >>> recall(list("AAABB"), [0, 0, 0, 0, 1], positive="B")
    0.5
    """
    cells = _confusion(contingency(classes, clusters), positive)
    return Score(cells["tp"] / (cells["tp"] + cells["fn"]), "recall", **cells)


def f_measure(classes: Labels, clusters: Labels) -> Score:
    """Σ_i (n_i / n) max_j F(i, j), where F = 2PR / (P + R). From 0 to 1; higher is better.

    Working: `per_class`, each class's best F.

    In plain Python: `cl.formulas.f_measure??`

    >>> round(f_measure(list("aaaabbbb"), list("00112233")), 3)
    0.667
    """
    table = contingency(classes, clusters)
    precisions = table.counts / table.cluster_sizes[table.columns]
    recalls = table.counts / table.class_sizes[table.rows]
    f = 2 * precisions * recalls / (precisions + recalls)
    best_cells = _largest_cells(f, table.rows, len(table.classes))
    per_class = f[best_cells]
    return Score(
        min(table.class_sizes @ per_class / table.n, 1), "f_measure", table=table,
        precisions=precisions, recalls=recalls, f=f,
        best_clusters=table.columns[best_cells], per_class=per_class,
    )  # fmt: skip


def entropy(classes: Labels, clusters: Labels) -> Score:
    """Σ_j (n_j / n) H_j, where H_j = -Σ_i p_ij log₂ p_ij. From 0 to log₂ m bits; lower is better.

    Working: `per_cluster`, the H_j.

    In plain Python: `cl.formulas.entropy??`

    >>> entropy(list("ABAA"), [0, 0, 1, 1])
    0.5
    """
    table = contingency(classes, clusters)
    shares = table.counts / table.cluster_sizes[table.columns]
    per_cluster = np.bincount(table.columns, weights=bits(shares))
    return Score(
        table.cluster_sizes @ per_cluster / table.n, "entropy",
        table=table, shares=shares, per_cluster=per_cluster,
    )  # fmt: skip


def position_of_class(classes: pd.Index, positive: Hashable) -> int:
    if positive is None or positive not in classes.tolist():
        cause = "No class is set as positive." if positive is None else f"No class is {positive!r}."
        advice = f"Set positive to one of {name_some(classes)}."
        raise ValueError(Remark(cause, advice, topic="positive"))
    return classes.tolist().index(positive)


def bits(shares: np.ndarray) -> np.ndarray:
    """-p log₂ p, for shares above 0."""
    return shares * np.log2(1 / shares)


def _largest_cells(values: np.ndarray, groups: np.ndarray, n_groups: int) -> np.ndarray:
    """The cell with the largest value in each row or column; of equals, the first."""
    largest = np.zeros(n_groups, dtype=values.dtype)
    np.maximum.at(largest, groups, values)
    winners = np.flatnonzero(values == largest[groups])
    first = np.full(n_groups, len(values))
    np.minimum.at(first, groups[winners], winners)
    return first


def _majorities(table: Contingency) -> tuple[np.ndarray, np.ndarray]:
    """Each cluster's class, and how many of its documents have it."""
    cells = _largest_cells(table.counts, table.columns, len(table.clusters))
    return table.rows[cells], table.counts[cells]


def _best_matching(table: Contingency) -> tuple[np.ndarray, np.ndarray]:
    """As `_majorities`, with no class used twice; a cluster left without one gets -1."""
    from scipy.optimize import linear_sum_assignment

    m, k = len(table.classes), len(table.clusters)
    if m * k > MOST_MATCHED_CELLS:
        raise ValueError(
            f"One-to-one matching handles classes × clusters up to {MOST_MATCHED_CELLS:,}, and "
            f'this is {m:,} × {k:,}. Use matching="majority", adjusted_rand or nmi.'
        )
    counts = table.to_frame().to_numpy()
    rows, columns = linear_sum_assignment(counts, maximize=True)
    assigned, correct = np.full(k, -1), np.zeros(k, dtype=int)
    correct[columns] = counts[rows, columns]
    assigned[columns] = np.where(correct[columns] > 0, rows, -1)
    return assigned, correct


def _confusion(table: Contingency, positive: Hashable) -> dict[str, Any]:
    row = position_of_class(table.classes, positive)
    assigned, correct = _majorities(table)
    tp = int(correct[assigned == row].sum())
    fp = int(table.cluster_sizes[assigned == row].sum()) - tp
    fn = int(table.class_sizes[row]) - tp
    cells = {"tp": tp, "fp": fp, "fn": fn, "tn": table.n - tp - fp - fn}
    return cells | {"table": table, "positive": positive, "assigned": assigned, "correct": correct}
