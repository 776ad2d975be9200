"""Beat the textbook: a split's rank among all splits, the best single move, and the optimum."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from courselib.score import Score
from courselib.widgets.toolkit.cards import Arrangement
from courselib.widgets.toolkit.scoreboard import Judge

MOST_RANKED = 21  # documents; each one more doubles the wait
MOST_MOVES = 1000  # a hint scores every one of them


@dataclass(frozen=True)
class Hint:
    judge: Judge
    move: tuple[int, int] | None = None  # row and column, if any move helps
    score: float = np.nan


def can_rank(judge: Judge) -> bool:
    return judge.entry.fast_form is not None and 2 <= len(judge.subject) <= MOST_RANKED


def can_hint(now: Arrangement) -> bool:
    return len(now.columns) * (now.clusters.k - 1) <= MOST_MOVES


def best_move(judge: Judge, now: Arrangement) -> Hint:
    """The move of one document that helps most, of those that keep the number of clusters."""
    best, to_beat = Hint(judge), judge.read(now.clusters)
    if not isinstance(to_beat, Score):
        return best
    for row, own in enumerate(now.columns):
        for column in sorted(set(now.columns) - {own}) if now.columns.count(own) > 1 else ():
            score = judge.read(now.moved([row], column).clusters)
            if isinstance(score, Score) and judge.gain(to_beat, score) > 0:
                best, to_beat = Hint(judge, (row, column), score), score
    return best


def optimum(judge: Judge, now: Arrangement) -> Arrangement:
    """The best split, in the two columns where as few cards as possible have to move."""
    now = now if len(now.labels) > 1 else now.with_column()
    sides = np.asarray(judge.splits.best())
    staying = [np.bincount(now.columns, sides == side, len(now.labels)) for side in (0, 1)]
    homes = linear_sum_assignment(staying, maximize=True)[1]
    labels = tuple(now.labels[column] for column in sorted(homes))
    return Arrangement(labels, tuple(homes.argsort()[sides].tolist()))
