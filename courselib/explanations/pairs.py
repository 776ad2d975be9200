"""The steps of the measures that count pairs. `w` is a score's working."""

from collections.abc import Iterator
from typing import Any

from courselib.explanations.external import COUNT
from courselib.explanations.steps import STEPS, Step, added, counts
from courselib.measures.pairs import PairConfusion
from courselib.score import format_number
from courselib.views.formula import Math
from courselib.views.grid import Grid


def counting(pairs: PairConfusion) -> Iterator[Step]:
    table, choose = pairs.table, "C({}, 2)"
    yield COUNT, counts(table)
    yield (
        "Any n documents make C(n, 2) pairs. Count those in one cell, one column, one row.",
        Math(f"TP = {added(table.counts, pattern=choose)} = {pairs.tp}"),
        Math(f"TP + FP = {added(table.cluster_sizes, pattern=choose)} = {pairs.same_cluster}"),
        Math(f"TP + FN = {added(table.class_sizes, pattern=choose)} = {pairs.same_class}"),
    )
    yield (
        f"Subtraction places the rest of the C({table.n}, 2) = {pairs.total} pairs.",
        Grid(
            "",
            ["same class", "different classes"],
            [
                ("same cluster", [f"TP = {pairs.tp}", f"FP = {pairs.fp}"]),
                ("different clusters", [f"FN = {pairs.fn}", f"TN = {pairs.tn}"]),
            ],
        ),
    )


@STEPS.of("pairwise_precision")
def pairwise_precision(w: Any, value: str) -> Iterator[Step]:
    yield from counting(w.pairs)
    yield (
        "Of the pairs put together, how many belong together?",
        Math(f"[TP // TP + FP] = [{w.pairs.tp} // {w.pairs.same_cluster}] = {value}"),
    )


@STEPS.of("pairwise_recall")
def pairwise_recall(w: Any, value: str) -> Iterator[Step]:
    yield from counting(w.pairs)
    yield (
        "Of the pairs that belong together, how many were put together?",
        Math(f"[TP // TP + FN] = [{w.pairs.tp} // {w.pairs.same_class}] = {value}"),
    )


@STEPS.of("pairwise_f")
def pairwise_f(w: Any, value: str) -> Iterator[Step]:
    p = w.pairs
    yield from counting(p)
    yield (
        "Take the harmonic mean of pairwise precision and recall.",
        Math(f"[2 TP // 2 TP + FP + FN] = [2 × {p.tp} // 2 × {p.tp} + {p.fp} + {p.fn}] = {value}"),
    )


@STEPS.of("fowlkes_mallows")
def fowlkes_mallows(w: Any, value: str) -> Iterator[Step]:
    p = w.pairs
    yield from counting(p)
    numbers = f"[{p.tp} // √({p.same_cluster} × {p.same_class})] = " if p.tp else ""
    yield (
        "Take the geometric mean of pairwise precision and recall"
        + ("." if p.tp else ", which is 0 when no pair is a true positive."),
        Math(f"[TP // √((TP + FP)(TP + FN))] = {numbers}{value}"),
    )


@STEPS.of("rand")
def rand(w: Any, value: str) -> Iterator[Step]:
    p = w.pairs
    yield from counting(p)
    if p.total == 0:
        yield ("One document leaves no pair to disagree about, so the score is 1.",)
        return
    yield (
        "On what share of the pairs do the clusters agree with the classes?",
        Math(f"[TP + TN // all pairs] = [{p.tp} + {p.tn} // {p.total}] = {value}"),
    )


@STEPS.of("adjusted_rand")
def adjusted_rand(w: Any, value: str) -> Iterator[Step]:
    p, expected, most = w.pairs, format_number(w.expected, 4), format_number(w.most, 1)
    yield from counting(p)
    if p.fp == p.fn == 0:
        yield ("The clusters and the classes agree on every pair, so the score is 1.",)
        return
    yield (
        "Find the TP that shuffled labels would average, and the ceiling for TP.",
        Math(
            "expected = [(TP + FP)(TP + FN) // all pairs] = "
            f"[{p.same_cluster} × {p.same_class} // {p.total}] = {expected}"
        ),
        Math(
            "most = [(TP + FP) + (TP + FN) // 2] = "
            f"[{p.same_cluster} + {p.same_class} // 2] = {most}"
        ),
    )
    yield (
        "How far has the clustering come from the one towards the other?",
        Math(
            "[TP − expected // most − expected] = "
            f"[{p.tp} − {expected} // {most} − {expected}] = {value}"
        ),
    )
