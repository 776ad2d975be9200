"""The steps of the measures that match clusters with classes. `w` is a score's working."""

from collections.abc import Iterator
from typing import Any

from courselib.explanations.steps import STEPS, Step, added, by_cell, counts
from courselib.views.formula import Math
from courselib.views.grid import MOST_COLUMNS, MOST_ROWS, Grid

COUNT = "Count the documents of each class in each cluster."
MAJORITY = f"{COUNT} Each cluster takes its majority class, marked here."


@STEPS.of("accuracy")
def accuracy(w: Any, value: str) -> Iterator[Step]:
    one_to_one = f"{COUNT} Mark the cells with the greatest total, no two in a row or a column."
    yield MAJORITY if w.matching == "majority" else one_to_one, _assigned(w)
    yield (
        "The marked documents are right, and all the others are errors.",
        Math(f"[correct // n] = [{added(w.correct)} // {w.table.n}] = {value}"),
    )


@STEPS.of("precision")
def precision(w: Any, value: str) -> Iterator[Step]:
    yield from _confusion(w, marked={(0, 0), (1, 0)})
    yield (
        "Of the documents predicted positive, how many are?",
        Math(f"[TP // TP + FP] = [{w.tp} // {w.tp} + {w.fp}] = {value}"),
    )


@STEPS.of("recall")
def recall(w: Any, value: str) -> Iterator[Step]:
    yield from _confusion(w, marked={(0, 0), (0, 1)})
    yield (
        "Of the documents that are positive, how many were found?",
        Math(f"[TP // TP + FN] = [{w.tp} // {w.tp} + {w.fn}] = {value}"),
    )


@STEPS.of("f_measure")
def f_measure(w: Any, value: str) -> Iterator[Step]:
    yield COUNT, counts(w.table)
    yield (
        "Precision P(i, j) is each count over its column's total.",
        by_cell(w.table, w.precisions),
    )
    yield "Recall R(i, j) is each count over its row's total.", by_cell(w.table, w.recalls)
    yield (
        "Combine the two in every cell, and mark each class's best.",
        Math("F(i, j) = [2 P R // P + R]"),
        by_cell(w.table, w.f, marked=set(enumerate(w.best_clusters[:MOST_ROWS]))),
    )
    terms = added(w.table.class_sizes, w.per_class, pattern=f"[{{}} // {w.table.n}] × {{}}")
    yield (
        "Weight the classes by their sizes.",
        Math(f"Σ_{{i}} [n_{{i}} // n] max_{{j}} F(i, j) = {terms} = {value}"),
    )


@STEPS.of("entropy")
def entropy(w: Any, value: str) -> Iterator[Step]:
    yield COUNT, counts(w.table)
    yield (
        "Turn each column into shares, and find its entropy.",
        Math("H_{j} = −Σ_{i} p_{ij} log₂ p_{ij}"),
        by_cell(w.table, w.shares, footer=[Math("H_{j}"), *w.per_cluster[:MOST_COLUMNS]]),
    )
    terms = added(w.table.cluster_sizes, w.per_cluster, pattern=f"[{{}} // {w.table.n}] × {{}}")
    yield (
        "Weight the clusters by their sizes.",
        Math(f"Σ_{{j}} [n_{{j}} // n] H_{{j}} = {terms} = {value} bits"),
    )


def _assigned(w: Any) -> Grid:
    marked = {(row, column) for column, row in enumerate(w.assigned[:MOST_COLUMNS]) if row >= 0}
    return counts(w.table, marked=marked)


def _confusion(w: Any, marked: set[tuple[int, int]]) -> Iterator[Step]:
    yield MAJORITY, _assigned(w)
    sides = [str(w.positive), f"not {w.positive}"]
    cells = [f"TP = {w.tp}", f"FP = {w.fp}"], [f"FN = {w.fn}", f"TN = {w.tn}"]
    yield (
        f"With {w.positive} as the positive class, that gives the confusion matrix.",
        Grid("actual ╲ predicted", sides, list(zip(sides, cells, strict=True)), marked=marked),
    )
