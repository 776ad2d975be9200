"""Beat the textbook: a split's rank among all splits, the best single move, and the optimum."""

from dataclasses import dataclass, replace
from itertools import permutations
from time import monotonic

import numpy as np
import pandas as pd

from courselib.algebra.blocks import CELLS, spans
from courselib.labels import Partition
from courselib.score import Score
from courselib.widgets.toolkit.cards import Arrangement
from courselib.widgets.toolkit.scoreboard import Judge

MOST_RANKED = 21  # documents; each one more doubles the wait
MOST_MOVES = 1000  # that a hint has to choose from
PATIENCE = 1.5  # seconds of searching, after which a hint says what it has found so far

Move = tuple[int, int]  # a row, and the column that it goes to


@dataclass(frozen=True)
class Hint:
    judge: Judge
    score: float  # after the move
    untried: tuple[Move, ...]
    move: Move | None = None  # the best so far, if any helps


def can_rank(judge: Judge) -> bool:
    return judge.entry.fast_form is not None and 2 <= len(judge.subject) <= MOST_RANKED


def can_hint(now: Arrangement) -> bool:
    return len(now.columns) * (now.clusters.k - 1) <= MOST_MOVES


def first_hint(judge: Judge, now: Arrangement) -> Hint:
    """A search not yet begun, among the moves of one document that keep the number of clusters."""
    score, used = judge.read(now.clusters), sorted(set(now.columns))
    if not isinstance(score, Score):
        return Hint(judge, np.nan, ())
    moves = [
        (row, column)
        for row, own in enumerate(now.columns)
        for column in used
        if column != own and now.columns.count(own) > 1
    ]
    if moves and judge.entry.fast_form:
        moves = [_most_promising(judge, now, moves)]
    return Hint(judge, score, tuple(moves))


def search(hint: Hint, now: Arrangement) -> Hint:
    """Score the untried moves, for as long as a reader will wait."""
    deadline, names = monotonic() + PATIENCE, pd.RangeIndex(len(now.labels))
    for row, column in hint.untried:
        columns = np.array(now.columns, dtype=np.intp)
        columns[row] = column
        score = hint.judge.read(Partition(columns, names, None))
        hint = replace(hint, untried=hint.untried[1:])
        if isinstance(score, Score) and hint.judge.gain(hint.score, score) > 0:
            hint = replace(hint, score=score, move=(row, column))
        if monotonic() > deadline:
            break
    return hint


def _most_promising(judge: Judge, now: Arrangement, moves: list[Move]) -> Move:
    """In a sum over the clusters, a move changes only the terms of the two that it touches."""
    terms = judge.entry.fast_form(judge.subject, **judge.options)  # type: ignore[misc]
    n, columns = len(now.columns), np.array(now.columns)
    batches = list(spans(0, n, CELLS // len(judge.subject.columns) + 1))  # type: ignore[union-attr]
    change = np.zeros((n, len(now.labels)))  # in a cluster's term, as a row joins or leaves it
    with np.errstate(all="ignore"):  # a cluster that loses its last row has no term
        for column in set(now.columns):
            members = (columns == column) * 1.0
            toggled = abs(members - np.eye(n))
            after = np.concatenate([terms(toggled[batch]) for batch in batches])
            change[:, column] = after - terms(members[None])
    rows, targets = np.transpose(moves)
    gains = change[rows, targets] + change[rows, columns[rows]]
    gains = np.nan_to_num(gains if judge.entry.higher_is_better else -gains, nan=-np.inf)
    return moves[np.isclose(gains, gains.max(), rtol=1e-9, atol=0).argmax()]


def optimum(judge: Judge, now: Arrangement) -> Arrangement:
    """The best split, in the two columns where as few cards as possible have to move."""
    sides = np.asarray(judge.splits.best())
    pairs = np.array(list(permutations(range(len(now.labels)), 2)))
    homes = pairs[(pairs[:, sides] == now.columns).sum(axis=1).argmax()]
    labels = tuple(now.labels[column] for column in sorted(homes))
    return Arrangement(labels, tuple(homes.argsort()[sides].tolist()))
