"""What is on the cluster board, and what each of its controls does."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from courselib.messages import plural
from courselib.widgets.board import board_view, contest
from courselib.widgets.toolkit.cards import Arrangement, Deck
from courselib.widgets.toolkit.handling import CardHandling
from courselib.widgets.toolkit.markup import Markup
from courselib.widgets.toolkit.scoreboard import Judge, Reading, in_words, scoreboard_height


@dataclass(frozen=True, eq=False)
class Setting:
    """What no move changes."""

    documents: pd.Index
    deck: Deck
    judges: tuple[Judge, ...]
    notes: list[str]
    start: Arrangement
    presets: dict[str, Arrangement]
    textbook: Arrangement | None


@dataclass(frozen=True, eq=False)
class Board(CardHandling):
    setting: Setting
    history: tuple[Arrangement, ...]  # the last is on the board
    before: tuple[Reading, ...] | None = None  # the scores before the last change
    news: str = ""
    preset: int | None = None
    chosen: int | None = None  # the measure whose working is open
    competing: bool = False
    hint: contest.Hint | None = None
    shuffles: int = 0

    @property
    def arrangement(self) -> Arrangement:
        return self.history[-1]

    @cached_property
    def readings(self) -> tuple[Reading, ...]:
        return tuple(judge.read(self.arrangement.clusters) for judge in self.setting.judges)

    def view(self) -> Markup:
        return board_view.draw(self)

    def summary(self) -> str:
        clusters = self.arrangement.clusters
        sizes = f"{plural(len(clusters), 'document')} in {plural(clusters.k, 'cluster')}"
        return f"{sizes}. {in_words(self.setting.judges, self.readings)}."

    def height(self) -> int:
        scores = scoreboard_height(len(self.setting.judges))
        return 112 + max(self.arrangement.height(), scores)

    def moved_to_label(self, rows: list[int], label: Hashable) -> Self:
        now = self.arrangement
        now = now if label in now.labels else now.with_column(label)
        return self._moved(now, rows, now.labels.index(label))

    def on_move(self, rows: list[int], column: int) -> Self:
        """A column that does not exist, such as -1, is a new one."""
        now = self.arrangement
        if column not in range(len(now.labels)):
            now, column = now.with_column(), len(now.labels)
        return self._moved(now, rows, column)

    def on_add(self) -> Self:
        if self.picked:
            return self.on_place(-1)
        wider = self.arrangement.with_column()
        return self._then(wider, f"Added cluster {wider.labels[-1]}. It counts once it has a card.")

    def on_remove(self, column: int) -> Self:
        now = self.arrangement
        if column >= len(now.labels) or now.rows(column):  # the second half of a double click
            return self
        return self._then(now.without_column(column), f"Removed cluster {now.labels[column]}.")

    def on_undo(self) -> Self:
        if len(self.history) == 1:
            return self
        return self._then(self.history[-2], "Undone.", history=self.history[:-1])

    def on_reset(self) -> Self:
        return self._then(self.setting.start, "Back at the start.", before=None)

    def on_preset(self, position: int) -> Self:
        name, arrangement = list(self.setting.presets.items())[position]
        return self._then(arrangement, f"{name}.", preset=position)

    def on_shuffle(self) -> Self:
        """Deal the cards at random into the columns that there are, or two."""
        n = len(self.arrangement.columns)
        k = min(max(len(self.arrangement.labels), 2), n)
        columns = np.random.default_rng(self.shuffles).permutation(n) % k
        dealt = Arrangement(tuple(range(1, k + 1)), tuple(columns.tolist()))
        return self._then(dealt, "Dealt at random.", shuffles=self.shuffles + 1)

    def on_choose(self, measure: int) -> Self:
        return replace(self, chosen=None if measure == self.chosen else measure)

    def on_compete(self) -> Self:
        return replace(self, competing=not self.competing, hint=None, news="")

    def on_hint(self, measure: int) -> Self:
        hint = contest.best_move(self.setting.judges[measure], self.arrangement)
        return replace(self, hint=hint, picked=())

    def on_reveal(self, measure: int) -> Self:
        judge = self.setting.judges[measure]
        news = f"{judge.title}: the best of all {len(judge.splits):,} splits."
        return self._then(contest.optimum(judge, self.arrangement), news)

    def _moved(self, now: Arrangement, rows: list[int], column: int) -> Self:
        if all(now.columns[row] == column for row in rows):
            return replace(self, picked=())
        what = self.setting.deck.names[rows[0]] if len(rows) == 1 else f"{len(rows)} documents"
        news = f"Moved {what} from {now.labels[now.columns[rows[0]]]} to {now.labels[column]}."
        return self._then(now.moved(rows, column), news)

    def _then(self, arrangement: Arrangement, news: str, **changes: Any) -> Self:
        history = self.history if arrangement == self.arrangement else (*self.history, arrangement)
        usual: dict[str, Any] = {"history": history, "before": self.readings, "preset": None}
        return replace(self, news=news, picked=(), hint=None, **usual | changes)
