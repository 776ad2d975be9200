"""What is on the cluster board, and what each of its controls does."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from courselib.widgets.board import contest
from courselib.widgets.toolkit.cards import Arrangement, Deck
from courselib.widgets.toolkit.handling import CardHandling
from courselib.widgets.toolkit.scoreboard import Judge, Reading
from courselib.widgets.toolkit.trail import Trail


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
    class_names: tuple[Hashable, ...]

    @property
    def voters(self) -> Any:
        """The classes, if a measure labels each cluster with its majority class."""
        return next((judge.subject for judge in self.judges if judge.entry.by_majority), None)

    def widened(self, now: Arrangement) -> Arrangement:
        """With a new cluster. One named after a class would seem to stand for that class."""
        return now.with_column(taken=self.class_names)

    def with_two_columns(self, now: Arrangement) -> Arrangement:
        return now if len(now.labels) > 1 else self.widened(now)

    def read(self, arrangement: Arrangement) -> tuple[Reading, ...]:
        return tuple(judge.read(arrangement.clusters) for judge in self.judges)


@dataclass(frozen=True)
class Turn:
    """What Undo goes back to."""

    arrangement: Arrangement
    trail: Trail
    name: str = ""  # if it was laid out whole; the moves that follow are measured from it


@dataclass(frozen=True, eq=False)
class Board(CardHandling):
    setting: Setting
    history: tuple[Turn, ...]  # the last is on the board
    readings: tuple[Reading, ...]
    news: str = ""
    preset: int | None = None
    chosen: int | None = None  # the measure whose working is open
    competing: bool = False
    hint: contest.Hint | None = None
    shuffles: int = 0

    @classmethod
    def starting(cls, setting: Setting) -> Self:
        readings = setting.read(setting.start)
        return cls(setting, (Turn(setting.start, Trail.starting(readings), "the start"),), readings)

    @property
    def arrangement(self) -> Arrangement:
        return self.history[-1].arrangement

    def as_left(self, arrangement: Arrangement) -> Self:
        return self._then(arrangement, "As you left it. Reset goes back to the start.")

    def moved_to_label(self, rows: list[int], label: Hashable) -> Self:
        now = self.arrangement
        now = now if label in now.labels else now.with_column(label)
        return self._moved(now, rows, now.labels.index(label))

    def on_move(self, rows: list[int], column: int) -> Self:
        """A column that does not exist, such as -1, is a new one."""
        now = self.arrangement
        if column not in range(len(now.labels)):
            now, column = self.setting.widened(now), len(now.labels)
        return self._moved(now, rows, column)

    def on_add(self) -> Self:
        if self.picked:
            return self.on_place(-1)
        wider = self.setting.widened(self.arrangement)
        return self._then(wider, f"Added cluster {wider.labels[-1]}. It counts once it has a card.")

    def on_remove(self, column: int) -> Self:
        now = self.arrangement
        if column >= len(now.labels) or now.rows(column):  # another view has got there first
            return self
        return self._then(now.without_column(column), f"Removed cluster {now.labels[column]}.")

    def on_undo(self) -> Self:
        if len(self.history) == 1:
            return self
        readings = self.setting.read(self.history[-2].arrangement)
        return self._showing(self.history[:-1], readings, "Undone.")

    def on_reset(self) -> Self:
        start = self.starting(self.setting)
        return self._showing(self.history + start.history, start.readings, "Back at the start.")

    def on_preset(self, position: int) -> Self:
        name, arrangement = list(self.setting.presets.items())[position]
        return replace(self._then(arrangement, f"{name}.", f"“{name}”"), preset=position)

    def on_shuffle(self) -> Self:
        """Deal the cards at random into the columns that there are, or two."""
        now = self.arrangement
        labels = self.setting.with_two_columns(now).labels[: len(now.columns)]
        columns = np.random.default_rng(self.shuffles).permutation(len(now.columns)) % len(labels)
        dealt = Arrangement(labels, tuple(columns.tolist()))
        after = self._then(dealt, "Dealt at random.", "the random deal")
        return replace(after, shuffles=self.shuffles + 1)

    def on_choose(self, measure: int) -> Self:
        return replace(self, chosen=None if measure == self.chosen else measure)

    def on_compete(self) -> Self:
        return replace(self, competing=not self.competing, hint=None, news="")

    def on_hint(self, measure: int) -> Self:
        """A search that was cut short goes on from where it stopped."""
        judge, hint = self.setting.judges[measure], self.hint
        if hint is None or hint.judge is not judge:
            hint = contest.first_hint(judge, self.arrangement)
        return replace(self, hint=contest.search(hint, self.arrangement), picked=())

    def on_reveal(self, measure: int) -> Self:
        judge = self.setting.judges[measure]
        news = f"{judge.title}: the best of all {len(judge.splits):,} splits."
        best = contest.optimum(judge, self.setting.with_two_columns(self.arrangement))
        return self._then(best, news, "the best split")

    def _moved(self, now: Arrangement, rows: list[int], column: int) -> Self:
        if all(now.columns[row] == column for row in rows):
            return replace(self, picked=())
        what = self.setting.deck.names[rows[0]] if len(rows) == 1 else f"{len(rows)} documents"
        news = f"Moved {what} from {now.labels[now.columns[rows[0]]]} to {now.labels[column]}."
        return self._then(now.moved(rows, column), news)

    def _then(self, arrangement: Arrangement, news: str, name: str = "") -> Self:
        last, readings = self.history[-1], self.setting.read(arrangement)
        trail, was, now = last.trail, last.arrangement.clusters, arrangement.clusters
        if not name and np.array_equal(was.names[was.codes], now.names[now.codes]):
            name = last.name  # only an empty column has come or gone
        else:
            if last.name:
                trail = trail.from_here(last.name)
            elif now.k > was.k and not name:
                newest = now.names.difference(was.names, sort=False)[0]
                trail = trail.from_here(f"before cluster {newest}")
            trail = trail.then(readings)
        earlier = self.history[:-1] if arrangement == last.arrangement else self.history
        return self._showing((*earlier, Turn(arrangement, trail, name)), readings, news)

    def _showing(self, history: tuple[Turn, ...], readings: tuple[Reading, ...], news: str) -> Self:
        return replace(
            self, history=history, readings=readings, news=news, picked=(), hint=None, preset=None
        )
