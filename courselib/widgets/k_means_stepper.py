"""k-means one step at a time, to watch it climb and get stuck."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self

import numpy as np
import pandas as pd

from courselib.algebra.vectors import all_dots
from courselib.clustering.k_means import ROUNDING, kmeans, kmeans_steps
from courselib.labels import Labels
from courselib.measures.similarity import centroid_similarity
from courselib.messages import plural
from courselib.score import Score
from courselib.table import Data, Table, read_data
from courselib.widgets.toolkit import chapter
from courselib.widgets.toolkit.cards import Arrangement, Deck, require_room
from courselib.widgets.toolkit.controls import button, menu, status
from courselib.widgets.toolkit.drawing import Axes, number
from courselib.widgets.toolkit.handling import CardHandling
from courselib.widgets.toolkit.instrument import Instrument
from courselib.widgets.toolkit.markup import Markup, svg, tag

RESTARTS = 30
SAME = 1e-3  # totals this close look the same on the screen


@dataclass(frozen=True, eq=False)
class Terrain:
    """What stays the same from one run to the next."""

    table: Table
    deck: Deck
    starts: dict[str, Arrangement]
    best_known: Callable[[int], float]


@dataclass(frozen=True, eq=False)
class Run(CardHandling):
    terrain: Terrain
    steps: tuple[Arrangement, ...] = ()
    scores: tuple[Score, ...] = ()
    at: int = 0
    start: int | None = None  # its place in the menu
    shuffles: int = 0

    @property
    def arrangement(self) -> Arrangement:
        return self.steps[self.at]

    def on_start(self, position: int) -> Self:
        return self._from(list(self.terrain.starts.values())[position], start=position)

    def on_shuffle(self) -> Self:
        n, k = len(self.terrain.table), len(self.arrangement.labels)
        seeds = np.random.default_rng(self.shuffles).permutation(n)[:k]
        return replace(self, shuffles=self.shuffles + 1)._from(_gathered(self.terrain.table, seeds))

    def on_step(self, steps: int) -> Self:
        return replace(self, at=min(max(self.at + steps, 0), len(self.steps) - 1), picked=())

    def on_finish(self) -> Self:
        return self.on_step(len(self.steps))

    def on_move(self, rows: list[int], column: int) -> Self:
        moved = self.arrangement.moved(rows, column)
        if moved.clusters.k < len(moved.labels):
            raise ValueError("k-means keeps k clusters, so the last card of one has to stay.")
        return replace(self, picked=()) if moved == self.arrangement else self._from(moved)

    def _from(self, first: Arrangement, start: int | None = None) -> Self:
        table = self.terrain.table
        found = [np.asarray(step) for step in kmeans_steps(table, first.columns)]
        steps = tuple(replace(first, columns=tuple(step.tolist())) for step in found)
        scores = tuple(centroid_similarity(table, step) for step in found)
        return replace(self, steps=steps, scores=scores, at=0, picked=(), start=start)

    def summary(self) -> str:
        k, total = len(self.arrangement.labels), number(self.scores[self.at])
        return f"step {self.at} with {plural(k, 'cluster')}; centroid similarity {total}."

    def height(self) -> int:
        return 105 + max(self.arrangement.height(), 250)

    def view(self) -> Markup:
        now, terrain, going = self.arrangement, self.terrain, self.at < len(self.steps) - 1
        following = self.steps[self.at + going].columns
        moves = {row: to for row, to in enumerate(following) if to != now.columns[row]}
        best = max(terrain.best_known(len(now.labels)), self.scores[-1])
        toolbar = tag(
            "div.row",
            menu("Choose a start…", terrain.starts, self.start, "start"),
            button("Random start", "shuffle"),
            button("Back", "step", -1, kind="push", enabled=self.at > 0),
            button("Step", "step", 1, kind="main", enabled=going),
            button("Run to the end", "finish", enabled=going),
        )
        total = tag(
            "div.between", "Centroid similarity", tag("span.big", number(self.scores[self.at]))
        )
        advice = "Move any card to start again from there."
        return tag(
            "div.stack",
            toolbar,
            status(tag("b", f"Step {self.at}. "), self._news(len(moves), best)),
            tag(
                "div.split",
                tag("div.clusters", (self._cluster(at, moves) for at in range(len(now.labels)))),
                tag("div.side", tag("div.panel", total), self._curve(best)),
            ),
            tag("div.note", " ".join([*terrain.deck.legend(now), advice])),
            data_keys=self.keys,
            tabindex=-1,
        )

    def _news(self, moving: int, best: float) -> Any:
        if moving:
            return f"Nearer to another centroid, and about to move: {plural(moving, 'document')}."
        short = best - self.scores[self.at]
        if short < SAME:
            return ["No document moves. ", tag("span.better", "This is the best result known.")]
        verdict = f"Stuck in a local optimum, {number(short, 3)} short of the best known."
        return ["No document moves. ", tag("span.worse", verdict)]

    def _cluster(self, at: int, moves: dict[int, int]) -> Markup:
        now = self.arrangement
        cards = [
            self.terrain.deck.card(
                row, tag("span", f"→\u00a0{now.labels[moves[row]]}") if row in moves else None,
                marked=row in moves, picked=row in self.picked,
            )
            for row in now.rows(at)
        ]  # fmt: skip
        share = number(self.scores[self.at].working.per_cluster[at], 3)
        size = tag("span.note", f"n = {len(cards)}")
        return self.terrain.deck.column(now, at, cards, size, tag("span.push", share))

    def _curve(self, best: float) -> Markup:
        low, last = min(self.scores), max(len(self.steps) - 1, 4)
        margin = max(best - low, 0.5) / 8
        axes = Axes(255, 200, (0, last), (low - margin, best + margin))
        so_far = list(enumerate(self.scores[: self.at + 1]))
        return svg(
            255, 200, "Centroid similarity at each step",
            axes.frame("step", "centroid similarity", whole_x=True),
            axes.line("guide", [(0, best), (last, best)]),
            tag("text.halo", f"best known {number(best)}", x=axes.left + 4, y=axes.y(best) - 7),
            axes.line("line", so_far),
            [axes.dot(step, score, 7 if step == self.at else 4) for step, score in so_far],
        )  # fmt: skip


class KMeansStepper(Instrument[Run]):
    """Cosine k-means from `start`, a first clustering, or from one of the starts on its menu.

    >>> KMeansStepper([[1, 0], [9, 1], [0, 1]], list("abb")).clusters.tolist()  # before a step
    ['a', 'b', 'b']
    """

    def __init__(self, data: Data, start: "Labels | None" = None) -> None:
        given = read_data(data)
        require_room("KMeansStepper", given)
        # k-means sees only directions, so the total that it raises is that of the unit vectors.
        # The chapter's vectors are of unit length to three decimals, and are scored as printed.
        printed = chapter.is_departments(given) and not np.isin(given.values, [0, 1]).all()
        table = given if printed else replace(given, values=given.unit_vectors)

        starts = {} if start is None else {"Your start": Arrangement.of(table, start)}
        if printed:
            for name, digits in chapter.K_MEANS_STARTS.items():
                starts[name] = Arrangement.of(table, map(int, digits))
        else:
            for k in range(min(2, len(table)), min(6, len(table)) + 1):
                starts[f"k = {k}, round the first {k} documents"] = _gathered(table, range(k))

        @cache
        def best_known(k: int) -> float:
            return centroid_similarity(table, kmeans(table, k, restarts=RESTARTS))

        super().__init__(Run(Terrain(table, Deck(given, None), starts, best_known)).on_start(0))

    @property
    def clusters(self) -> pd.Series:
        """The clustering at the step shown."""
        return self._now.arrangement.series(self._now.terrain.table.documents)


def _gathered(table: Table, seeds: Sequence[int] | np.ndarray) -> Arrangement:
    """Every document with the most similar of the seed documents."""
    units, rows = table.unit_vectors, list(seeds)
    columns = all_dots(units[rows], units).round(ROUNDING).argmax(axis=0)
    columns[rows] = range(len(rows))
    return Arrangement(tuple(range(1, len(rows) + 1)), tuple(columns.tolist()))
