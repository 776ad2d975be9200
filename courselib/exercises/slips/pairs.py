"""Slips with the measures that count pairs."""

from typing import Any

from courselib.exercises.slips.common import (
    IS_PRECISION,
    IS_RECALL,
    NO_TWO,
    PLAIN_MEAN,
    SLIPS,
    Slips,
    share,
)
from courselib.score import Score


@SLIPS.of("pairwise_precision")
def pairwise_precision(score: Score, w: Any) -> Slips:
    return {IS_RECALL: share(w.pairs.tp, w.pairs.fn)}


@SLIPS.of("pairwise_recall")
def pairwise_recall(score: Score, w: Any) -> Slips:
    return {IS_PRECISION: share(w.pairs.tp, w.pairs.fp)}


@SLIPS.of("pairwise_f")
def pairwise_f(score: Score, w: Any) -> Slips:
    mean = (share(w.pairs.tp, w.pairs.fp) + share(w.pairs.tp, w.pairs.fn)) / 2
    return {
        PLAIN_MEAN: mean,
        NO_TWO: score / 2,
    }


@SLIPS.of("fowlkes_mallows")
def fowlkes_mallows(score: Score, w: Any) -> Slips:
    return {"That is precision times recall. Take the square root.": score**2}


@SLIPS.of("rand")
def rand(score: Score, w: Any) -> Slips:
    pairs, n = w.pairs, w.pairs.table.n
    agreed = pairs.tp + pairs.tn
    return {
        "That counts only pairs that are together in both. Apart in both agrees too.": (
            pairs.tp / pairs.total
        ),
        "That pairs each document with itself. A pair is two different documents.": (
            (2 * agreed + n) / n**2
        ),
        "That also counts each document with itself, once. Leave those pairs out.": (
            (agreed + n) / (pairs.total + n)
        ),
        "That counts every pair twice above the line, but once below.": 2 * score,
        "That counts every pair once above the line, but twice below.": score / 2,
        "That is the share of pairs on which they disagree.": 1 - score,
    }


@SLIPS.of("adjusted_rand")
def adjusted_rand(score: Score, w: Any) -> Slips:
    pairs = w.pairs
    return {
        "That is the plain Rand index, with no allowance for chance.": (
            (pairs.tp + pairs.tn) / pairs.total
        ),
        "That subtracts the expected TP above the line only. Subtract it below too.": (
            (pairs.tp - w.expected) / w.most
        ),
    }
