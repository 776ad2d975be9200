"""Whether a table tells each usual slip from the right answer, in every version of the questions.

On some tables a slip happens to give the right number, as when precision equals recall. A topic
that ends in "-2" draws again until none does. Like data.py, this may never change what it decides.
"""

import math
from collections.abc import Callable, Iterator
from itertools import combinations, permutations

import numpy as np
import pandas as pd

Misses = Iterator[float]  # how far each slip lands from the right answer, in tolerances
LEAST_MISS = 1.5137


def is_telling(topic: str, table: pd.DataFrame) -> bool:
    return all(abs(miss) > LEAST_MISS for miss in MISSES[topic](table))


def _similarity(table: pd.DataFrame) -> Misses:
    for _, members in table.drop(columns=["P", "Q"]).groupby(table["P"]):
        rows = members.to_numpy()
        centroid, units = rows.mean(axis=0), rows / np.linalg.norm(rows, axis=1, keepdims=True)
        for row, unit in zip(rows, units, strict=True):
            yield (math.dist(row, centroid) - math.dist(row, centroid) ** 2) / 0.003
            yield (units @ (unit - centroid / np.linalg.norm(centroid))).sum() / 0.001


def _probabilistic(table: pd.DataFrame) -> Misses:
    pages = table[["format", "length", "images"]]
    shares = (pages == pages.iloc[0]).groupby(table["P"]).mean()
    weights = np.bincount(table["P"])[1:] / len(table)
    for used in [list(pages), *map(list, combinations(pages, 2))]:
        given = shares[used].prod(axis=1).to_numpy()
        yield (given.mean() - given @ weights) / 0.001
        yield from given * weights.min() / 0.001


def _mdl(table: pd.DataFrame) -> Misses:
    for _, members in table.groupby("P"):
        yield len(set(members["images"]) & set(members["tables"])) / 0.02  # words, and not pairs


def _classes(table: pd.DataFrame) -> Misses:
    of_p, of_q = (pd.crosstab(table["class"], table[name]).to_numpy() for name in "PQ")
    for hits in of_q:
        best = (hits / (hits.sum() + of_q.sum(axis=0))).argmax()
        precision, recall = hits[best] / of_q[:, best].sum(), hits[best] / hits.sum()
        f = 2 * precision * recall / (precision + recall)
        yield ((precision + recall) / 2 - f) / 0.002
        yield f * (hits.sum() / len(table) - 1 / 3) / 0.002
    for arriving, majority in permutations(range(3), 2):
        after, cluster = of_p.copy(), (of_p.argmax(axis=0) == majority).argmax()
        after[arriving, cluster] = after[majority, cluster] + 1
        accuracy = after.max(axis=0).sum() / after.sum()
        by_cluster = (after.max(axis=0) / after.sum(axis=0)).mean()
        for slip in (by_cluster, after.max(axis=1).sum() / after.sum(), 1 - accuracy):
            yield (slip - accuracy) / 0.002


MISSES: dict[str, Callable[[pd.DataFrame], Misses]] = {
    "similarity": _similarity,
    "probabilistic": _probabilistic,
    "mdl": _mdl,
    "classes": _classes,
}
